// Package runs is the history of runs: open one, compare two, resume or regrade.
package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/matrix"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/readiness"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/spotcheck"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen lists the runs, newest first, and reads only those that are in view.
type Screen struct {
	session *session.Session
	ids     task.Query[int, []string]
	window  task.Query[session.Key, map[string]summary]
	// cache has the runs that were recently in view, so that scrolling back shows no blanks.
	cache map[string]summary

	list    pane.List
	details pane.Text
	// chosen keeps the cursor on a run while newer ones arrive; it is empty for the newest.
	chosen string
	// marked is the first of two runs to compare.
	marked string
}

type summary struct {
	recording *recordings.Recording
	card      score.Card
	resumable int
	err       error
}

// New reads nothing until it is drawn.
func New(sess *session.Session) *Screen {
	s := &Screen{session: sess, cache: map[string]summary{}}
	s.list.OnOpen = s.open
	s.list.OnSelect = func() { s.chosen = s.id() }
	return s
}

func summarise(store *recordings.Store, id string) (sum summary) {
	sum.recording, sum.err = store.Open(id)
	if sum.err != nil {
		return sum
	}
	sum.card = score.OfCells(sum.recording.Run, sum.recording.Preflight(), func(yield func(recordings.Cell) bool) {
		for cell := range sum.recording.Cells() {
			if cell.Resumable() {
				sum.resumable++
			}
			if !yield(cell) {
				return
			}
		}
	})
	return sum
}

// readInView must follow the drawing of the list.
func (s *Screen) readInView() {
	from, to := s.list.InView()
	ids := s.ids.Value[from:to]
	s.window.Want(s.session.Tasks(), s.session.Key(strings.Join(ids, "/")), func(context.Context) (map[string]summary, error) {
		read := map[string]summary{}
		for _, id := range ids {
			read[id] = summarise(s.session.Bench.Store, id)
		}
		return read, nil
	})
}

func (s *Screen) id() string { return pane.At(s.ids.Value, s.list.Index) }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	sum, read := s.cache[s.id()]
	none := keys.Unless(s.id() != "", "there are no runs yet")
	single := keys.Unless(len(s.ids.Value) > 1, "comparing takes two runs")
	unread := cmp.Or(none, keys.Unless(read, "the run is still being read"), keys.Unless(sum.err == nil, "the run cannot be read"))
	noResume := cmp.Or(unread, s.session.Busy(), keys.Unless(sum.resumable > 0, "this run has nothing left to do"))
	noRegrade := cmp.Or(unread, keys.Unless(!s.running(sum), "this run is still under way"))
	noJudge := cmp.Or(noRegrade, keys.Unless(sum.card.Unsure > 0, "no cell of this run is unsure"))
	watch := func(run *recordings.Recording) { s.session.Push(matrix.New(s.session, run.ID)) }
	resume := func() { s.session.Resume(s.id(), watch) }
	spotCheck := func() { s.session.Push(spotcheck.New(s.session, sum.recording, recordings.Key{})) }
	releaseCheck := func() { s.session.Push(readiness.New(s.session, sum.recording)) }
	return []keys.Group{{Title: "Runs", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the run as a matrix", Footer: "open", Why: none, Do: s.open},
		{Keys: "c", Help: "Compare: press it on one run, and then on another", Footer: "compare", Why: single, Do: s.compare},
		{Keys: "r", Help: "Resume: run the cells that are not yet graded", Footer: "resume", Why: noResume, Do: resume},
		{Keys: "R", Help: "Regrade: today's checks on the stored work, as a new run", Footer: "regrade", Why: noRegrade, Do: s.askRegrade},
		{Keys: "u", Help: "Put the run's unsure checks to the chosen runtime's model", Why: noJudge, Do: func() { s.askJudge(sum) }},
		{Keys: "o", Help: "List the rulings, and how often each check was overruled", Do: s.showRulings},
		{Keys: "s", Help: "Spot-check: read each cell, and accept or reject it", Footer: "spot-check", Why: unread, Do: spotCheck},
		{Keys: "e", Help: "Release check: what keeps this run from a release", Footer: "release", Why: unread, Do: releaseCheck},
		s.session.CancelKey(),
	}}, keys.Move(&s.list, keys.Details(&s.details))}
}

func (s *Screen) running(sum summary) bool { return s.session.Run.For(sum.recording).Active() }

func (s *Screen) open() { s.session.Push(matrix.New(s.session, s.id())) }

func (s *Screen) compare() {
	first, second := s.marked, s.id()
	s.marked = ""
	if first == "" {
		s.marked = second
	} else if first != second {
		s.session.Push(NewComparison(s.session, min(first, second), max(first, second)))
	}
}

