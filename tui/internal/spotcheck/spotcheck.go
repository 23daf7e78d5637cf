// Package spotcheck lets a person page through what a run's cells wrote, and
// accept or reject each. Checks see structure; only a reader sees empty prose.
package spotcheck

import (
	"context"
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
	desk      *session.Desk
	recording *recordings.Recording
	// chosen is the cell to open on, or the zero key for the first that is not signed off.
	chosen recordings.Key

	ledger   task.Query[int, ledger]
	book     task.Query[bookKey, book]
	cells    pane.List
	pages    pane.List
	doc      *document.Pane
	warnings pane.Text
	// version counts the books.
	version int
	// onCells gives the keys for moving to the list of cells, in place of the document.
	onCells bool
}

// ledger is the cells with what people have said of them.
type ledger struct {
	cells     []recordings.Cell
	decisions recordings.Decisions
}

type bookKey struct {
	key     recordings.Key
	attempt int
}

// book is a cell's work as pages: each file that changed, and then the reply.
type book struct {
	// cell is the attempt whose work this is, and so the one that a sign-off is for.
	cell    recordings.Cell
	work    recordings.Work
	changes []tree.Change
	video   string
}

// New opens on a cell or, for the zero key, on the first that is not signed off.
func New(d *session.Desk, recording *recordings.Recording, key recordings.Key) *Screen {
	s := &Screen{desk: d, recording: recording, chosen: key, doc: document.New(d)}
	s.cells.OnSelect = func() { s.chosen, s.pages.Index = s.cell().Key, 0 }
	return s
}

func readLedger(recording *recordings.Recording) (l ledger, err error) {
	for cell := range recording.Cells() {
		if cell.Status.Graded() && cell.Arm == recordings.WithSkill {
			l.cells = append(l.cells, cell)
		}
	}
	l.decisions, err = recording.Decisions()
	return l, err
}

func readBook(store *recordings.Store, cell recordings.Cell) (b book, err error) {
	b.cell = cell
	if video := cell.Video(); video != nil {
		b.video, _ = store.VideoPath(*video) // the release check reports one that is lost
	}
	b.work, err = store.Work(cell)
	b.changes = tree.Diff(b.work.Start, b.work.End)
	return b, err
}

func (s *Screen) refresh() {
	recording := s.recording
	if s.ledger.Want(s.desk.Tasks(), s.desk.Revision, func(context.Context) (ledger, error) { return readLedger(recording) }) {
		if s.cells.Index = slices.IndexFunc(s.ledger.Value.cells, func(cell recordings.Cell) bool { return cell.Key == s.chosen }); s.cells.Index < 0 {
			s.cells.Index = max(0, s.unsignedAfter(-1))
		}
		s.chosen = s.cell().Key
	}
	if cell := s.cell(); cell.Status != "" {
		if s.book.Want(s.desk.Tasks(), bookKey{cell.Key, cell.Attempt}, func(context.Context) (book, error) { return readBook(recording.Store(), cell) }) {
			s.version++
		}
	}
}

func (s *Screen) cell() recordings.Cell {
	if cells := s.ledger.Value.cells; s.cells.Index < len(cells) {
		return cells[s.cells.Index]
	}
	return recordings.Cell{}
}

// inView reports whether the pages are those of the cell under the cursor.
func (s *Screen) inView() bool {
	return s.book.Holds(bookKey{s.cell().Key, s.cell().Attempt}) && s.book.Err == nil
}

// unsignedAfter finds the next cell that has no sign-off, going round, or gives -1.
func (s *Screen) unsignedAfter(index int) int {
	cells := s.ledger.Value.cells
	for step := 1; step <= len(cells); step++ {
		i := (index + step) % len(cells)
		if _, signed := s.ledger.Value.decisions.SignoffOf(cells[i]); !signed && i != index {
			return i
		}
	}
	return -1
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unread := keys.Unless(s.inView() && s.ledger.Err == nil, "no cell's work is in view")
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
		{Keys: "enter", Help: "Open the cell, with its checks", Why: unread, Do: func() { s.desk.Push(scenario.Recorded(s.desk, s.recording, s.cell().Key)) }},
	}}, s.doc.Keys(), keys.Move(mover)}
}

func (s *Screen) nextPage() {
	if s.inView() && s.pages.Index < len(s.book.Value.changes) {
		s.pages.Move(1)
	} else if s.inView() || s.book.Err != nil {
		s.cells.Move(1)
	}
}

func (s *Screen) askNote(reject bool) {
	cell, verb := s.book.Value.cell, "Accept "
	if reject {
		verb = "Reject "
	}
	s.desk.Ask(&dialog.Input{
		Title: verb + s.title(cell), Prompt: "Note ", Text: "Say what you saw, if you like. The sign-off holds your name, the time and this content's hash.",
		Submit: func(note string) { s.signOff(cell, release.Opinion{Reject: reject, Note: note}) },
	})
}

func (s *Screen) signOff(cell recordings.Cell, opinion release.Opinion) {
	bench, recording := s.desk.Bench, s.recording
	s.desk.Tasks().Start("signing off", func(context.Context) func() {
		signoff, err := release.SignOff(bench, recording, cell, opinion)
		return func() {
			if s.desk.Revision++; err != nil {
				s.desk.Ask(dialog.Failure("Cannot sign off", err))
				return
			}
			s.desk.Say(s.title(cell) + ": " + signoff.String())
			if next := s.unsignedAfter(s.cells.Index); next >= 0 && s.cell().Key == cell.Key {
				s.cells.Move(next - s.cells.Index)
			}
		}
	})
}
