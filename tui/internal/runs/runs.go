// Package runs is the history of runs: find, label or open one, compare two, resume or regrade.
package runs

import (
	"cmp"
	"context"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/comparison"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/matrix"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/readiness"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/spotcheck"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Screen lists the runs, newest first, and reads only those that are in view.
type Screen struct {
	session *session.Session
	filter  score.Filter
	ids     task.Query[listKey, []string]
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

type listKey struct {
	filter     score.Filter
	generation int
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

// list names the runs that a filter chooses. Without one, it reads none of them.
func list(store *recordings.Store, filter score.Filter) ([]string, error) {
	ids, err := store.IDs()
	if err != nil || filter == (score.Filter{}) {
		return ids, err
	}
	var chosen []string
	for _, summary := range score.Summaries(store, ids) {
		if filter.Takes(summary) {
			chosen = append(chosen, summary.ID)
		}
	}
	return chosen, nil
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
	none := keys.Unless(s.id() != "", "no run is listed")
	hasOthers := len(s.ids.Value) > 1 || s.filter != (score.Filter{}) // a filter may hide the other run
	single := cmp.Or(none, keys.Unless(hasOthers, "comparing takes two runs"))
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
		{Keys: "/", Help: "Filter by label, version, runtime or id", Footer: "filter", Do: s.askFilter},
		{Keys: "h", Help: "Hide controls and rehearsals, or show them", Footer: "hide", Do: func() { s.filter.Real = !s.filter.Real }},
		{Keys: "l", Help: "Label the run", Footer: "label", Why: unread, Do: func() { s.askLabel(sum.recording) }},
		{Keys: "r", Help: "Resume: run the cells that are not yet graded", Footer: "resume", Why: noResume, Do: resume},
		{Keys: "R", Help: "Regrade: today's checks on the stored work, as a new run", Footer: "regrade", Why: noRegrade, Do: s.askRegrade},
		{Keys: "u", Help: "Put the run's unsure checks to the chosen runtime's model", Why: noJudge, Do: func() { s.askJudge(sum) }},
		{Keys: "o", Help: "List the rulings, and how often each check was overruled", Do: s.showRulings},
		{Keys: "s", Help: "Spot-check: read the cells that a release requires", Footer: "spot-check", Why: unread, Do: spotCheck},
		{Keys: "e", Help: "Release check: what keeps this run from a release", Footer: "release", Why: unread, Do: releaseCheck},
		{Keys: "H", Help: "Write the HTML report", Why: unread, Do: func() { readiness.WriteReport(s.session, sum.recording) }},
		s.session.CancelKey(),
	}}, keys.Move(&s.list, keys.Details(&s.details))}
}

// Runtime implements screen.Subject. Each run names its own.
func (s *Screen) Runtime() string { return "" }

func (s *Screen) askFilter() {
	set := func(text string) { s.filter.Text = strings.TrimSpace(text) }
	set("")
	s.session.Ask(&dialog.Input{Prompt: "Filter ", Change: set, Cancel: func() { set("") }})
}

func (s *Screen) askLabel(run *recordings.Recording) {
	s.chosen = run.ID
	save := func(label string) {
		s.session.Write("labelling", "Cannot label the run", func(context.Context) (func(), error) { return nil, run.SetLabel(label) })
	}
	const about = "A few words to find it by. An empty label removes it."
	s.session.Ask(&dialog.Input{Title: "Label " + run.ID, Text: about, Prompt: "Label ", Value: run.Label, Submit: save})
}

func (s *Screen) running(sum summary) bool { return s.session.Run.For(sum.recording).Active() }

func (s *Screen) open() { s.session.Push(matrix.New(s.session, s.id())) }

func (s *Screen) compare() {
	first, second := s.marked, s.id()
	s.marked = ""
	if first == "" {
		s.marked = second
	} else if first != second {
		s.session.Push(comparison.OfRuns(s.session, min(first, second), max(first, second)))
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
