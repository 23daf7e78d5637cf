package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
)

// Release writes a release check, as Text or Markdown.
func Release(w io.Writer, check release.Check, format Format) error {
	o := outline{Title: "Release check of run " + check.Run.ID, Facts: facts(check.Run), Tables: []table{required(check)}, Notes: check.Notes}
	for _, group := range check.Groups() {
		o.Findings = append(o.Findings, groupEntry(check, group))
	}
	o.Verdict = entry{Status: recordings.Pass, Text: check.Verdict() + ": " + check.Summary()}
	if !check.Ready {
		o.Verdict.Status = recordings.Fail
	}
	switch format {
	case Text:
		return o.text(w)
	case Markdown:
		return o.markdown(w)
	}
	return suggest.Unknown("format", string(format), []string{string(Text), string(Markdown), string(JSON)})
}

// required shows the gravest finding of each required place.
func required(check release.Check) table {
	t := table{Header: slices.Concat([]string{"Scenario"}, check.Runtimes)}
	groups := check.Groups()
	for _, scenario := range check.Scenarios {
		info, _ := check.Run.Suite.Scenario(scenario)
		row := []entry{{Text: info.Label()}}
		for _, runtime := range check.Runtimes {
			row = append(row, standing(groups, scenario, runtime))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func standing(groups []release.Group, scenario, runtime string) entry {
	for _, group := range groups {
		for _, finding := range group.Findings {
			if finding.Scenario == scenario && finding.Runtime == runtime {
				return entry{Status: finding.Status(), Text: finding.Word()}
			}
		}
	}
	return entry{Status: recordings.Pass, Text: "accepted"}
}

// groupEntry names together the scenarios of a runtime that lack the same thing.
func groupEntry(check release.Check, group release.Group) entry {
	e := entry{Status: group.Findings[0].Status(), Text: fmt.Sprintf("%s (%d)", group.Title, len(group.Findings))}
	for findings := group.Findings; len(findings) > 0; {
		first, alike := findings[0], []string{findings[0].Scenario}
		findings = slices.DeleteFunc(slices.Clone(findings[1:]), func(f release.Finding) bool {
			same := group.Blocks && f.Details == nil && f.Runtime != "" && f.Runtime == first.Runtime && f.Text == first.Text && check.Run.Plan.Trials*f.Trial <= 1
			if same {
				alike = append(alike, f.Scenario)
			}
			return same
		})
		line := entry{Text: check.Line(first), Below: bounded(first.Details)}
		if len(alike) > 1 {
			line.Text = fmt.Sprintf("%s on %s (%s): %s", figure.Count(len(alike), "scenario"), first.Runtime, strings.Join(alike, ", "), first.Text)
		}
		if excuse := first.Excuse(); excuse != "" {
			line.Below = append(line.Below, entry{Text: excuse})
		}
		e.Below = append(e.Below, line)
	}
	if group.Remedy != "" {
		e.Below = append(e.Below, entry{Text: "→ " + group.Remedy})
	}
	return e
}
