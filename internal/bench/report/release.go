package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// Release says whether a run is ready for release, and why not.
func Release(check release.Check) Outline {
	groups := check.Groups()
	rows := grid{append(textRow("Scenario"), textRow(check.Runtimes...)...)}
	for _, scenario := range check.Scenarios {
		row := textRow(scenarioLabel(check.Run, scenario))
		for _, runtime := range check.Runtimes {
			row = append(row, worstFinding(groups, scenario, runtime))
		}
		rows = append(rows, row)
	}
	o := Outline{
		Title: "Release check of run " + check.Run.ID, Facts: runFacts(check.Run), Tables: []grid{rows}, Notes: check.Notes,
		Verdict: entry{Status: recordings.Pass, Text: check.Verdict() + ": " + check.Summary()},
		command: "release " + check.Run.ID,
	}
	for _, group := range groups {
		o.Findings = append(o.Findings, groupEntry(check, group))
	}
	if !check.Ready {
		o.Verdict.Status = recordings.Fail
	}
	return o
}

func worstFinding(groups []release.Group, scenario, runtime string) entry {
	for _, group := range groups {
		for _, finding := range group.Findings {
			if finding.Scenario == scenario && finding.Runtime == runtime {
				return entry{Status: finding.Status(), Text: finding.Word()}
			}
		}
	}
	return entry{Status: recordings.Pass, Text: "accepted"}
}

// groupEntry puts on one line the scenarios of a runtime that lack the same thing.
func groupEntry(check release.Check, group release.Group) entry {
	e := entry{Status: group.Findings[0].Status(), Text: fmt.Sprintf("%s (%d)", group.Title, len(group.Findings))}
	for rest := slices.Clone(group.Findings); len(rest) > 0; {
		first := rest[0]
		ids := []string{first.Scenario}
		rest = slices.DeleteFunc(rest[1:], func(f release.Finding) bool {
			mergeable := group.Blocks && f.Details == nil && check.Run.Plan.Trials*f.Trial <= 1
			same := f.Runtime != "" && f.Runtime == first.Runtime && f.Text == first.Text
			if mergeable && same {
				ids = append(ids, f.Scenario)
			}
			return mergeable && same
		})
		line := entry{Text: check.Line(first), Below: bounded(first.Details)}
		if len(ids) > 1 {
			line.Text = fmt.Sprintf("%s on %s (%s): %s", figure.Count(len(ids), "scenario"),
				first.Runtime, strings.Join(ids, ", "), first.Text)
		}
		if excuse := first.Excuse(); excuse != "" {
			line.add(excuse)
		}
		e.Below = append(e.Below, line)
	}
	if group.Remedy != "" {
		e.add("→ " + group.Remedy)
	}
	return e
}
