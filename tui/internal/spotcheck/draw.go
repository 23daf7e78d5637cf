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
	if len(s.ledger.Value.cells) == 0 || s.ledger.Err != nil {
		switch inside := c.Box(area, pane.Box{Title: "Spot-check", Focused: true}); {
		case s.ledger.Err != nil:
			c.Empty(inside, s.ledger.Err.Error(), "Restore the file, and press ctrl+l.")
		case s.ledger.Ready:
			c.Empty(inside, "This run has no graded cell", "Resume it, or hand in its manual cells.")
		}
		return
	}
	status, area := area.Top(1)
	s.drawStatus(c, status.Inset(1, 0))
	side, page := area.Left(pane.Clamp(area.W*3/10, 28, 46))
	cells, pages := side.Top(min(len(s.ledger.Value.cells)+2, side.H*3/5))
	s.drawCells(c, cells)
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

// opinion is a cell's sign-off as a status with its words.
func (s *Screen) opinion(cell recordings.Cell) (recordings.Status, string) {
	switch signoff, signed := s.ledger.Value.decisions.SignoffOf(cell); {
	case !signed && !release.Real(cell):
		return recordings.Skipped, "never counts for a release"
	case !signed:
		return recordings.Skipped, "not signed off"
	case signoff.Accepted:
		return recordings.Pass, signoff.String()
	default:
		return recordings.Fail, signoff.String()
	}
}

func (s *Screen) drawStatus(c *pane.Canvas, area pane.Rect) {
	cell := s.cell()
	status, words := s.opinion(cell)
	name := c.Dots(c.Title.Render(pane.Safe(s.title(cell))), c.Status(cell.Status).Render(pane.Safe(string(cell.Status))))
	c.Put(area, pane.Spread(name, wording.Status(c.Theme, status, words), area.W))
}

func (s *Screen) drawCells(c *pane.Canvas, area pane.Rect) {
	cells, signed := s.ledger.Value.cells, 0
	for _, cell := range cells {
		if status, _ := s.opinion(cell); status != recordings.Skipped {
			signed++
		}
	}
	box := pane.Box{Title: "Signed off", Note: c.Muted.Render(fmt.Sprintf("%d of %d", signed, len(cells))), Focused: s.onCells, Focus: func() { s.onCells = true }}
	s.cells.Draw(c, c.Box(area, box), len(cells), s.onCells, func(i int) []string {
		status, _ := s.opinion(cells[i])
		line := cells[i].Scenario + " " + score.ColumnOf(cells[i]).Label()
		if s.recording.Plan.Trials > 1 {
			line += fmt.Sprintf(" #%d", cells[i].Trial)
		}
		return []string{c.Mark(status) + " " + pane.Safe(line)}
	})
}

func (s *Screen) drawPages(c *pane.Canvas, area pane.Rect) {
	changes, box := s.book.Value.changes, pane.Box{Title: "Files"}
	if !s.inView() {
		c.Box(area, box)
		return
	}
	box.Note = c.Muted.Render(fmt.Sprintf("%d of %d", min(s.pages.Index, len(changes))+1, len(changes)+1))
	s.pages.Draw(c, c.Box(area, box), len(changes)+1, false, func(i int) []string {
		if i == len(changes) {
			return []string{wording.Said(c.Theme, "Reply")}
		}
		return []string{wording.File(c.Theme, changes[i])}
	})
}

func (s *Screen) drawPage(c *pane.Canvas, area pane.Rect) {
	box := pane.Box{Focused: !s.onCells, Focus: func() { s.onCells = false }}
	if !s.inView() {
		if inside := c.Box(area, box); s.book.Err != nil {
			c.Empty(inside, s.book.Err.Error(), "This cell's work cannot be read; ] goes to the next.")
		}
		return
	}
	b := s.book.Value
	content := document.Reply(b.work.Reply)
	if s.pages.Index < len(b.changes) {
		change := b.changes[s.pages.Index]
		content = document.File(change.Before, change.After)
	} else if b.video != "" {
		var foot pane.Rect
		foot, area = area.Bottom(4)
		inside := c.Box(foot, pane.Box{Title: "Video: " + b.cell.Video().Name})
		c.Put(inside.Inset(1, 0), pane.Wrap(pane.Safe(b.video), inside.W-2)...)
	}
	if len(b.cell.Warnings) > 0 {
		sheet := c.Sheet(area.Inset(1, 1))
		sheet.Warn(b.cell.Warnings...)
		area = s.warnings.DrawAbove(c, area, pane.Box{Title: "Warnings"}, sheet.Lines)
	}
	content.Key, content.Version = fmt.Sprint(s.version, "/", s.pages.Index), s.version
	s.doc.Show(content)
	s.doc.Draw(c, area, box)
}
