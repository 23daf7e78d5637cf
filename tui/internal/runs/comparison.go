package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Comparison shows what got worse or better from one run to a later one.
type Comparison struct {
	session       *session.Session
	before, after string
	result        task.Query[int, compared]
	list          pane.List
	notes         pane.Text
	// all also lists the criteria that stayed the same.
	all bool
}

type compared struct {
	score.Comparison
	after summary
	// changed are the shifts other than Same.
	changed []score.Shift
}

// NewComparison takes the ids of two runs.
func NewComparison(sess *session.Session, before, after string) *Comparison {
	s := &Comparison{session: sess, before: before, after: after}
	s.list.OnOpen = s.open
	return s
}

func (s *Comparison) load(context.Context) (c compared, err error) {
	before := summarise(s.session.Bench.Store, s.before)
	c.after = summarise(s.session.Bench.Store, s.after)
	if err = cmp.Or(before.err, c.after.err); err == nil {
		c.Comparison, err = score.Compare(before.card, c.after.card)
	}
	for _, trend := range []score.Trend{score.Worse, score.Better, score.Inconclusive} {
		c.changed = append(c.changed, slices.DeleteFunc(slices.Clone(c.Shifts), func(s score.Shift) bool { return s.Trend != trend })...)
	}
	return c, err
}

func (s *Comparison) shifts() []score.Shift {
	if s.all {
		return s.result.Value.Shifts
	}
	return s.result.Value.changed
}

// Keys implements screen.Screen.
func (s *Comparison) Keys() []keys.Group {
	none := keys.Unless(len(s.shifts()) > 0, "nothing is listed")
	toggle := func() { s.all, s.list.Index = !s.all, 0 }
	return []keys.Group{{Title: "Comparison", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the scenario in the later run", Footer: "open", Why: none, Do: s.open},
		{Keys: "a", Help: "List all criteria, or only those that changed", Footer: "all or changed", Do: toggle},
	}}, keys.Move(&s.list, keys.Details(&s.notes))}
}

func (s *Comparison) open() {
	shift, after := s.shifts()[s.list.Index], s.result.Value.after
	for _, rate := range after.card.Rates {
		if rate.Scenario == shift.Scenario && rate.Runtime == shift.Runtime && rate.Arm == shift.Arm {
			s.session.Push(scenario.Recorded(s.session, after.recording, rate.Worst.Key))
			return
		}
	}
}

// Draw implements screen.Screen.
func (s *Comparison) Draw(c *pane.Canvas, area pane.Rect) {
	s.result.Want(s.session.Tasks(), s.session.Generation(), s.load)
	title := s.before + " → " + s.after
	if !s.result.Ready || s.result.Err != nil {
		c.Placeholder(area, title, s.result.Err, "Press esc, and choose two runs of the same runtime.")
		return
	}
	result := s.result.Value
	sheet := c.Sheet(area.Inset(1, 1))
	sheet.Say(headline(c, result))
	for _, line := range result.Unjudged {
		sheet.Mark(recordings.Awaiting, "not graded in the later run: "+line)
	}
	for _, note := range result.Notes {
		sheet.Item(c.Muted.Render("· "), c.Muted.Render(pane.Safe(note)))
	}
	rest := s.notes.DrawAbove(c, area, pane.Box{Title: title}, sheet.Lines)
	inside := c.Box(rest, pane.Box{Title: "Criteria", Note: c.Muted.Render("passes before → after"), Focused: true})
	shifts := s.shifts()
	if len(shifts) == 0 {
		c.Empty(inside, "Nothing changed", "Press a to list every criterion.")
	}
	plan := result.after.card.Run.Plan
	s.list.DrawRows(c, inside, len(shifts), true, func(i int) string { return shiftLine(c, shifts[i], plan, inside.W-2) })
}

func headline(c *pane.Canvas, result compared) string {
	counts := map[score.Trend]int{}
	for _, shift := range result.Shifts {
		counts[shift.Trend]++
	}
	summary := wording.Verdict(c.Theme, verdict.Incomplete)
	switch result.Verdict() {
	case verdict.Failed:
		summary = wording.Status(c.Theme, recordings.Fail, "a regression")
	case verdict.Passed:
		summary = wording.Status(c.Theme, recordings.Pass, "no regression")
	}
	return c.Dots(summary, fmt.Sprintf("%d worse, %d better, %d inconclusive, %d the same",
		counts[score.Worse], counts[score.Better], counts[score.Inconclusive], counts[score.Same]))
}

func shiftLine(c *pane.Canvas, shift score.Shift, plan recordings.Plan, width int) string {
	trend := map[score.Trend]string{
		score.Worse: c.Bad.Render("▼ worse"), score.Better: c.Good.Render("▲ better"),
		score.Inconclusive: c.Warn.Render("? inconclusive"), score.Same: c.Muted.Render("= same"),
	}[shift.Trend]
	runtime, _ := plan.Runtime(shift.Runtime)
	column := pane.Safe(score.Column{Runtime: shift.Runtime, Arm: shift.Arm, Source: runtime.Source}.Label())
	id := shift.Check
	if id == score.Overall {
		id = shift.Scenario
	}
	title := c.Muted.Render(pane.Safe(id)) + " " + pane.Safe(shift.Title) + wording.If(shift.Advisory, c.Muted.Render(" (advisory)"))
	return pane.Fit(trend, 15) + pane.Fit(shift.Before.String()+" → "+shift.After.String(), 14) +
		pane.Fit(column, min(32, max(width/5, pane.Width(column)))) + "  " + title
}
