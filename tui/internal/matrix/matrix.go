// Package matrix shows one run as scenarios by runtimes, and starts sweeps.
package matrix

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/checklist"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/parity"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is a grid with the details of one of its places.
type Screen struct {
	desk *session.Desk
	// id is the run to show, or empty for the newest.
	id string
	// seen is the run that the cursor was placed in.
	seen  string
	grids task.Query[gridKey, grid]

	rows    pane.List
	column  int
	left    int
	details pane.Text
	// asked is the last sweep that was asked for, which the next form starts from.
	asked *answers
}

type gridKey struct {
	id       string
	revision int
}

// grid is a run's card, with its neighbours in time.
type grid struct {
	score.Card
	// recording is nil when there are no runs.
	recording            *recordings.Recording
	older, newer, newest string
	// rows are the card's scenarios, after the preflight if the suite has one.
	rows []recordings.ScenarioInfo
}

// New shows the newest run.
func New(d *session.Desk) *Screen { return Of(d, "") }

// Of shows the run with an id.
func Of(d *session.Desk, id string) *Screen {
	s := &Screen{desk: d, id: id}
	s.rows.OnSelect = func() { s.details.Top = 0 }
	return s
}

func read(store *recordings.Store, id string) (g grid, err error) {
	ids, err := store.IDs()
	if err != nil || len(ids) == 0 {
		return g, err
	}
	if g.newest = ids[0]; id == "" {
		id = g.newest
	}
	if i := slices.Index(ids, id); i >= 0 {
		ids = slices.Concat([]string{""}, ids, []string{""})
		g.newer, g.older = ids[i], ids[i+2]
	}
	if g.recording, err = store.Open(id); err != nil {
		return g, err
	}
	g.Card = score.Of(g.recording)
	g.rows = slices.DeleteFunc(slices.Clone(g.Run.Suite.Scenarios), func(info recordings.ScenarioInfo) bool { return !info.Preflight })
	if g.rows = append(g.rows, g.Scenarios...); len(g.Columns) == 0 {
		for _, runtime := range g.Run.Plan.Runtimes {
			g.Columns = append(g.Columns, score.Column{Runtime: runtime.Name, Arm: recordings.WithSkill, Source: runtime.Source})
		}
	}
	return g, nil
}

func (s *Screen) refresh() {
	key, store := gridKey{s.id, s.desk.Revision}, s.desk.Bench.Store
	s.grids.Want(s.desk.Tasks(), key, func(context.Context) (grid, error) { return read(store, key.id) })
	g := s.grids.Value
	if s.seen != g.Run.ID {
		s.seen, s.rows.Index, s.column = g.Run.ID, len(g.rows)-len(g.Scenarios), 0
	}
	s.rows.Index, s.column = pane.Clamp(s.rows.Index, 0, len(g.rows)-1), pane.Clamp(s.column, 0, g.width()-1)
}

// width counts the columns, with that of parity where there are runtimes to compare.
func (g grid) width() int {
	if slices.ContainsFunc(g.Columns, func(c score.Column) bool { return c.Runtime != g.Columns[0].Runtime }) {
		return len(g.Columns) + 1
	}
	return len(g.Columns)
}

func (g grid) key(row, column int) recordings.Key {
	if g.rows[row].Preflight {
		return g.Run.PreflightKey(g.Columns[column].Runtime)
	}
	return recordings.Key{Scenario: g.rows[row].ID, Runtime: g.Columns[column].Runtime, Trial: 1, Arm: g.Columns[column].Arm}
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	g, move := s.grids.Value, keys.Move(&s.rows)
	move.Bindings = append(move.Bindings,
		keys.Binding{Keys: "left h", Help: "The column on the left", Do: func() { s.column, s.details.Top = max(0, s.column-1), 0 }},
		keys.Binding{Keys: "right l", Help: "The column on the right", Do: func() { s.column, s.details.Top = min(g.width()-1, s.column+1), 0 }},
	)
	move.Bindings = append(move.Bindings, keys.Details(&s.details)...)
	return []keys.Group{{Title: "Matrix", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the cell or, under parity, two runtimes' work", Footer: "open", Why: s.whyNotOpen(), Do: s.open},
		{Keys: "s", Help: "Start a sweep", Footer: "sweep", Why: s.desk.Busy(), Do: s.askSweep},
		s.desk.CancelKey(),
		{Keys: "[", Help: "The run before this one", Footer: "older", Why: keys.Unless(g.older != "", "there is no older run"), Do: func() { s.id = g.older }},
		{Keys: "]", Help: "The run after this one", Footer: "newer", Why: keys.Unless(g.newer != "", "there is no newer run"), Do: s.toNewer},
	}}, move}
}

// toNewer goes back to following the newest run when it gets there.
func (s *Screen) toNewer() {
	if g := s.grids.Value; g.newer == g.newest {
		s.id = ""
	} else {
		s.id = g.newer
	}
}

func (s *Screen) whyNotOpen() string {
	switch g := s.grids.Value; {
	case len(g.rows) == 0 || len(g.Columns) == 0:
		return "there is no run yet; s starts a sweep"
	case s.column == len(g.Columns):
		_, compared := g.ParityOf(g.rows[s.rows.Index].ID)
		return keys.Unless(compared, "parity needs two runtimes that finished this scenario")
	default:
		row := g.rows[s.rows.Index]
		return keys.Unless(row.Preflight || g.Rate(row.ID, g.Columns[s.column]) != nil, "this run has no such cell")
	}
}

func (s *Screen) open() {
	g := s.grids.Value
	row := g.rows[s.rows.Index]
	if s.column == len(g.Columns) {
		s.desk.Push(parity.New(s.desk, g.recording, row))
		return
	}
	key, rate := g.key(s.rows.Index, s.column), g.Rate(row.ID, g.Columns[s.column])
	switch {
	case rate == nil:
	case rate.Counts.Total() > 1:
		s.pickTrial(g.recording, key, rate.Gravest.Key)
		return
	default:
		s.desk.Push(checklist.OrRecorded(s.desk, g.recording, rate.Gravest))
		return
	}
	s.desk.Push(scenario.Recorded(s.desk, g.recording, key))
}

// trialsListed bounds the picker, which draws all of its options.
const trialsListed = 200

// pickTrial lists the trials of a place, with the cursor on the gravest.
func (s *Screen) pickTrial(recording *recordings.Recording, place, gravest recordings.Key) {
	s.desk.Tasks().Go(func(context.Context) func() {
		var cells []recordings.Cell
		for key := range recording.AllKeys() {
			if place.Trial = key.Trial; key == place && (len(cells) < trialsListed || key == gravest) {
				cells = append(cells, recording.Cell(key))
			}
		}
		picker := &dialog.Picker{Title: "Trials of " + place.Scenario + " on " + place.Runtime}
		picker.List.Index = slices.IndexFunc(cells, func(cell recordings.Cell) bool { return cell.Key == gravest })
		picker.Options = func(t *theme.Theme) (options []dialog.Option) {
			for _, cell := range cells {
				options = append(options, dialog.Option{
					Label: fmt.Sprintf("trial %d", cell.Trial), Note: wording.Result(t, cell),
					Pick: func() { s.desk.Push(checklist.OrRecorded(s.desk, recording, cell)) },
				})
			}
			return options
		}
		return func() { s.desk.Ask(picker) }
	})
}
