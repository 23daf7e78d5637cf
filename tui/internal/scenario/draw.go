package scenario

import (
	"fmt"
	"path"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// The widths from which the panes stand in three columns, and in two.
const threeColumns, twoColumns = 120, 72

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	status, area := area.Top(1)
	s.drawStatus(c, status.Inset(1, 0))
	files, doc, checks := s.layOut(area)
	s.drawFiles(c, files)
	s.doc.Show(s.content())
	s.doc.Draw(c, doc, s.box(onDocument, ""))
	s.drawChecks(c, checks)
}

func (s *Screen) layOut(area pane.Rect) (files, doc, checks pane.Rect) {
	var side pane.Rect
	switch {
	case len(s.subject.items) == 0:
		// The preflight has no workspace.
		s.focus = onChecks
		return files, doc, area
	case s.zoomed:
		return files, area, checks
	case area.W >= threeColumns:
		files, area = area.Left(min(area.W/5, 40))
		checks, doc = area.Right(min(area.W*3/8, 60))
		return files, doc, checks
	case area.W >= twoColumns:
		side, doc = area.Right(area.W * 17 / 40)
	default:
		doc, side = area.Top(area.H * 2 / 5)
	}
	height := side.H / 4
	if s.focus == onFiles {
		height = side.H * 2 / 5
	}
	files, checks = side.Top(pane.Clamp(len(s.subject.items)+2, 3, height))
	return files, doc, checks
}

func (s *Screen) box(of focus, title string) pane.Box {
	return pane.Box{Title: title, Focused: s.focus == of, Focus: func() { s.focus = of }}
}

func (s *Screen) drawFiles(c *pane.Canvas, area pane.Rect) {
	items, box := s.subject.items, s.box(onFiles, "Files")
	changed := 0
	for changed < len(items) && items[changed].Op != "" {
		changed++
	}
	if changed > 0 {
		box.Note = c.Muted.Render(fmt.Sprintf("%d changed", changed))
	}
	if s.showing.Path != "" && path.Dir(s.showing.Path) != "." {
		box.Foot = c.Muted.Render(pane.ClipStart(pane.Safe(path.Dir(s.showing.Path))+"/", area.W-8))
	}
	inside := c.Box(area, box)
	s.files.Draw(c, inside, len(items), s.focus == onFiles, func(i int) []string {
		if items[i].kind != file {
			return []string{wording.Said(c.Theme, string(items[i].kind))}
		}
		return []string{wording.File(c.Theme, items[i].Change)}
	})
}

func (s *Screen) drawChecks(c *pane.Canvas, area pane.Rect) {
	cell, box := s.subject.cell, s.box(onChecks, "Checks")
	box.Note = wording.Score(cell.Checks)
	if n := len(s.check().Evidence); n > 1 && s.evidence >= 0 {
		box.Foot = c.Muted.Render(fmt.Sprintf("evidence %d of %d", s.evidence+1, n))
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	s.describe(c, sheet)
	if len(cell.Checks) == 0 {
		s.describeCriteria(c, sheet)
		s.notes.Draw(c, inside, sheet.Lines)
		return
	}
	if len(sheet.Lines) > 0 {
		var notes pane.Rect
		notes, inside = inside.Top(min(len(sheet.Lines)+1, inside.H/2))
		s.notes.Draw(c, notes, sheet.Lines)
	}
	s.checks.Draw(c, inside, len(cell.Checks), s.focus == onChecks, func(i int) []string { return s.checkLines(c, i, inside) })
}

// describe says what the checks themselves do not.
func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	switch subject := s.subject; {
	case subject.copied:
		sheet.Item(c.Warn.Render("✎ "), c.Warn.Render("These are the checks on your copy. The recording is unchanged: u shows it."))
		sheet.Warn(subject.cell.Warnings...)
	case subject.problem != nil:
		sheet.Item(c.Bad.Render("! "), c.Bad.Render(pane.Safe(subject.problem.Error())))
		sheet.Item(c.Accent.Render("→ "), "The work cannot be read. Press r to run the scenario again.")
	case s.recording == nil:
		sheet.Item(c.Accent.Render("→ "), "Press r to run this scenario.")
	default:
		wording.Trouble(c.Theme, sheet, subject.cell)
	}
}

// describeCriteria lists what will be checked, where nothing was.
func (s *Screen) describeCriteria(c *pane.Canvas, sheet *pane.Sheet) {
	if s.scenario == nil {
		return
	}
	sheet.Gap()
	for _, check := range s.scenario.Checks {
		sheet.Item(wording.Check(c.Theme, verify.Result{ID: check.ID, Title: check.Title, Advisory: check.Advisory}))
	}
}
