package comparison

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// headline is the answer, or why there is none.
func (s *Screen) headline(c *pane.Canvas) string {
	t, result := s.trying, s.result
	counts := map[score.Trend]int{}
	for _, shift := range listed(result.Shifts, false) {
		counts[shift.Trend]++
	}
	switch {
	case t != nil && t.unchanged:
		return c.Muted.Render("Nothing to try: the skill has no edits since its last commit")
	case t.isRunning():
		return c.Spinner() + " Trying; nothing is certain before the end"
	case t != nil && errors.Is(t.err, context.Canceled):
		return c.Warn.Render("! Cancelled before there was an answer")
	case t != nil && t.err != nil:
		return c.Bad.Render("! Stopped: " + pane.Safe(t.err.Error()))
	case result.Verdict() == verdict.Failed:
		return wording.Status(c.Theme, recordings.Fail, result.Headline())
	case result.Verdict() == verdict.Incomplete:
		return wording.Status(c.Theme, recordings.Awaiting, result.Headline())
	case t == nil && len(counts) > 0:
		// Nothing has followed up on these, so they are signs of change.
		const text = "No sure regression: %d worse, %d better, %d inconclusive"
		return c.Strong.Render(fmt.Sprintf(text, counts[score.Worse], counts[score.Better], counts[score.Inconclusive]))
	}
	return c.Strong.Render(result.Headline())
}

// isOutdated reports whether the skill was edited again after the try began.
func (s *Screen) isOutdated() bool {
	return s.trying != nil && s.session.Skill != nil && s.session.Skill.Hash != s.result.SkillAfter.Hash
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	t, result := s.trying, s.result
	if s.isOutdated() {
		sheet.Item(c.Warn.Render(wording.Stale+" "), "The skill has changed since this try began; e tries it as it is now.")
	}
	switch {
	case t != nil && t.unchanged:
		committed := hint.New("For an edit that is committed", "try --runtime %s --against GIT_REF", s.session.Choice.Runtime).WithSkill()
		sheet.Advice("Edit the skill, and press e. " + c.Hints.Show(committed))
		return
	case t != nil && t.err != nil:
		sheet.Error(t.err)
		sheet.Advice("Finished cells are kept; e tries again.")
	case !t.isRunning():
		for _, line := range result.Unjudged {
			sheet.Mark(recordings.Awaiting, "not judged: "+line)
		}
		for _, note := range result.Notes {
			sheet.Item(c.Muted.Render("· "), pane.Safe(note))
		}
	}
	if t == nil {
		sheet.Item(c.Muted.Render("· "), c.Muted.Render(pane.Safe("runs "+result.Before+" and "+result.After)))
	} else {
		s.describeTrials(c, sheet)
	}
	if len(result.Costs) > 0 {
		sheet.Heading("What a cell takes")
	}
	for _, cost := range result.Costs {
		info, _ := result.Later.Run.Suite.Scenario(cost.Scenario)
		name := info.Label() + wording.If(s.hasColumns(), " on "+s.column(cost.Runtime, cost.Arm))
		sheet.Say(c.Muted.Render(pane.Safe(name)+": ") + cost.String())
	}
}

// describeTrials has a line for each scenario of a try, and below it what the edit's newest cell failed.
func (s *Screen) describeTrials(c *pane.Canvas, sheet *pane.Sheet) {
	sheet.Heading("Trials, before → after")
	run, width := s.result.Later.Run, 0
	for _, id := range run.Plan.Scenarios {
		info, _ := run.Suite.Scenario(id)
		width = max(width, min(pane.Width(info.Label()), 18))
	}
	for _, id := range run.Plan.Scenarios {
		info, _ := run.Suite.Scenario(id)
		earlier, later := cellsOf(s.result.Earlier, id), cellsOf(s.result.Later, id)
		sheet.Item(pane.Fit(pane.Safe(info.Label()), width)+" ", marks(c, earlier)+c.Muted.Render(" → ")+marks(c, later))
		sheet.Item("  ", s.liveStatus(c, id))
		newest := pane.At(later, len(later)-1)
		sheet.Item("  ", pane.Safe(newest.Detail))
		for _, check := range newest.Checks {
			if check.Blocks() {
				prefix, text := wording.Check(c.Theme, check)
				sheet.Item("  "+prefix, text)
			}
		}
	}
}

// cellsOf reads no file, since the sides of a try are in memory.
func cellsOf(side compare.Side, scenario string) (cells []recordings.Cell) {
	for entry := range side.Cells {
		if entry.Cell.Scenario == scenario {
			cells = append(cells, entry.Cell)
		}
	}
	return cells
}

func marks(c *pane.Canvas, cells []recordings.Cell) string {
	const most = 9
	var marks strings.Builder
	for _, cell := range cells[:min(len(cells), most)] {
		marks.WriteString(wording.Mark(c.Theme, cell))
	}
	switch {
	case len(cells) == 0:
		return c.Muted.Render(wording.Queued)
	case len(cells) > most:
		return marks.String() + c.Mutedf(" +%d", len(cells)-most)
	}
	return marks.String()
}

// cost is the change in tokens and time: of the chosen criterion's scenario or, on the summary, of one cell of each.
func (s *Screen) cost() string {
	shift := s.shift()
	costs := slices.DeleteFunc(slices.Clone(s.result.Costs), func(cost score.CostShift) bool {
		return !s.onSummary() && !inSameColumn(shift, score.Shift{Scenario: cost.Scenario, Runtime: cost.Runtime, Arm: cost.Arm})
	})
	var sum score.CostShift
	var tokensBefore, tokensAfter int64
	for _, cost := range costs {
		sum.Before.DurationMS += cost.Before.DurationMS
		sum.After.DurationMS += cost.After.DurationMS
		if cost.Before.Tokens != nil && cost.After.Tokens != nil {
			tokensBefore += *cost.Before.Tokens
			tokensAfter += *cost.After.Tokens
			sum.Before.Tokens, sum.After.Tokens = &tokensBefore, &tokensAfter
		}
	}
	return wording.If(len(costs) > 0, sum.String())
}

// effort is "6 cells run, 3 reused" for a try.
func (s *Screen) effort() string {
	if s.trying == nil || s.trying.unchanged {
		return ""
	}
	return fmt.Sprintf("%s run, %d reused", figure.Count(s.result.CellsRun, "cell"), s.result.CellsReused)
}
