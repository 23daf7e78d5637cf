package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

// Release says whether a run is ready for release, and why not.
func Release(check release.Check) Outline {
	o := readiness(check, func(recordings.Pair) string { return "" })
	o.Title, o.command = "Release check of run "+check.Run.ID, hint.New("", "release %s", check.Run.ID)
	if check.SkillNow != nil {
		o.Hints = []hint.Hint{hint.New("To check the newer version", "candidate").WithSkill()}
	}
	return o
}

// Candidate says whether a version of the skill is ready for release, and why not.
func Candidate(candidate release.Candidate) Outline {
	o := readiness(candidate.Check, func(pair recordings.Pair) string {
		if square := candidate.Square(pair); square.Of > 1 {
			return fmt.Sprintf(" %d/%d", square.Passed, square.Of)
		}
		return ""
	})
	o.Title, o.command = "Candidate", hint.New("", "candidate")
	o.Facts = append(o.Facts, "from "+figure.Count(len(candidate.Runs), "run"))
	return o
}

// readiness takes a function that adds to the text of each place in the grid.
func readiness(check release.Check, remark func(recordings.Pair) string) Outline {
	groups := check.Groups()
	rows := grid{append(textRow("Scenario"), textRow(check.Runtimes...)...)}
	places := check.Places()
	for _, scenario := range check.Rows() {
		row := textRow(scenario.Label())
		for _, runtime := range check.Runtimes {
			pair := recordings.Pair{Scenario: scenario.ID, Runtime: runtime}
			place := entry{Status: recordings.Pass, Text: "accepted"}
			worst, found := places[pair]
			if found {
				place = entry{Status: worst.Status(), Text: worst.Word()}
			}
			if scenario.IsTable() {
				place.Text += fmt.Sprintf(" in %d of %d", cmp.Or(worst.Cases, len(scenario.Cases)), len(scenario.Cases))
			}
			place.Text += remark(pair)
			row = append(row, place)
		}
		rows = append(rows, row)
	}
	o := Outline{Facts: runFacts(check.Run), Tables: []grid{rows}, Notes: check.Notes}
	o.Verdict = entry{Status: recordings.Pass, Text: check.Verdict() + ": " + check.Summary()}
	for _, group := range groups {
		o.Findings = append(o.Findings, groupEntry(check, group))
	}
	if !check.Ready {
		o.Verdict.Status = recordings.Fail
	}
	return o
}

// foldedIDs names a table in place of its cases, where all of them are listed.
func foldedIDs(check release.Check, ids []string) (names []string) {
	for _, row := range check.Rows() {
		var listed []string
		for _, info := range row.Scenarios() {
			if slices.Contains(ids, info.ID) {
				listed = append(listed, info.ID)
			}
		}
		if len(listed) > 1 && len(listed) == len(row.Cases) {
			listed = []string{"all of " + row.ID}
		}
		names = append(names, listed...)
	}
	return names
}

// groupEntry puts on one line the scenarios of a runtime that lack the same thing.
func groupEntry(check release.Check, group release.Group) entry {
	e := entry{Status: group.Findings[0].Status(), Text: fmt.Sprintf("%s (%d)", group.Title, len(group.Findings))}
	for rest := slices.Clone(group.Findings); len(rest) > 0; {
		first := rest[0]
		ids := []string{first.Scenario}
		rest = slices.DeleteFunc(rest[1:], func(f release.Finding) bool {
			mergeable := (group.Blocks || f.Kind == release.NotAsked) && f.Details == nil && check.Run.Plan.Trials*max(f.Trial, first.Trial) <= 1
			same := f.Runtime != "" && f.Runtime == first.Runtime && f.Text == first.Text && f.Run == first.Run
			if mergeable && same {
				ids = append(ids, f.Scenario)
			}
			return mergeable && same
		})
		line := entry{Text: check.Line(first), Below: bounded(first.Details)}
		if len(ids) > 1 {
			line.Text = fmt.Sprintf("%s on %s (%s): %s", figure.Count(len(ids), "scenario"),
				first.Runtime, strings.Join(foldedIDs(check, ids), ", "), first.Text)
			if check.IsCandidate() && first.Run != "" {
				line.Text += " (run " + first.Run + ")"
			}
		}
		if excuse := first.Excuse(); excuse != "" {
			line.add(excuse)
		}
		e.Below = append(e.Below, line)
	}
	for _, remedy := range group.Remedies {
		e.Below = append(e.Below, entry{Text: "→ ", Hint: remedy})
	}
	return e
}
