// Package spotcheck lets a person page through what a run's cells wrote, and
// accept or reject each. Checks see structure; only a reader sees empty prose.
package spotcheck

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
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

func (s *Screen) refresh() {
	if s.graded.Want(s.session.Tasks(), s.session.Generation(), s.readGraded) {
		s.cells.Index = slices.IndexFunc(s.graded.Value.cells, func(cell recordings.Cell) bool { return cell.Key == s.chosen })
		if s.cells.Index < 0 {
			s.cells.Index = max(0, s.unsignedAfter(-1))
		}
		s.chosen = s.cell().Key
	}
	cell, store := s.cell(), s.recording.Store()
	if cell.Status == "" {
		return
	}
	s.work.Want(s.session.Tasks(), attemptOf(cell), func(context.Context) (cellWork, error) {
		work, err := store.WorkWithoutTranscript(cell)
		w := cellWork{cell: cell, reply: work.Reply, changes: tree.Diff(work.Start, work.End)}
		if video := cell.Video(); video != nil {
			w.video, _ = store.VideoPath(*video) // the release check reports one that is lost
		}
		return w, err
	})
}

func (s *Screen) cell() recordings.Cell { return pane.At(s.graded.Value.cells, s.cells.Index) }

func attemptOf(cell recordings.Cell) string { return fmt.Sprint(cell.Key, "#", cell.Attempt) }

// loaded reports whether the pages are those of the cell under the cursor.
func (s *Screen) loaded() bool { return s.work.Holds(attemptOf(s.cell())) && s.work.Err == nil }

// unsignedAfter finds the next cell that has no sign-off, or returns -1.
func (s *Screen) unsignedAfter(index int) int {
	return pane.NextIndex(s.graded.Value.cells, index, s.unsigned)
}

func (s *Screen) unsigned(cell recordings.Cell) bool {
	_, signed := s.graded.Value.decisions.SignoffOf(cell)
	return !signed
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	unread := keys.Unless(s.loaded() && s.graded.Err == nil, "no cell's work is in view")
	open := func() { s.session.Push(scenario.Recorded(s.session, s.recording, s.cell().Key)) }
	var mover keys.Mover = s.doc
	if s.onCells {
		mover = &s.cells
	}
	return []keys.Group{{Title: "Spot-check", Bindings: []keys.Binding{
		{Keys: "a", Help: "Accept the cell, with a note", Footer: "accept", Why: unread, Do: func() { s.signOff("Accept", false) }},
		{Keys: "r", Help: "Reject the cell, with a note", Footer: "reject", Why: unread, Do: func() { s.signOff("Reject", true) }},
		{Keys: "right l", Help: "The next file; after the reply, the next cell", Footer: "next file", Do: s.nextPage},
		{Keys: "left h", Help: "The previous file", Do: func() { s.pages.Move(-1) }},
		{Keys: "]", Help: "The next cell", Footer: "next cell", Do: func() { s.cells.Move(1) }},
		{Keys: "[", Help: "The previous cell", Do: func() { s.cells.Move(-1) }},
		{Keys: "tab shift+tab", Help: "Move through the cells, or the document", Do: func() { s.onCells = !s.onCells }},
		{Keys: "enter", Help: "Open the cell, with its checks", Why: unread, Do: open},
	}}, s.doc.Keys(), keys.Move(mover)}
}

func (s *Screen) nextPage() {
	if s.loaded() && s.pages.Index < len(s.work.Value.changes) {
		s.pages.Move(1)
	} else if s.loaded() || s.work.Err != nil {
		s.cells.Move(1)
	}
}