func (s *Screen) askRegrade() {
	const about = "Grades the stored work again, as a new run. No runtime is started."
	from := s.cache[s.id()].recording
	regrade := func(strict bool) {
		s.session.Write("regrading", "Cannot regrade", func(ctx context.Context) (func(), error) {
			regraded, err := derive.Regrade(ctx, s.session.Bench, from, strict)
			return func() {
				s.chosen = regraded.ID
				s.session.Say("Regraded as " + regraded.ID)
			}, err
		})
	}
	picker := &dialog.Picker{Title: "Regrade " + from.ID, Options: func(t *theme.Theme) []dialog.Option {
		return []dialog.Option{
			{Label: "Ordinary", Note: t.Muted.Render("a deviation passes, and is noted"), Detail: about, Pick: func() { regrade(false) }},
			{Label: "Strict", Note: t.Muted.Render("a deviation fails"), Detail: about, Pick: func() { regrade(true) }},
		}
	}}
	if from.Plan.Strict {
		picker.List.Index = 1
	}
	s.session.Ask(picker)
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	load := func(context.Context) ([]string, error) { return s.session.Bench.Store.IDs() }
	if s.ids.Want(s.session.Tasks(), s.session.Generation(), load) {
		s.list.Index = max(0, slices.Index(s.ids.Value, s.chosen))
	}
	const maxCached = 300
	if len(s.cache) > maxCached {
		clear(s.cache)
	}
	maps.Copy(s.cache, s.window.Value)
	ids := s.ids.Value
	if len(ids) == 0 {
		inside := c.Placeholder(area, "Runs", s.ids.Err, "Fix the data folder, and press ctrl+l.")
		if s.ids.Ready && s.ids.Err == nil {
			c.Empty(inside, "No runs yet", "Press 1 for the graph, and w to walk it. Every run is kept here.")
		}
		return
	}
	details, list := area.SplitDetails(130)
	box := pane.Box{Title: "Runs", Focused: true, Note: c.Mutedf("%d of %d", s.list.Index+1, len(ids))}
	box.Foot = wording.If(s.marked != "", c.Warn.Render("◆ is marked: press c on the run to compare it with"))
	inside := c.Box(list, box)
	s.list.DrawRows(c, inside, len(ids), true, func(i int) string { return s.line(c, ids[i], inside.W-2) })
	s.readInView()
	s.details.DrawSheet(c, details, pane.Box{Title: s.id()}, s.describe)
}

func (s *Screen) line(c *pane.Canvas, id string, width int) string {
	const verdictWidth, whenWidth, cellsWidth = 14, 12, 24
	sum, read := s.cache[id]
	mark := " "
	if id == s.marked {
		mark = c.Warn.Render("◆")
	}
	switch {
	case !read:
		return mark + c.Faint.Render(pane.Safe(id))
	case sum.err != nil:
		return mark + pane.Fit(wording.Status(c.Theme, recordings.Error, "unreadable"), verdictWidth) + pane.Safe(id)
	}
	verdict := wording.Verdict(c.Theme, sum.card.Verdict())
	if s.running(sum) {
		verdict = c.Spinner() + " running"
	}
	var runtimes []string
	for _, runtime := range sum.card.Run.Plan.Runtimes {
		runtimes = append(runtimes, wording.Runtime(runtime.Name, runtime.Source))
	}
	what := c.Dots(strings.Join(runtimes, ", "), wording.Options(sum.card.Run))
	cells := min(cellsWidth, width/4)
	return mark + pane.Fit(verdict, verdictWidth) + c.Muted.Render(pane.Fit(wording.When(sum.card.Run.Created, c.Now), whenWidth)) +
		pane.Fit(what, width-verdictWidth-whenWidth-cells-3) + "  " + c.Muted.Render(pane.Clip(sum.card.Counts.String(), cells))
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	sum := s.cache[s.id()]
	if sum.err != nil {
		sheet.Error(sum.err)
		sheet.Advice("Restore the file, or delete the run's folder.")
	}
	if sum.recording == nil {
		return
	}
	card, run := sum.card, sum.card.Run
	sheet.Field("Cells", card.Counts.String())
	if card.Unsure > 0 {
		sheet.Field("Unsure", c.Warn.Render(figure.Count(card.Unsure, "cell")+"; rule on them, or u asks a model"))
	}
	if sum.resumable > 0 && !s.running(sum) {
		sheet.Field("Left to do", c.Warn.Render(figure.Count(sum.resumable, "cell")+"; r resumes"))
	}
	sheet.Field("Began", run.Created.Local().Format("2006-01-02 15:04"))
	sheet.Field("Options", wording.Options(run))
	sheet.Field("Regrades", pane.Safe(run.Regrades))
	sheet.Field("Suite", wording.If(run.Suite.Name != s.session.Bench.Suite.Name, pane.Safe(run.Suite.Name)))
	if run.Skill != nil {
		sheet.Field("Skill", pane.Safe(run.Skill.String()))
	}
	var differ []string
	for _, parity := range card.Parity {
		if parity.Fails() {
			differ = append(differ, parity.Scenario)
		}
	}
	if len(differ) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Fail, "runtimes differ on "+strings.Join(differ, ", ")))
	} else if len(card.Parity) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Pass, "runtimes agree"))
	}
	for _, column := range card.Columns {
		var marks []string
		var usage *outcome.Usage
		for _, rate := range card.Rates {
			if rate.Column == column {
				marks = append(marks, c.Mark(rate.Worst.Status)+pane.Safe(rate.Scenario)+wording.If(rate.Worst.Unsure, wording.Unsure))
				usage = outcome.Sum(usage, rate.Usage)
			}
		}
		sheet.Gap()
		sheet.Say(c.Dots(c.Strong.Render(pane.Safe(column.Label())), usage.String()))
		sheet.Say(strings.Join(marks, "  "))
	}
}
