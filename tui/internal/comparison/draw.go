package comparison

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// sideBySide is the least width at which the two documents stand beside each other, and not one above the other.
const sideBySide = 100

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	if s.trying == nil && s.read.Want(s.session.Tasks(), s.session.Generation(), s.readRuns) {
		s.show(s.read.Value)
	}
	switch {
	case s.result == nil && s.trying != nil:
		c.Placeholder(area, "Try", s.trying.err, "Press e to try again.")
		return
	case s.result == nil:
		c.Placeholder(area, s.runs[before]+" → "+s.runs[after], s.read.Err, "Press esc, and choose two runs of the same runtime.")
		return
	}
	s.refreshExample()
	if !slices.Contains(s.panes(), s.focus) {
		s.focus, s.zoomed = onList, false
	}
	if s.zoomed {
		s.drawPane(c, area, s.focus, 3)
		return
	}
	list, rest := area.Top(min(len(s.shifts)+1, max(3, area.H/5)) + 2)
	s.drawList(c, list)
	if s.hasDiff() {
		var diff pane.Rect
		diff, rest = rest.Left(max(rest.W/3, min(rest.W*2/5, 52)))
		s.drawDiff(c, diff)
	}
	if s.onSummary() {
		s.drawPane(c, rest, onAfter, 0)
		return
	}
	earlier, later := rest.Top(rest.H / 2)
	if rest.W >= sideBySide || !s.hasDiff() {
		earlier, later = rest.Left(rest.W / 2)
	}
	captionRows := pane.Clamp(earlier.H/5, 2, 3)
	s.drawPane(c, earlier, onBefore, captionRows)
	s.drawPane(c, later, onAfter, captionRows)
}

func (s *Screen) drawPane(c *pane.Canvas, area pane.Rect, f focus, captionRows int) {
	switch {
	case f == onDiff:
		s.drawDiff(c, area)
	case s.onSummary():
		box := pane.Box{Title: "Summary", Note: s.effort(), Focused: s.focus == f, Focus: func() { s.focus = f }}
		s.summary.DrawSheet(c, area, box, s.describe)
	case f == onBefore:
		s.drawWitness(c, area, before, captionRows)
	default:
		s.drawWitness(c, area, after, captionRows)
	}
}

func (s *Screen) drawList(c *pane.Canvas, area pane.Rect) {
	box := pane.Box{Title: s.title(), Foot: s.cost(), Focused: s.focus == onList, Focus: func() { s.focus = onList }}
	box.Note = wording.If(s.isOutdated(), c.Warn.Render(wording.Stale+" stale"))
	s.list.DrawRows(c, c.Box(area, box), len(s.shifts)+1, box.Focused, func(i int) string {
		if i == 0 {
			return s.headline(c)
		}
		return s.shiftLine(c, s.shifts[i-1])
	})
}

func (s *Screen) title() string {
	kind, result := "Try: ", s.result
	if s.trying == nil {
		kind = "Comparison: "
	}
	if result.SkillBefore == nil || result.SkillAfter == nil {
		return kind + result.Before + " → " + result.After
	}
	return kind + result.SkillBefore.String() + " → " + result.SkillAfter.String()
}

func (s *Screen) shiftLine(c *pane.Canvas, shift score.Shift) string {
	trend := map[score.Trend]string{
		score.Worse: c.Bad.Render("▼ worse"), score.Better: c.Good.Render("▲ better"),
		score.Inconclusive: c.Warn.Render("? inconclusive"), score.Same: c.Muted.Render("= no change"),
	}[shift.Trend]
	id := shift.Check
	if id == score.Overall {
		id = shift.Scenario
	}
	column := wording.If(s.hasColumns(), pane.Safe(s.column(shift.Runtime, shift.Arm))+"  ")
	title := c.Muted.Render(pane.Safe(id)) + " " + wording.If(shift.Advisory, c.Muted.Render("(advisory) ")) + pane.Safe(shift.Title)
	return pane.Fit(trend, 15) + pane.Fit(shift.Before.String()+" → "+shift.After.String(), 14) + column + title
}

// hasColumns reports whether a row needs its runtime and arm to be told from the others.
func (s *Screen) hasColumns() bool {
	plan := s.result.Later.Run.Plan
	return len(plan.Runtimes) > 1 || plan.WithoutSkill
}

func (s *Screen) column(name string, arm recordings.Arm) string {
	runtime, _ := s.result.Later.Run.Plan.Runtime(name)
	return score.Column{Runtime: name, Arm: arm, Source: runtime.Source}.Label()
}
