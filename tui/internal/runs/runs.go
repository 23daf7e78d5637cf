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
	desk   *session.Desk
	ids    task.Query[int, []string]
	window task.Query[windowKey, map[string]summary]
	// known has the runs that were lately in view, so that scrolling back shows no blanks.
	known map[string]summary

	list    pane.List
	details pane.Text
	// chosen keeps the cursor on a run while newer ones arrive; it is empty for the newest.
	chosen string
	// marked is the first of two runs to compare.
	marked string
}

// windowKey is the ids in view, joined.
type windowKey struct {
	ids      string
	revision int
}

// summary is a run as the list shows it.
type summary struct {
	recording *recordings.Recording
	card      score.Card
	resumable int
	err       error
}

// remembered bounds known.
const remembered = 300

// New reads nothing until it is drawn.
func New(d *session.Desk) *Screen {
	s := &Screen{desk: d, known: map[string]summary{}}
	s.list.OnOpen = s.open
	s.list.OnSelect = func() { s.chosen, s.details.Top = s.id(), 0 }
	return s
}

func summarise(store *recordings.Store, id string) (sum summary) {
	if sum.recording, sum.err = store.Open(id); sum.err != nil {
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

func (s *Screen) refreshIDs() {
	store := s.desk.Bench.Store
	if s.ids.Want(s.desk.Tasks(), s.desk.Revision, func(context.Context) ([]string, error) { return store.IDs() }) {
		s.list.Index = max(0, slices.Index(s.ids.Value, s.chosen))
	}
}

// refreshWindow follows the drawing of the list, which says what is in view.
func (s *Screen) refreshWindow() {
	from, to := s.list.InView()
	ids, store := s.ids.Value[from:to], s.desk.Bench.Store
	s.window.Want(s.desk.Tasks(), windowKey{strings.Join(ids, "/"), s.desk.Revision}, func(context.Context) (map[string]summary, error) {
		read := map[string]summary{}
		for _, id := range ids {
			read[id] = summarise(store, id)
		}
		return read, nil
	})
}

func (s *Screen) remember() {
	if len(s.known) > remembered {
		clear(s.known)
	}
	maps.Copy(s.known, s.window.Value)
}

func (s *Screen) id() string {
	if s.list.Index < len(s.ids.Value) {
		return s.ids.Value[s.list.Index]
	}
	return ""
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	sum, read := s.known[s.id()]
	none := keys.Unless(s.id() != "", "there are no runs yet")
	unread := cmp.Or(none, keys.Unless(read, "the run is still being read"), keys.Unless(sum.err == nil, "the run cannot be read"))
	move := keys.Move(&s.list)
	move.Bindings = append(move.Bindings, keys.Details(&s.details)...)
	return []keys.Group{{Title: "Runs", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the run as a matrix", Footer: "open", Why: none, Do: s.open},
		{
			Keys: "c", Help: "Compare: press it on one run, and then on another", Footer: "compare", Do: s.compare,
			Why: keys.Unless(len(s.ids.Value) > 1, "comparing takes two runs"),
		},
		{
			Keys: "r", Help: "Resume: run the cells that are not yet graded", Footer: "resume", Do: s.resume,
			Why: cmp.Or(unread, s.desk.Busy(), keys.Unless(sum.resumable > 0, "this run has nothing left to do")),
		},
		{
			Keys: "R", Help: "Regrade: today's checks on the stored work, as a new run", Footer: "regrade", Do: s.askRegrade,
			Why: cmp.Or(unread, keys.Unless(!s.running(s.id()), "this run is still under way")),
		},
		{
			Keys: "s", Help: "Spot-check: read each cell's artifacts, and accept or reject it", Footer: "spot-check", Why: unread,
			Do: func() { s.desk.Push(spotcheck.New(s.desk, sum.recording, recordings.Key{})) },
		},
		{
			Keys: "e", Help: "Release check: what stands between this run and a release", Footer: "release", Why: unread,
			Do: func() { s.desk.Push(readiness.New(s.desk, sum.recording)) },
		},
		s.desk.CancelKey(),
	}}, move}
}

func (s *Screen) running(id string) bool { return s.desk.Run.Active() && s.desk.Run.Is(id) }

func (s *Screen) open() { s.desk.Push(matrix.Of(s.desk, s.id())) }

func (s *Screen) compare() {
	switch first, second := s.marked, s.id(); first {
	case "":
		s.marked = second
	case second:
		s.marked = ""
	default:
		s.marked = ""
		s.desk.Push(NewComparison(s.desk, min(first, second), max(first, second)))
	}
}

func (s *Screen) resume() {
	s.desk.Resume(s.id(), func(run *session.Run) { s.desk.Push(matrix.Of(s.desk, run.Recording.ID)) })
}

func (s *Screen) askRegrade() {
	from := s.known[s.id()].recording
	picker := &dialog.Picker{Title: "Regrade " + from.ID, Options: func(t *theme.Theme) []dialog.Option {
		const about = "Grades the stored work again, as a new run. No runtime is started."
		return []dialog.Option{
			{Label: "Ordinary", Note: t.Muted.Render("a deviation passes, and is noted"), Detail: about, Pick: func() { s.regrade(from, false) }},
			{Label: "Strict", Note: t.Muted.Render("a deviation fails"), Detail: about, Pick: func() { s.regrade(from, true) }},
		}
	}}
	if from.Plan.Strict {
		picker.List.Index = 1
	}
	s.desk.Ask(picker)
}

func (s *Screen) regrade(from *recordings.Recording, strict bool) {
	bench := s.desk.Bench
	s.desk.Tasks().Start("regrading", func(ctx context.Context) func() {
		regraded, err := derive.Regrade(ctx, bench, from, strict)
		return func() {
			if s.desk.Revision++; err != nil {
				s.desk.Ask(dialog.Failure("Cannot regrade", err))
				return
			}
			s.chosen = regraded.ID
			s.desk.Say("Regraded as " + regraded.ID)
		}
	})
}
