package report

import (
	"fmt"
	"io"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
)

// Comparison writes what changed between two runs, as Text or Markdown.
func Comparison(w io.Writer, c score.Comparison, format Format) error {
	o := outline{Title: "Comparison", Facts: []string{c.Before + " → " + c.After}, Notes: c.Notes}
	changed := table{Header: []string{"Scenario", "Runtime", "Criterion", "Before", "After", "Verdict"}}
	counts := map[score.Trend]int{}
	for _, shift := range c.Shifts {
		if counts[shift.Trend]++; shift.Trend != score.Same {
			changed.Rows = append(changed.Rows, shiftRow(shift))
		}
	}
	if len(changed.Rows) > 0 {
		o.Tables = []table{changed}
	}
	if len(c.Unjudged) > 0 {
		o.Findings = []entry{{Status: recordings.Error, Text: "Not graded in the second run", Below: bounded(c.Unjudged)}}
	}
	if counts[score.Inconclusive] > 0 {
		o.Notes = append(o.Notes, "Chance could explain an inconclusive change. More trials settle it; fewer than 3 a side never do.")
	}
	o.Verdict = verdictEntry(c.Verdict(), fmt.Sprintf("%d worse, %d better, %d inconclusive, %d the same",
		counts[score.Worse], counts[score.Better], counts[score.Inconclusive], counts[score.Same]))
	switch format {
	case Text:
		return o.text(w)
	case Markdown:
		return o.markdown(w)
	}
	return suggest.Unknown("format", string(format), []string{string(Text), string(Markdown), string(JSON)})
}

func shiftRow(shift score.Shift) []entry {
	runtime, criterion := shift.Runtime, shift.Check+" "+shift.Title
	if shift.Arm == recordings.WithoutSkill {
		runtime += " no skill"
	}
	if shift.Check == score.Overall {
		criterion = shift.Title
	} else if shift.Advisory {
		criterion += " (advisory)"
	}
	verdict := entry{Status: recordings.Skipped, Text: string(shift.Trend)}
	switch {
	case shift.Regression:
		verdict.Status = recordings.Fail
	case shift.Trend == score.Worse:
		verdict.Status = recordings.KnownGap
	case shift.Trend == score.Better:
		verdict.Status = recordings.Pass
	}
	return []entry{{Text: shift.Scenario}, {Text: runtime}, {Text: criterion}, {Text: shift.Before.String()}, {Text: shift.After.String()}, verdict}
}
