// Package scenario shows one cell: live while it runs, and then its files and
// the artifact beside the checks.
package scenario

import (
	"cmp"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/reels"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// focus is the pane that the keys for moving go to.
type focus int

const (
	onFiles focus = iota
	onDocument
	onChecks
	panes
)

// Screen is one scenario on one runtime.
type Screen struct {
	desk   *session.Desk
	choice session.Choice
	key    recordings.Key
	// recording is nil until the scenario is run, and scenario is nil for a cell of another suite.
	recording *recordings.Recording
	scenario  *scenarios.Scenario

	loads task.Query[loadKey, *subject]
	// subject is what is shown: what was loaded, or a copy of it that was verified again.
	subject  *subject
	recorded *subject
	// version counts the subjects.
	version int
	copy    *workCopy
	// events are the newest of told, while the cell is at work.
	events []outcome.Event
	told   int

	focus  focus
	zoomed bool
	files  pane.List
	doc    *document.Pane
	checks pane.List
	notes  pane.Text
	// showing is the item in the document pane, and evidence the place in the chosen check's evidence.
	showing  item
	evidence int
}

// New shows a cell of a recording, which may be nil or still at work. Running it again uses choice.
func New(d *session.Desk, recording *recordings.Recording, key recordings.Key, choice session.Choice) *Screen {
	s := &Screen{desk: d, choice: choice, key: key, recording: recording, doc: document.New(d), subject: &subject{}}
	if suite := d.Bench.Suite; recording == nil || recording.Suite.Name == suite.Name {
		s.scenario, _ = suite.Find(key.Scenario)
	}
	s.files.OnSelect = func() { s.show(s.subject.items[s.files.Index], 0) }
	s.checks.OnSelect = func() { s.jump(0) }
	s.checks.OnOpen = func() { s.step(1) }
	return s
}

// Recorded shows a cell that would be run again as its own run ran it.
func Recorded(d *session.Desk, recording *recordings.Recording, key recordings.Key) *Screen {
	return New(d, recording, key, session.Choice{Runtime: key.Runtime, Rehearse: recording.Plan.Rehearse, Strict: recording.Plan.Strict})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	known := keys.Unless(s.scenario != nil, "the suite that is loaded has no such scenario")
	noEvidence := keys.Unless(len(s.check().Evidence) > 0, "there is no evidence here yet")
	return []keys.Group{
		{Title: "Scenario", Bindings: []keys.Binding{
			{Keys: "tab right l", Help: "The next pane", Footer: "pane", Do: func() { s.turn(1) }},
			{Keys: "shift+tab left h", Help: "The previous pane", Do: func() { s.turn(panes - 1) }},
			{Keys: "enter", Help: "Read the file, or go to the check's evidence", Do: s.enter},
			{Keys: "]", Help: "The check's next evidence", Footer: "evidence", Why: noEvidence, Do: func() { s.step(1) }},
			{Keys: "[", Help: "The check's previous evidence", Why: noEvidence, Do: func() { s.step(-1) }},
			{Keys: "f", Help: "The next check that failed or deviates", Why: keys.Unless(s.nextFault() >= 0, "no check failed or deviates"), Do: s.toNextFault},
			{Keys: "r", Help: "Run the scenario, or run it again", Footer: "run", Why: cmp.Or(known, s.desk.Busy()), Do: s.run},
			s.desk.CancelKey(),
			{
				Keys: "m", Help: "Make a reel of this cell", Do: func() { s.desk.Push(reels.Of(s.desk, s.recording.ID, s.key)) },
				Why: cmp.Or(known, keys.Unless(s.subject.cell.Status.Graded() && s.recording != nil, "a reel needs a finished turn; r runs one")),
			},
			{Keys: "z", Help: "Give the document the whole screen, and back", Do: func() { s.zoomed, s.focus = !s.zoomed, onDocument }},
		}},
		s.doc.Keys(),
		s.copyKeys(known),
		keys.Move(s.mover()),
	}
}

func (s *Screen) mover() keys.Mover {
	switch {
	case s.focus == onFiles:
		return &s.files
	case s.focus == onDocument:
		return s.doc
	case len(s.subject.cell.Checks) == 0:
		return &s.notes
	}
	return &s.checks
}

func (s *Screen) turn(by focus) { s.focus, s.zoomed = (s.focus+by)%panes, false }

func (s *Screen) enter() {
	switch {
	case s.focus == onChecks:
		s.step(1)
	case s.focus == onFiles && len(s.subject.items) > 0:
		s.files.OnSelect()
		s.focus = onDocument
	}
}

func (s *Screen) run() {
	request := s.choice.Request(s.key.Scenario)
	request.WithoutSkill = s.key.Arm == recordings.WithoutSkill
	s.desk.Start(request, func(run *session.Run) { s.recording, s.key.Trial = run.Recording, 1 })
}

// live is the cell at work, or nil.
func (s *Screen) live() *session.Live {
	if s.recording == nil || !s.desk.Run.Is(s.recording.ID) {
		return nil
	}
	return s.desk.Run.Live(s.key)
}

// queued reports whether the cell is yet to end.
func (s *Screen) queued() bool {
	return s.recording != nil && s.desk.Run.Is(s.recording.ID) && s.desk.Run.Queued(s.key) || s.live() != nil
}
