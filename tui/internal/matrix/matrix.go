// Package matrix shows one run as scenarios by runtimes, and starts sweeps.
package matrix

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/coverage"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/fold"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/parity"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/sitting"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is a grid with the details of the selected cell.
type Screen struct {
	session *session.Session
	// id is the run to show, or empty for the newest.
	id    string
	grids task.Query[session.Key, grid]
	grid  grid

	cursor  pane.Grid
	tables  fold.Tables
	details pane.Text
	// lastAnswers is what the next form starts from, or nil.
	lastAnswers *answers
}

// grid is a run's card, with the ids of its neighbours in time.
type grid struct {
	score.Card
	// recording is nil when there are no runs.
	recording *recordings.Recording
	// newer is empty both for the newest run and for the next, so that ] goes back to following the newest.
	older, newer string
	hasNewer     bool
	// folded has one row for each table, and rows also the cases of those that are open.
	folded, rows []score.Row
	// totals has an entry for each of the card's columns, and then one for parity if there are runtimes to compare.
	totals []total
}

// total is a column's heading, and its passes and usage.
type total struct {
	heading, subheading string
	score.Share
	usage *outcome.Usage
}

// New shows the run with an id or, for "", the newest.
func New(sess *session.Session, id string) *Screen {
	s := &Screen{session: sess, id: id}
	s.cursor.OnOpen = func() {
		if s.whyNotOpen() == "" {
			s.open()
		}
	}
	return s
}

func read(store *recordings.Store, id string) (g grid, err error) {
	ids, err := store.IDs()
	if err != nil || len(ids) == 0 {
		return g, err
	}
	id = cmp.Or(id, ids[0])
	i := slices.Index(ids, id)
	g.hasNewer = i > 0
	if i > 1 {
		g.newer = ids[i-1]
	}
	g.older = pane.At(ids, i+1)
	if g.recording, err = store.Open(id); err != nil {
		return g, err
	}
	g.Card = score.Of(g.recording)
	g.folded = score.Fold(g.Rows())
	for _, column := range g.Columns {
		g.totals = append(g.totals, totalOf(g.Card, column))
	}
	if slices.ContainsFunc(g.Columns, func(c score.Column) bool { return c.Runtime != g.Columns[0].Runtime }) {
		agreed := slices.DeleteFunc(slices.Clone(g.Parity), score.Parity.Fails)
		g.totals = append(g.totals, total{heading: "Parity", Share: score.Share{Passed: len(agreed), Of: len(g.Parity)}})
	}
	return g, nil
}

func totalOf(card score.Card, column score.Column) total {
	notes := wording.List(
		wording.If(column.Arm == recordings.WithoutSkill, "no skill"), wording.If(column.Source != agent.FromAgent, string(column.Source)))
	t := total{heading: pane.Safe(column.Runtime), subheading: pane.Safe(notes)}
	for _, rate := range card.Rates {
		if rate.Column == column {
			t.Passed += rate.Passed
			t.Of += rate.Graded
			t.usage = outcome.Sum(t.usage, rate.Usage)
		}
	}
	return t
}

func (s *Screen) refresh() {
	key := s.session.Key(s.id)
	s.grids.Want(s.session.Tasks(), key, func(context.Context) (grid, error) { return read(s.session.Bench.Store, key.Name) })
	g := s.grids.Value
	g.rows = s.tables.Rows(g.folded)
	if g.Run.ID != s.grid.Run.ID {
		s.cursor.Rows.Index, s.cursor.Column = len(g.Rows())-len(g.Scenarios), 0
	}
	s.grid = g
	s.cursor.Rows.Index = pane.Clamp(s.cursor.Rows.Index, 0, len(g.rows)-1)
	s.cursor.Column = pane.Clamp(s.cursor.Column, 0, len(g.totals)-1)
}

func (g grid) empty() bool { return len(g.rows) == 0 || len(g.Columns) == 0 }

func (g grid) isParity(column int) bool { return column == len(g.Columns) }

func (g grid) key(row, column int) recordings.Key {
	if g.rows[row].Preflight {
		return g.Run.PreflightKey(g.Columns[column].Runtime)
	}
	return recordings.Key{Scenario: g.rows[row].ID, Runtime: g.Columns[column].Runtime, Trial: 1, Arm: g.Columns[column].Arm}
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	noOlder := keys.Unless(s.grid.older != "", "there is no older run")
	noNewer := keys.Unless(s.grid.hasNewer, "there is no newer run")
	noRun := keys.Unless(!s.grid.empty(), "there is no run yet; s starts a sweep")
	showCoverage := func() { s.session.Push(coverage.New(s.session, s.grid.recording)) }
	return []keys.Group{{Title: "Matrix", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the cell, a table or, under parity, two runtimes' work", Footer: "open", Why: s.whyNotOpen(), Do: s.open},
		s.tables.Key(fold.TableOf(s.row()), s.toggleTable),
		{Keys: "f", Help: "The column's next cell that failed, differs or is unsure", Footer: "failure", Why: noRun, Do: s.toNextFailure},
		{Keys: "C", Help: "Coverage, with the skill's files that this run opened", Why: noRun, Do: showCoverage},
		{Keys: "s", Help: "Start a sweep", Footer: "sweep", Why: s.session.Busy(), Do: s.askSweep},
		s.session.CancelKey(),
		{Keys: "[", Help: "The run before this one", Footer: "older", Why: noOlder, Do: func() { s.id = s.grid.older }},
		{Keys: "]", Help: "The run after this one", Footer: "newer", Why: noNewer, Do: func() { s.id = s.grid.newer }},
	}}, keys.Move(&s.cursor.Rows, keys.Columns(s.cursor.MoveColumn), keys.Details(&s.details))}
}

