package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

// Group is the findings under one heading.
type Group struct {
	Title string
	// Blocks is false for excused findings.
	Blocks bool
	// Remedies are the commands that deal with them.
	Remedies []hint.Hint
	Findings []Finding
}

// IsCandidate reports whether the check is of a version, and not of one run.
func (c Check) IsCandidate() bool { return c.Run.ID == "" }

// Worst returns the most pressing finding about a scenario on a runtime or, for the runtime "", about its parity.
func Worst(groups []Group, pair recordings.Pair) (Finding, bool) {
	for _, group := range groups {
		for _, finding := range group.Findings {
			if finding.Key().Pair() == pair {
				return finding, true
			}
		}
	}
	return Finding{}, false
}

// Groups sorts the findings for people: what blocks, with the most pressing first, and then what is excused.
func (c Check) Groups() []Group {
	blockers := func(title string, kinds ...Kind) Group {
		findings := slices.DeleteFunc(slices.Clone(c.Blockers), func(f Finding) bool { return !slices.Contains(kinds, f.Kind) })
		return Group{Title: title, Blocks: true, Remedies: c.Remedies(findings), Findings: findings}
	}
	groups := []Group{
		blockers("The run", Partial, Outdated),
		blockers("Failed preflights", PreflightFailed),
		blockers("Failures", Failed),
		blockers("Unsure", Unsure),
		blockers("Passes that do not count", Unfit),
		blockers("Parity", Differs),
		blockers("Rejected in the spot-check", Rejected),
		blockers("Another version of the skill", OtherSkill),
		blockers("Not judged", Unjudged),
		blockers("Awaiting a person", Awaiting),
		blockers("Missing videos", NoVideo),
		blockers("Missing sign-offs", Unsigned),
		blockers("Stale", Stale),
		blockers("Not run", NotRun),
		{Title: "Known gaps", Findings: c.KnownGaps},
		{Title: "Waivers", Findings: c.Waivers},
		{Title: "Stand-ins", Findings: c.StandIns},
		{Title: "Rulings and judgements", Findings: c.Settled},
		{Title: "Not asked", Findings: c.NotAsked},
	}
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Findings) == 0 })
}

// Line is a finding without its details and its excuse, such as "3 Evolve on genie: not signed off".
func (c Check) Line(f Finding) string {
	info, _ := c.Run.Suite.Scenario(f.Scenario)
	subject := info.Label()
	if f.Runtime != "" {
		subject += " on " + f.Runtime
	}
	if c.IsCandidate() && f.Trial > 0 {
		subject += ", run " + f.Run
	}
	if (f.Trial > 1 || f.Trial > 0 && c.Run.Plan.Trials > 1) && !info.Preflight {
		subject += fmt.Sprintf(", trial %d", f.Trial)
	}
	return strings.TrimPrefix(subject+": "+f.Text, ": ")
}

// Excuse says why a finding does not block, or is empty.
func (f Finding) Excuse() string {
	if f.By != "" {
		return "waived by " + f.By + ": " + f.Reason
	}
	return strings.TrimSuffix(f.Tag+": "+f.Reason, ": ")
}

// Word is a finding in a word or two.
func (f Finding) Word() string {
	switch {
	case f.By != "":
		return "waived"
	case f.Kind == Failed && f.Tag != "":
		return string(recordings.KnownGap)
	}
	return string(f.Kind)
}

// Status chooses a finding's mark.
func (f Finding) Status() recordings.Status {
	if f.Excuse() != "" {
		return recordings.KnownGap
	}
	switch f.Kind {
	case NotRun, Stale, NotAsked:
		return recordings.Skipped
	case Ruled, Judged:
		return recordings.KnownGap
	case Awaiting, Unsigned, NoVideo, Unsure:
		return recordings.Awaiting
	case Unjudged, Partial, Outdated:
		return recordings.Error
	}
	return recordings.Fail
}

// Summary counts the findings, and what was required.
func (c Check) Summary() string {
	var parts []string
	nouns := []string{"blocker", "known gap", "waiver", "stand-in", "settled cell"}
	for i, findings := range [][]Finding{c.Blockers, c.KnownGaps, c.Waivers, c.StandIns, c.Settled} {
		if len(findings) > 0 {
			parts = append(parts, figure.Count(len(findings), nouns[i]))
		}
	}
	required := figure.Count(len(c.Scenarios), "scenario") + " on " + figure.Count(len(c.Runtimes), "runtime") + " required"
	return strings.Join(append(parts, required), " · ")
}

// Verdict is the check in a few words.
func (c Check) Verdict() string {
	if c.Ready {
		return "Ready"
	}
	return "Not ready"
}
