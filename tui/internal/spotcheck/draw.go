package spotcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	if len(s.listed) == 0 || s.all.Err != nil {
		s.drawEmpty(c, area)
		return
	}
	r := s.reading()
	status, text := opinion(r)
	name := c.Dots(c.Title.Render(pane.Safe(title(r))), c.Status(r.Cell.Status).Render(pane.Safe(string(r.Cell.Status))))
	area = c.StatusLine(area, name, wording.Status(c.Theme, status, text))
	side, page := area.Left(pane.Clamp(area.W*3/10, 28, 46))
	cells, pages := side.Top(min(len(s.listed)+2, side.H*3/5))
	s.drawCells(c, cells)
	if !s.loaded() {
		c.Box(pages, pane.Box{Title: "Files"})
		c.Placeholder(page, "", s.work.Err, "This cell's work cannot be read; ] goes to the next.")
		return
	}
	changes := s.work.Value.changes
	box := pane.Box{Title: "Files", Note: c.Mutedf("%d of %d", min(s.pages.Index, len(changes))+1, len(changes)+1)}
	box.Foot = c.Muted.Render(pane.Safe(r.Recording.ID))
	s.pages.DrawRows(c, c.Box(pages, box), len(changes)+1, false, func(i int) string {
		if i == len(changes) {
			return wording.Message(c.Theme, "Reply")
		}
		return wording.File(c.Theme, changes[i])
	})
	s.drawPage(c, s.drawPrompt(c, page))
}

func (s *Screen) drawEmpty(c *pane.Canvas, area pane.Rect) {
	inside := c.Placeholder(area, "Spot-check", s.all.Err, "Fix that, and press ctrl+l.")
	switch {
	case !s.all.Ready || s.all.Err != nil:
	case len(s.all.Value) == 0:
		c.Empty(inside, "There is no graded cell to read", "Run what is missing, or hand in the manual cells.")
	default:
		c.Empty(inside, "A release asks you to read none of these cells", "Press e to list them all the same.")
	}
}

func title(r release.Reading) string {
	info, _ := r.Recording.Suite.Scenario(r.Cell.Scenario)
	trial := wording.If(r.Recording.Plan.Trials > 1, fmt.Sprintf("trial %d", r.Cell.Trial))
	return wording.List(info.Label()+" on "+score.ColumnOf(r.Cell).Label(), trial)
}

// opinion is a cell's sign-off, as a status and a text.
func opinion(r release.Reading) (recordings.Status, string) {
	switch {
	case r.Signoff != nil && r.Signoff.Accepted:
		return recordings.Pass, r.Signoff.String()
	case r.Signoff != nil:
		return recordings.Fail, r.Signoff.String()
	case !release.Real(r.Cell):
		return recordings.Skipped, "never counts for a release"
	case !r.Required:
		return recordings.Skipped, "need not be read"
	}
	return recordings.Awaiting, "not signed off"
}

func (s *Screen) drawCells(c *pane.Canvas, area pane.Rect) {
	signed := len(slices.DeleteFunc(slices.Clone(s.listed), isUnsigned))
	box := pane.Box{Title: "Signed off", Note: c.Mutedf("%d of %d", signed, len(s.listed)), Focused: s.onCells}
	box.Foot = wording.If(s.listsAll, c.Muted.Render("every cell"))
	box.Focus = func() { s.onCells = true }
	s.cells.DrawRows(c, c.Box(area, box), len(s.listed), s.onCells, func(i int) string {
		r := s.listed[i]
		status, _ := opinion(r)
		trial := wording.If(r.Recording.Plan.Trials > 1, fmt.Sprintf(" #%d", r.Cell.Trial))
		return c.Mark(status) + " " + pane.Safe(r.Cell.Scenario+" "+score.ColumnOf(r.Cell).Label()+trial)
	})
}

// drawPrompt shows what was asked, below any warnings, and returns the rest of the area.
func (s *Screen) drawPrompt(c *pane.Canvas, area pane.Rect) pane.Rect {
	const longest = 16 << 10
	r := s.reading()
	sheet := c.Sheet(area.Inset(1, 1))
	sheet.Warn(r.Cell.Warnings...)
	// The cell's own warning is about those that came before it in its run.
	isWarned := slices.ContainsFunc(r.Cell.Warnings, func(warning string) bool { return strings.HasPrefix(warning, handin.SharedVideo) })
	if others := sharingVideo(r, s.all.Value); len(others) > 0 && !isWarned {
		sheet.Warn(handin.SharedVideo + strings.Join(others, "; "))
	}
	sheet.Say(printable.Text(printable.Limit(strings.TrimSpace(s.work.Value.prompt), longest)))
	box := pane.Box{Title: "Prompt"}
	if video := r.Cell.Video(); video != nil {
		box.Note = c.Key.Render("o") + " " + c.Muted.Render(pane.Clip(pane.Safe(video.Name), area.W/2))
	}
	return s.prompt.DrawAbove(c, area, box, sheet.Lines)
}

func (s *Screen) drawPage(c *pane.Canvas, area pane.Rect) {
	work := s.work.Value
	content := document.Reply(work.reply)
	if s.pages.Index < len(work.changes) {
		change := work.changes[s.pages.Index]
		content = document.File(change.Before, change.After)
	}
	content.Key = fmt.Sprint(s.work.Version, "/", s.pages.Index)
	s.doc.Show(content)
	s.doc.Draw(c, area, pane.Box{Focused: !s.onCells, Focus: func() { s.onCells = false }})
}