func (s *Screen) row() score.Row { return pane.At(s.grid.rows, s.cursor.Rows.Index) }

func (s *Screen) toggleTable() {
	table := fold.TableOf(s.row())
	s.tables.Set(table, !s.tables.IsOpen(table))
	s.moveTo(table)
}

func (s *Screen) moveTo(id string) {
	s.grid.rows = s.tables.Rows(s.grid.folded)
	s.cursor.Rows.Index = fold.Index(s.grid.rows, id)
}

// toNextFailure opens the table that holds it.
func (s *Screen) toNextFailure() {
	g, here, column := s.grid, s.row(), s.cursor.Column
	var all []recordings.ScenarioInfo
	at := -1
	for _, row := range g.folded {
		if row.ID == here.ID && row.IsTable() {
			at = len(all) - 1
		} else if i := slices.IndexFunc(row.Scenarios(), func(info recordings.ScenarioInfo) bool { return info.ID == here.ID }); i >= 0 {
			at = len(all) + i
		}
		all = append(all, row.Scenarios()...)
	}
	next := pane.NextIndex(all, at, func(info recordings.ScenarioInfo) bool {
		if g.isParity(column) {
			parity, _ := g.ParityOf(info.ID)
			return parity.Fails()
		}
		rate := g.Rate(info.ID, g.Columns[column])
		return rate != nil && wording.NeedsALook(rate.Worst)
	})
	if next < 0 {
		s.session.Say("Nothing in this column failed, differs or is unsure")
		return
	}
	if table := all[next].Table; table != "" {
		s.tables.Set(table, true)
	}
	s.moveTo(all[next].ID)
}

func (s *Screen) whyNotOpen() string {
	g := s.grid
	if g.empty() {
		return "there is no run yet; s starts a sweep"
	}
	row := s.row()
	if row.IsTable() {
		return ""
	}
	if g.isParity(s.cursor.Column) {
		_, compared := g.ParityOf(row.ID)
		return keys.Unless(compared, "parity needs two runtimes that finished this scenario")
	}
	return keys.Unless(row.Preflight || g.Rate(row.ID, g.Columns[s.cursor.Column]) != nil, "this run has no such cell")
}

func (s *Screen) open() {
	g := s.grid
	row := s.row()
	if row.IsTable() {
		s.toggleTable()
		return
	}
	if g.isParity(s.cursor.Column) {
		s.session.Push(parity.New(s.session, g.recording, row.ScenarioInfo))
		return
	}
	rate := g.Rate(row.ID, g.Columns[s.cursor.Column])
	switch {
	case rate == nil:
		s.session.Push(scenario.Recorded(s.session, g.recording, g.key(s.cursor.Rows.Index, s.cursor.Column)))
	case rate.Counts.Total() > 1:
		s.pickTrial(g.recording, rate.Worst.Key)
	default:
		s.session.Push(sitting.OrRecorded(s.session, g.recording, rate.Worst))
	}
}

// pickTrial lists the trials of a scenario on a runtime, with the cursor on the worst.
func (s *Screen) pickTrial(recording *recordings.Recording, worst recordings.Key) {
	const trialsListed = 200 // the picker draws all of its options
	s.session.Tasks().Go(func(context.Context) func() {
		var cells []recordings.Cell
		anyTrial := recordings.Key{Scenario: worst.Scenario, Runtime: worst.Runtime, Arm: worst.Arm}
		for key := range recording.AllKeys() {
			if key == worst || key.Matches(anyTrial) && len(cells) < trialsListed {
				cells = append(cells, recording.Cell(key))
			}
		}
		picker := &dialog.Picker{Title: "Trials of " + worst.Scenario + " on " + worst.Runtime}
		picker.List.Index = slices.IndexFunc(cells, func(cell recordings.Cell) bool { return cell.Key == worst })
		picker.Options = func(t *theme.Theme) (options []dialog.Option) {
			for _, cell := range cells {
				options = append(options, dialog.Option{
					Label: fmt.Sprintf("trial %d", cell.Trial), Note: wording.Result(t, cell),
					Pick: func() { s.session.Push(sitting.OrRecorded(s.session, recording, cell)) },
				})
			}
			return options
		}
		return func() { s.session.Ask(picker) }
	})
}
