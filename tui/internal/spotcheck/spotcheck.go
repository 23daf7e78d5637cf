// Package spotcheck lets a person page through what a run's cells wrote, and
// accept or reject each. Checks see structure; only a reader sees empty prose.
package spotcheck

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen is the graded cells of one run, with one page of one of them in view.
type Screen struct {
	session   *session.Session
	recording *recordings.Recording
	// chosen is the cell to open on, or the zero key for the first that is not signed off.
	chosen recordings.Key

	graded task.Query[int, graded]
	work   task.Query[string, cellWork]
	cells  pane.List
	pages  pane.List
	doc    *document.Pane
	notes  pane.Text
	// onCells is set while the list of cells has the focus, and not the document.
	onCells bool
}

// graded is a run's graded cells, with their sign-offs.
type graded struct {
	cells     []recordings.Cell
	decisions recordings.Decisions
}

// cellWork is a cell's work as pages: each file that changed, and then the reply.
type cellWork struct {
	// cell is the attempt whose work this is, and so the one that a sign-off is for.
	cell    recordings.Cell
	reply   string
	changes []tree.Change
	video   string
}

// New opens on a cell or, for the zero key, on the first that is not signed off.
func New(sess *session.Session, recording *recordings.Recording, key recordings.Key) *Screen {
	s := &Screen{session: sess, recording: recording, chosen: key, doc: document.New(sess)}
	s.cells.OnSelect = func() { s.chosen, s.pages.Index = s.cell().Key, 0 }
	return s
}

func (s *Screen) readGraded(context.Context) (g graded, err error) {
	for cell := range s.recording.Cells() {
		if cell.Status.Graded() && cell.Arm == recordings.WithSkill {
			g.cells = append(g.cells, cell)
		}
	}
	g.decisions, err = s.recording.Decisions()
	return g, err
}

func readWork(store *recordings.Store, cell recordings.Cell) (cellWork, error) {
	work, err := store.WorkWithoutTranscript(cell)
	w := cellWork{cell: cell, reply: work.Reply, changes: tree.Diff(work.Start, work.End)}
	if video := cell.Video(); video != nil {
		w.video, _ = store.VideoPath(*video) // the release check reports one that is lost
	}
	return w, err
}

func (s *Screen) refresh() {
	if s.graded.Want(s.session.Tasks(), s.session.Generation(), s.readGraded) {
		s.cells.Index = slices.IndexFunc(s.graded.Value.cells, func(cell recordings.Cell) bool { return cell.Key == s.chosen })
		if s.cells.Index < 0 {
			s.cells.Index = max(0, s.unsignedAfter(-1))
		}
		s.chosen = s.cell().Key
	}
	if cell := s.cell(); cell.Status != "" {
		load := func(context.Context) (cellWork, error) { return readWork(s.recording.Store(), cell) }
		s.work.Want(s.session.Tasks(), attemptOf(cell), load)
	}
}

func (s *Screen) cell() recordings.Cell { return pane.At(s.graded.Value.cells, s.cells.Index) }

func attemptOf(cell recordings.Cell) string { return fmt.Sprint(cell.Key, "#", cell.Attempt) }

// loaded reports whether the pages are those of the cell under the cursor.
func (s *Screen) loaded() bool {
	return s.work.Holds(attemptOf(s.cell())) && s.work.Err == nil
}

// unsignedAfter finds the next cell that has no sign-off, or returns -1.
func (s *Screen) unsignedAfter(index int) int {
	return pane.NextIndex(s.graded.Value.cells, index, func(cell recordings.Cell) bool {
		_, signed := s.graded.Value.decisions.SignoffOf(cell)
		return !signed
	})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unread := keys.Unless(s.loaded() && s.graded.Err == nil, "no cell's work is in view")
	var mover keys.Mover = s.doc
	if s.onCells {
		mover = &s.cells
	}
	return []keys.Group{{Title: "Spot-check", Bindings: []keys.Binding{
		{Keys: "a", Help: "Accept the cell, with a note", Footer: "accept", Why: unread, Do: func() { s.askNote(false) }},
		{Keys: "r", Help: "Reject the cell, with a note", Footer: "reject", Why: unread, Do: func() { s.askNote(true) }},
		{Keys: "right l", Help: "The next file; after the reply, the next cell", Footer: "next file", Do: s.nextPage},
		{Keys: "left h", Help: "The previous file", Do: func() { s.pages.Move(-1) }},
		{Keys: "]", Help: "The next cell", Footer: "next cell", Do: func() { s.cells.Move(1) }},
		{Keys: "[", Help: "The previous cell", Do: func() { s.cells.Move(-1) }},
		{Keys: "tab shift+tab", Help: "Move through the cells, or the document", Do: func() { s.onCells = !s.onCells }},
		{Keys: "enter", Help: "Open the cell, with its checks", Why: unread, Do: s.openCell},
	}}, s.doc.Keys(), keys.Move(mover)}
}

func (s *Screen) nextPage() {
	if s.loaded() && s.pages.Index < len(s.work.Value.changes) {
		s.pages.Move(1)
	} else if s.loaded() || s.work.Err != nil {
		s.cells.Move(1)
	}
}

func (s *Screen) askNote(reject bool) {
	cell := s.work.Value.cell
	verb := "Accept "
	if reject {
		verb = "Reject "
	}
	s.session.Ask(&dialog.Input{
		Title: verb + s.title(cell), Prompt: "Note ",
		Text:   "Say what you saw, if you like. The sign-off holds your name, the time and this content's hash.",
		Submit: func(note string) { s.signOff(cell, release.Opinion{Reject: reject, Note: note}) },
	})
}

func (s *Screen) signOff(cell recordings.Cell, opinion release.Opinion) {
	s.session.Write("signing off", "Cannot sign off", func(context.Context) (func(), error) {
		signoff, err := release.SignOff(s.session.Bench, s.recording, cell, opinion)
		return func() {
			s.session.Say(s.title(cell) + ": " + signoff.String())
			if next := s.unsignedAfter(s.cells.Index); next >= 0 && s.cell().Key == cell.Key {
				s.cells.Move(next - s.cells.Index)
			}
		}, err
	})
}

func (s *Screen) openCell() { s.session.Push(scenario.Recorded(s.session, s.recording, s.cell().Key)) }
