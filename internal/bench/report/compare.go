package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// The most lines of a skill's diff, and the most examples, in a report; JSON holds them all.
const (
	maxDiffLines = 80
	maxExamples  = 5
)

// Comparison says what changed between two runs, beside what changed in the skill.
func Comparison(c compare.Result) Outline {
	o := Outline{
		Title: "Comparison", Facts: []string{c.Before + " → " + c.After, skillsOf(c)}, Notes: c.Notes,
		command: hint.New("", "compare %s %s", c.Before, c.After),
	}
	rows := grid{textRow("Scenario", "Runtime", "Criterion", "Before", "After", "Verdict")}
	counts := map[score.Trend]int{}
	for _, shift := range c.Shifts {
		counts[shift.Trend]++
		if shift.Trend != score.Same {
			rows = append(rows, shiftRow(shift))
		}
	}
	if len(rows) > 1 {
		o.Tables = []grid{rows}
	}
	o.Findings = causes(c)
	if len(c.Unjudged) > 0 {
		o.Findings = append(o.Findings, entry{Status: recordings.Error, Text: "Not graded in the second run", Below: bounded(c.Unjudged)})
	}
	if counts[score.Inconclusive] > 0 {
		o.Notes = append(o.Notes, "Chance could explain an inconclusive change. More trials settle it; it needs at least 3 in each run.")
	}
	o.Verdict = verdictEntry(c.Verdict(), fmt.Sprintf("%d worse, %d better, %d inconclusive, %d with no sign of change",
		counts[score.Worse], counts[score.Better], counts[score.Inconclusive], counts[score.Same]))
	return o
}

// Try is a Comparison that ends on whether the edit is worse.
func Try(result try.Result) Outline {
	o := Comparison(result.Result)
	o.Title, o.command = "Try", hint.New("", "try --runtime NAME")
	o.Facts = []string{skillsOf(result.Result), figure.Count(result.CellsRun, "cell") + " run", fmt.Sprintf("%d reused", result.CellsReused)}
	if result.After != "" {
		o.Facts = append(o.Facts, "run "+result.After)
	}
	o.Notes = result.Notes
	if result.NothingToTry() {
		runtime := result.Later.Run.Plan.RuntimeNames()[0]
		o.Hints = []hint.Hint{hint.New("For an edit that is committed", "try --runtime %s --against GIT_REF", runtime).WithSkill()}
	}
	if len(result.Unjudged) > 0 {
		o.Findings[len(o.Findings)-1].Text = "Not judged"
	}
	o.Verdict = entry{Status: recordings.Status(result.Verdict()), Text: result.Headline()}
	if result.Verdict() == verdict.Incomplete {
		o.Verdict.Status = recordings.Error
	}
	return o
}

func skillsOf(c compare.Result) string {
	if c.SkillBefore == nil || c.SkillAfter == nil {
		return ""
	}
	before, after := c.SkillBefore.String(), c.SkillAfter.String()
	if before == after && c.SkillBefore.Hash != c.SkillAfter.Hash {
		after += ", with files that differ though git shows no change"
	}
	return before + " → " + after
}

// causes gives the skill's diff, the evidence before and after, and the change in tokens and time.
func causes(c compare.Result) (findings []entry) {
	if c.SkillDiff != "" {
		lines := strings.Split(strings.TrimSuffix(c.SkillDiff, "\n"), "\n")
		diff := boundedTo(maxDiffLines, lines)
		for i, line := range diff {
			if strings.HasPrefix(line.Text, " ") {
				diff[i].Indent = " " // or a list item that did not change would look removed
			}
		}
		findings = append(findings, entry{Text: "What changed in the skill", Below: diff})
	}
	for _, example := range c.Examples[:min(len(c.Examples), maxExamples)] {
		shift := example.Shift
		finding := entry{Status: recordings.Fail}
		finding.Text = fmt.Sprintf("%s %s on %s: %s → %s", shift.Check, shift.Title, shift.Runtime, shift.Before, shift.After)
		if !shift.Regression {
			finding.Status = recordings.Skipped
		}
		finding.Below = []entry{witnessEntry("before", example.Passing), witnessEntry("after", example.Failing)}
		findings = append(findings, finding)
	}
	costs := entry{Text: "What a cell takes"}
	for _, cost := range c.Costs {
		column := score.Column{Runtime: cost.Runtime, Arm: cost.Arm, Source: agent.FromAgent}
		costs.add(fmt.Sprintf("%s on %s: %s", cost.Scenario, column.Label(), cost))
	}
	if len(costs.Below) > 0 {
		findings = append(findings, costs)
	}
	return findings
}

func witnessEntry(when string, witness compare.Witness) entry {
	e := checkEntry(witness.Check, true)
	e.Text = ""
	e.Hint = hint.New(when, "runs show %s %s --runtime %s --trial %s", witness.Run, witness.Scenario, witness.Runtime, strconv.Itoa(witness.Trial))
	return e
}

func shiftRow(shift score.Shift) []entry {
	runtime := shift.Runtime
	if shift.Arm == recordings.WithoutSkill {
		runtime += " no skill"
	}
	criterion := shift.Check + " " + shift.Title
	if shift.Check == score.Overall {
		criterion = shift.Title
	} else if shift.Advisory {
		criterion += " (advisory)"
	}
	trend := entry{Status: recordings.Skipped, Text: string(shift.Trend)}
	switch {
	case shift.Regression:
		trend.Status = recordings.Fail
	case shift.Trend == score.Worse:
		trend.Status = recordings.KnownGap
	case shift.Trend == score.Better:
		trend.Status = recordings.Pass
	}
	return append(textRow(shift.Scenario, runtime, criterion, shift.Before.String(), shift.After.String()), trend)
}
