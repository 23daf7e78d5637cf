// Package comparison answers "is my edit worse, and why?", for a try or for two runs. It sets the
// skill's diff beside the evidence of a criterion, before and after.
package comparison

import (
	"cmp"
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// focus is the pane that gets the keys for moving.
type focus int

const (
	onList focus = iota
	onDiff
	onBefore
	// onAfter is the summary, while that is in view.
	onAfter
)

// The sides, as indexes.
const (
	before = iota
	after
)

// Screen is a list, of the summary and the criteria that changed, above the diff and the evidence.
type Screen struct {
	session *session.Session
	// trying is nil for two runs, which runs then names.
	trying *trying
	runs   [2]string
	read   task.Query[int, *try.Result]
	// result is nil until there is one. It is replaced, and never altered.
	result *try.Result

	// shifts are the rows below the summary's.
	shifts []score.Shift
	list   pane.List
	// all also lists the criteria that show no change. Until the user has moved, the cursor is on the first that fell.
	all, moved bool

	focus    focus
	zoomed   bool
	summary  pane.Text
	diff     pane.Text
	diffRows task.Query[diffKey, []string]
	examples task.Query[exampleKey, *example]
	// example is what the documents show, and piece the index of its evidence after the change.
	example *example
	piece   int
	docs    [2]*document.Pane
}

func newScreen(sess *session.Session) *Screen {
	s := &Screen{session: sess, docs: [2]*document.Pane{document.New(sess), document.New(sess)}}
	s.list.OnSelect = func() { s.moved = true }
	s.list.OnOpen = s.open
	return s
}

// OfRuns compares a run with a later one, by their ids.
func OfRuns(sess *session.Session, earlier, later string) *Screen {
	s := newScreen(sess)
	s.runs = [2]string{earlier, later}
	return s
}

func (s *Screen) readRuns(context.Context) (*try.Result, error) {
	earlier, earlierErr := s.session.Bench.Store.Open(s.runs[before])
	later, laterErr := s.session.Bench.Store.Open(s.runs[after])
	if err := cmp.Or(earlierErr, laterErr); err != nil {
		return nil, err
	}
	result, err := try.OfRuns(earlier, later)
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// show lists the criteria of a result, which may be nil.
func (s *Screen) show(result *try.Result) {
	chosen := s.shift()
	s.result, s.shifts = result, nil
	if result != nil {
		s.shifts = listed(result.Shifts, s.all)
	}
	s.list.Index = 1 + slices.IndexFunc(s.shifts, func(shift score.Shift) bool {
		if s.moved {
			return inSameColumn(shift, chosen) && shift.Check == chosen.Check
		}
		// A finished try has followed up on each fall, and what is not a regression has faded.
		return shift.Regression || shift.Fell() && !s.trying.hasFinished()
	})
}

// listed puts the worst first. Unless all are wanted, it leaves out what shows no change,
// and a scenario's own row where one of its criteria says the same.
func listed(shifts []score.Shift, all bool) []score.Shift {
	rows := slices.DeleteFunc(slices.Clone(shifts), func(shift score.Shift) bool {
		saysTheSame := func(other score.Shift) bool {
			return inSameColumn(shift, other) && other.Check != score.Overall && other.Trend == shift.Trend && !other.Advisory
		}
		return !all && (shift.Trend == score.Same || shift.Check == score.Overall && slices.ContainsFunc(shifts, saysTheSame))
	})
	rank := func(shift score.Shift) int {
		return slices.Index([]bool{shift.Regression, shift.Fell(), shift.Trend != score.Same, true}, true)
	}
	slices.SortStableFunc(rows, func(a, b score.Shift) int { return rank(a) - rank(b) })
	return rows
}

func inSameColumn(a, b score.Shift) bool {
	return a.Scenario == b.Scenario && a.Runtime == b.Runtime && a.Arm == b.Arm
}

// shift is the criterion under the cursor, or the zero value on the summary.
func (s *Screen) shift() score.Shift { return pane.At(s.shifts, s.list.Index-1) }

func (s *Screen) onSummary() bool { return s.shift() == score.Shift{} }

// Runtime implements screen.Subject.
func (s *Screen) Runtime() string {
	if s.result == nil {
		return ""
	}
	plan := s.result.Later.Run.Plan
	runtime, found := plan.Runtime(s.shift().Runtime)
	if len(plan.Runtimes) == 1 {
		runtime, found = plan.Runtimes[0], true
	}
	return wording.If(found, wording.Runtime(runtime.Name, runtime.Source))
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	noExample := keys.Unless(s.example != nil, "no criterion is chosen")
	onePiece := cmp.Or(noExample, keys.Unless(s.example.pieces() > 1, "the check has no other evidence"))
	noCell := keys.Unless(s.example != nil || s.live() != nil, "no criterion is chosen")
	toggle := func() {
		s.all, s.moved = !s.all, true
		s.show(s.result)
	}
	zoom := func() {
		s.zoomed = !s.zoomed
		s.focus = cmp.Or(s.focus, onAfter)
	}
	docKeys := s.docs[s.side()].Keys()
	for i := range docKeys.Bindings {
		docKeys.Bindings[i].Why = cmp.Or(noExample, docKeys.Bindings[i].Why)
	}
	return []keys.Group{{Title: "Try and comparison", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the cell in view, or the one that is running", Footer: "open", Why: noCell, Do: s.open},
		s.session.CancelKey(),
		{Keys: "tab right l", Help: "The next pane", Footer: "pane", Do: func() { s.stepFocus(1) }},
		{Keys: "shift+tab left h", Help: "The previous pane", Do: func() { s.stepFocus(-1) }},
		{Keys: "]", Help: "The check's next evidence", Footer: "evidence", Why: onePiece, Do: func() { s.showPiece(s.piece + 1) }},
		{Keys: "[", Help: "The check's previous evidence", Why: onePiece, Do: func() { s.showPiece(s.piece - 1) }},
		{Keys: "e", Help: "Try the same again, with the skill as it is now", Footer: "try again", Why: s.whyNotAgain(), Do: s.again},
		{Keys: "a", Help: "List all criteria, or only those that changed", Footer: "all or changed", Do: toggle},
		{Keys: "z", Help: "Give a pane the whole screen, and back", Footer: "zoom", Do: zoom},
	}}, docKeys, keys.Move(s.mover(), keys.Details(s.moverOf(onAfter)))}
}

// side is the one that the keys of a document are for.
func (s *Screen) side() int {
	if s.focus == onBefore {
		return before
	}
	return after
}

func (s *Screen) mover() keys.Mover { return s.moverOf(s.focus) }

func (s *Screen) moverOf(f focus) keys.Mover {
	switch {
	case f == onList:
		return &s.list
	case f == onDiff:
		return &s.diff
	case s.onSummary():
		return &s.summary
	case f == onBefore:
		return s.docs[before]
	}
	return s.docs[after]
}

// panes lists those that there are to show.
func (s *Screen) panes() []focus {
	return slices.DeleteFunc([]focus{onList, onDiff, onBefore, onAfter}, func(f focus) bool {
		return f == onDiff && !s.hasDiff() || f == onBefore && s.onSummary()
	})
}

func (s *Screen) stepFocus(by int) {
	panes := s.panes()
	s.focus = panes[(slices.Index(panes, s.focus)+by+len(panes))%len(panes)]
	s.zoomed = s.zoomed && s.focus != onList
}

func (s *Screen) open() {
	if s.example != nil {
		if entry := s.example.sides[s.side()].Entry; entry.Recording != nil {
			s.session.Push(scenario.Recorded(s.session, entry.Recording, entry.Cell.Key))
		}
	} else if live := s.live(); live != nil {
		s.session.Push(scenario.Recorded(s.session, s.session.Run.Recording, live.Key))
	}
}