func (s *Screen) signOff(verb string, reject bool) {
	const text = "Say what you saw, if you like. The sign-off holds your name, the time and this content's hash."
	cell := s.work.Value.cell
	s.session.Ask(&dialog.Input{Title: verb + " " + s.title(cell), Text: text, Prompt: "Note ", Submit: func(note string) {
		s.session.Write("signing off", "Cannot sign off", func(context.Context) (func(), error) {
			signoff, err := release.SignOff(s.session.Bench, s.recording, cell, release.Opinion{Reject: reject, Note: note})
			return func() {
				s.session.Say(s.title(cell) + ": " + signoff.String())
				if next := s.unsignedAfter(s.cells.Index); next >= 0 && s.cell().Key == cell.Key {
					s.cells.Move(next - s.cells.Index)
				}
			}, err
		})
	}})
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	if len(s.graded.Value.cells) == 0 || s.graded.Err != nil {
		inside := c.Placeholder(area, "Spot-check", s.graded.Err, "Restore the file, and press ctrl+l.")
		if s.graded.Ready && s.graded.Err == nil {
			c.Empty(inside, "This run has no graded cell", "Resume it, or hand in its manual cells.")
		}
		return
	}
	cell := s.cell()
	status, text := s.opinion(cell)
	name := c.Dots(c.Title.Render(pane.Safe(s.title(cell))), c.Status(cell.Status).Render(pane.Safe(string(cell.Status))))
	area = c.StatusLine(area, name, wording.Status(c.Theme, status, text))
	side, page := area.Left(pane.Clamp(area.W*3/10, 28, 46))
	cells, pages := side.Top(min(len(s.graded.Value.cells)+2, side.H*3/5))
	s.drawCells(c, cells)
	if !s.loaded() {
		c.Box(pages, pane.Box{Title: "Files"})
		c.Placeholder(page, "", s.work.Err, "This cell's work cannot be read; ] goes to the next.")
		return
	}
	changes := s.work.Value.changes
	box := pane.Box{Title: "Files", Note: c.Mutedf("%d of %d", min(s.pages.Index, len(changes))+1, len(changes)+1)}
	s.pages.DrawRows(c, c.Box(pages, box), len(changes)+1, false, func(i int) string {
		if i == len(changes) {
			return wording.Message(c.Theme, "Reply")
		}
		return wording.File(c.Theme, changes[i])
	})
	s.drawPage(c, page)
}

func (s *Screen) title(cell recordings.Cell) string {
	info, _ := s.recording.Suite.Scenario(cell.Scenario)
	trial := wording.If(s.recording.Plan.Trials > 1, fmt.Sprintf("trial %d", cell.Trial))
	return wording.List(info.Label()+" on "+score.ColumnOf(cell).Label(), trial)
}

// opinion is a cell's sign-off, as a status and a text.
func (s *Screen) opinion(cell recordings.Cell) (recordings.Status, string) {
	signoff, signed := s.graded.Value.decisions.SignoffOf(cell)
	switch {
	case !signed && !release.Real(cell):
		return recordings.Skipped, "never counts for a release"
	case !signed:
		return recordings.Skipped, "not signed off"
	case signoff.Accepted:
		return recordings.Pass, signoff.String()
	}
	return recordings.Fail, signoff.String()
}

func (s *Screen) drawCells(c *pane.Canvas, area pane.Rect) {
	cells := s.graded.Value.cells
	signed := len(slices.DeleteFunc(slices.Clone(cells), s.unsigned))
	box := pane.Box{Title: "Signed off", Note: c.Mutedf("%d of %d", signed, len(cells)), Focused: s.onCells}
	box.Focus = func() { s.onCells = true }
	s.cells.DrawRows(c, c.Box(area, box), len(cells), s.onCells, func(i int) string {
		status, _ := s.opinion(cells[i])
		trial := wording.If(s.recording.Plan.Trials > 1, fmt.Sprintf(" #%d", cells[i].Trial))
		return c.Mark(status) + " " + pane.Safe(cells[i].Scenario+" "+score.ColumnOf(cells[i]).Label()+trial)
	})
}

func (s *Screen) drawPage(c *pane.Canvas, area pane.Rect) {
	work := s.work.Value
	sheet := c.Sheet(area.Inset(1, 1))
	sheet.Warn(work.cell.Warnings...)
	content := document.Reply(work.reply)
	if s.pages.Index < len(work.changes) {
		change := work.changes[s.pages.Index]
		content = document.File(change.Before, change.After)
	} else if work.video != "" {
		sheet.Field("Video", pane.Safe(work.cell.Video().Name+": "+work.video))
	}
	if len(sheet.Lines) > 0 {
		area = s.notes.DrawAbove(c, area, pane.Box{Title: "Notes"}, sheet.Lines)
	}
	content.Key = fmt.Sprint(s.work.Version, "/", s.pages.Index)
	s.doc.Show(content)
	s.doc.Draw(c, area, pane.Box{Focused: !s.onCells, Focus: func() { s.onCells = false }})
}
