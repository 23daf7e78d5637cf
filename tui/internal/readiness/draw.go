package readiness

import (
	"cmp"
	"strings"

	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

const sideBySide = 120

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.result.Want(s.session.Tasks(), s.session.Generation(), s.load)
	if !s.result.Ready || s.result.Err != nil {
		c.Placeholder(area, "Release check", s.result.Err, "Fix that. After a change to the configuration, start the workbench again.")
		return
	}
	r := s.result.Value
	verdict := recordings.Fail
	if r.Ready {
		verdict = recordings.Pass
	}
	status, area := area.Top(1)
	c.Put(status.Inset(1, 0), c.Dots(wording.Status(c.Theme, verdict, r.Verdict()), r.Summary()))
	details, list := area.SplitDetails(sideBySide)
	inside := c.Box(list, pane.Box{Title: "Release check", Focused: true, Note: c.Muted.Render(pane.Safe(s.recording.ID))})
	if len(r.rows) == 0 {
		c.Empty(inside, "Nothing blocks the release", "Every required cell passed, and was accepted.")
	}
	s.list.DrawRows(c, inside, len(r.rows), true, func(i int) string { return s.line(c, r.rows[i], i == s.list.Index) })
	group := s.row().group
	box := pane.Box{Title: cmp.Or(group.Title, "Required")}
	if len(group.Findings) > 0 {
		box.Note = c.Mutedf("%d", len(group.Findings))
	}
	s.details.DrawSheet(c, details, box, s.describe)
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

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	check, chosen := s.result.Value.Check, s.row()
	if chosen.Kind != "" {
		sheet.Item(c.Mark(chosen.Status())+" ", pane.Safe(check.Line(chosen.Finding)))
		sheet.Item(c.Mark(recordings.KnownGap)+" ", pane.Safe(chosen.Excuse()))
		sheet.Advice(s.advice(chosen))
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
		sheet.Note(pane.Safe(note))
	}
}

func (s *Screen) advice(r row) string {
	var parts []string
	if what, open := s.nextStep(); open != nil {
		parts = append(parts, "enter opens "+what)
	}
	if r.waivable() {
		parts = append(parts, "w waives it")
	}
	if len(parts) == 0 && r.group.Blocks && r.Runtime != "" {
		return "Run every required runtime in one sweep, or change the release section of the configuration."
	}
	return strings.Join(parts, "; ")
}
