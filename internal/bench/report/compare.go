package report

import (
	"fmt"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Comparison says what changed between two runs.
func Comparison(c score.Comparison) Outline {
	o := Outline{
		Title: "Comparison", Facts: []string{c.Before + " → " + c.After}, Notes: c.Notes,
		command: "compare " + c.Before + " " + c.After,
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
	if len(c.Unjudged) > 0 {
		o.Findings = []entry{{Status: recordings.Error, Text: "Not graded in the second run", Below: bounded(c.Unjudged)}}
	}
	if counts[score.Inconclusive] > 0 {
		o.Notes = append(o.Notes, "Chance could explain an inconclusive change. More trials settle it; it needs at least 3 in each run.")
	}
	o.Verdict = verdictEntry(c.Verdict(), fmt.Sprintf("%d worse, %d better, %d inconclusive, %d the same",
		counts[score.Worse], counts[score.Better], counts[score.Inconclusive], counts[score.Same]))
	return o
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
