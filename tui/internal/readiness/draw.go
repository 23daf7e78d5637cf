package readiness

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

const sideBySide = 120

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	r, box := s.result.Value, pane.Box{Title: "Release check", Focused: true, Note: c.Muted.Render(pane.Safe(s.recording.ID))}
	if !s.result.Ready || s.result.Err != nil {
		if inside := c.Box(area, box); s.result.Err != nil {
			c.Empty(inside, s.result.Err.Error(), "Mend that. After a change to the configuration, start the workbench again.")
		}
		return
	}
	status, area := area.Top(1)
	verdict := recordings.Fail
	if r.Ready {
		verdict = recordings.Pass
	}
	c.Put(status.Inset(1, 0), c.Dots(wording.Status(c.Theme, verdict, r.Verdict()), r.Summary()))
	details, list := area.Bottom(area.H * 2 / 5)
	if area.W >= sideBySide {
		details, list = area.Right(area.W * 2 / 5)
	}
	inside := c.Box(list, box)
	if len(r.rows) == 0 {
		c.Empty(inside, "Nothing stands in the way", "Every required cell passed, and was accepted.")
	}
	s.list.Draw(c, inside, len(r.rows), true, func(i int) []string { return []string{s.line(c, r.rows[i], i == s.list.Index)} })
	s.drawDetails(c, details)
}

// line names a row's group where the group begins, and under the cursor.
func (s *Screen) line(c *pane.Canvas, r row, chosen bool) string {
	const wordWidth = 13
	word := c.Faint.Render(r.Word())
	if r.first || chosen {
		word = c.Status(r.Status()).Render(r.Word())
	}
	return c.Mark(r.Status()) + " " + pane.Fit(word, wordWidth) + pane.Safe(s.result.Value.Line(r.Finding))
}

func (s *Screen) drawDetails(c *pane.Canvas, area pane.Rect) {
	check, chosen := s.result.Value.Check, s.row()
	box := pane.Box{Title: cmp.Or(chosen.group.Title, "Required")}
	if n := len(chosen.group.Findings); n > 0 {
		box.Note = c.Muted.Render(fmt.Sprint(n))
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	if chosen.Kind != "" {
		sheet.Item(c.Mark(chosen.Status())+" ", pane.Safe(check.Line(chosen.Finding)))
		sheet.Item(c.Mark(recordings.KnownGap)+" ", pane.Safe(chosen.Excuse()))
		sheet.Item(c.Accent.Render("→ "), s.advice(chosen))
		for _, detail := range chosen.Details {
			sheet.Item(c.Muted.Render("  · "), pane.Safe(detail))
		}
	}
	sheet.Gap()
	sheet.Field("Runtimes", pane.Safe(strings.Join(check.Runtimes, ", ")))
	sheet.Field("Scenarios", pane.Safe(strings.Join(check.Scenarios, ", ")))
	if check.Run.Skill != nil {
		sheet.Field("Skill", pane.Safe(check.Run.Skill.String()))
	}
	for _, note := range check.Notes {
		sheet.Say(c.Muted.Render(pane.Safe(note)))
	}
	s.details.Draw(c, inside, sheet.Lines)
}

func (s *Screen) advice(r row) string {
	var parts []string
	if what, open := s.mend(); open != nil {
		parts = append(parts, "enter opens "+what)
	}
	if r.group.Blocks && r.Waivable() {
		parts = append(parts, "w waives it")
	}
	if len(parts) == 0 && r.group.Blocks && r.Runtime != "" {
		return "Run every required runtime in one sweep, or change the release section of the configuration."
	}
	return strings.Join(parts, "; ")
}
