package spotcheck

import (
	"fmt"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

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
	status, area := area.Top(1)
	s.drawStatus(c, status.Inset(1, 0))
	side, page := area.Left(pane.Clamp(area.W*3/10, 28, 46))
	cells, pages := side.Top(min(len(s.graded.Value.cells)+2, side.H*3/5))
	s.drawCells(c, cells)
	if !s.loaded() {
		c.Box(pages, pane.Box{Title: "Files"})
		c.Placeholder(page, "", s.work.Err, "This cell's work cannot be read; ] goes to the next.")
		return
	}
	s.drawPages(c, pages)
	s.drawPage(c, page)
}

func (s *Screen) title(cell recordings.Cell) string {
	info, _ := s.recording.Suite.Scenario(cell.Scenario)
	title := info.Label() + " on " + score.ColumnOf(cell).Label()
	if s.recording.Plan.Trials > 1 {
		title += fmt.Sprintf(", trial %d", cell.Trial)
	}
	return title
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

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	cell := s.cell()
	status, text := s.opinion(cell)
	name := c.Dots(c.Title.Render(pane.Safe(s.title(cell))), c.Status(cell.Status).Render(pane.Safe(string(cell.Status))))
	c.Put(area, pane.Spread(name, wording.Status(c.Theme, status, text), area.W))
}

func (s *Screen) drawCells(c *pane.Canvas, area pane.Rect) {
	cells := s.graded.Value.cells
	signed := 0
	for _, cell := range cells {
		if status, _ := s.opinion(cell); status != recordings.Skipped {
			signed++
		}
	}
	box := pane.Box{Title: "Signed off", Note: c.Mutedf("%d of %d", signed, len(cells)), Focused: s.onCells}
	box.Focus = func() { s.onCells = true }
	s.cells.DrawRows(c, c.Box(area, box), len(cells), s.onCells, func(i int) string {
		status, _ := s.opinion(cells[i])
		line := cells[i].Scenario + " " + score.ColumnOf(cells[i]).Label()
		if s.recording.Plan.Trials > 1 {
			line += fmt.Sprintf(" #%d", cells[i].Trial)
		}
		return c.Mark(status) + " " + pane.Safe(line)
	})
}

func (s *Screen) drawPages(c *pane.Canvas, area pane.Rect) {
	changes := s.work.Value.changes
	box := pane.Box{Title: "Files", Note: c.Mutedf("%d of %d", min(s.pages.Index, len(changes))+1, len(changes)+1)}
	s.pages.DrawRows(c, c.Box(area, box), len(changes)+1, false, func(i int) string {
		if i == len(changes) {
			return wording.Message(c.Theme, "Reply")
		}
		return wording.File(c.Theme, changes[i])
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
