// Package runs is the history of runs: open one, compare two, resume or regrade.
package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/score"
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

// summary is a run as the list shows it.
type summary struct {
	recording *recordings.Recording
	card      score.Card
	resumable int
	err       error
}

const maxCached = 300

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

func (s *Screen) refresh() {
	load := func(context.Context) ([]string, error) { return s.session.Bench.Store.IDs() }
	if s.ids.Want(s.session.Tasks(), s.session.Generation(), load) {
		s.list.Index = max(0, slices.Index(s.ids.Value, s.chosen))
	}
	if len(s.cache) > maxCached {
		clear(s.cache)
	}
	maps.Copy(s.cache, s.window.Value)
}

// refreshWindow reads the runs in view, so it must follow the drawing of the list.
func (s *Screen) refreshWindow() {
	from, to := s.list.InView()
	ids := s.ids.Value[from:to]
	key := s.session.Key(strings.Join(ids, "/"))
	s.window.Want(s.session.Tasks(), key, func(context.Context) (map[string]summary, error) {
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
	spotCheck := func() { s.session.Push(spotcheck.New(s.session, sum.recording, recordings.Key{})) }
	releaseCheck := func() { s.session.Push(readiness.New(s.session, sum.recording)) }
	return []keys.Group{{Title: "Runs", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the run as a matrix", Footer: "open", Why: none, Do: s.open},
		{Keys: "c", Help: "Compare: press it on one run, and then on another", Footer: "compare", Why: single, Do: s.compare},
		{Keys: "r", Help: "Resume: run the cells that are not yet graded", Footer: "resume", Why: noResume, Do: s.resume},
		{Keys: "R", Help: "Regrade: today's checks on the stored work, as a new run", Footer: "regrade", Why: noRegrade, Do: s.askRegrade},
		{Keys: "s", Help: "Spot-check: read each cell, and accept or reject it", Footer: "spot-check", Why: unread, Do: spotCheck},
		{Keys: "e", Help: "Release check: what keeps this run from a release", Footer: "release", Why: unread, Do: releaseCheck},
		s.session.CancelKey(),
	}}, keys.Move(&s.list, keys.Details(&s.details))}
}

func (s *Screen) running(sum summary) bool { return s.session.Run.For(sum.recording) != nil }

func (s *Screen) resume() {
	s.session.Resume(s.id(), func(recording *recordings.Recording) { s.session.Push(matrix.New(s.session, recording.ID)) })
}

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
	from := s.cache[s.id()].recording
	pick := func(strict bool) func() { return func() { s.regrade(from, strict) } }
	picker := &dialog.Picker{Title: "Regrade " + from.ID, Options: func(t *theme.Theme) []dialog.Option {
		const about = "Grades the stored work again, as a new run. No runtime is started."
		return []dialog.Option{
			{Label: "Ordinary", Note: t.Muted.Render("a deviation passes, and is noted"), Detail: about, Pick: pick(false)},
			{Label: "Strict", Note: t.Muted.Render("a deviation fails"), Detail: about, Pick: pick(true)},
		}
	}}
	if from.Plan.Strict {
		picker.List.Index = 1
	}
	s.session.Ask(picker)
}

func (s *Screen) regrade(from *recordings.Recording, strict bool) {
	s.session.Write("regrading", "Cannot regrade", func(ctx context.Context) (func(), error) {
		regraded, err := derive.Regrade(ctx, s.session.Bench, from, strict)
		return func() {
			s.chosen = regraded.ID
			s.session.Say("Regraded as " + regraded.ID)
		}, err
	})
}
