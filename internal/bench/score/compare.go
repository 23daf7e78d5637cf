package score

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// Trend says how a criterion fared from one run to another.
type Trend string

// The trends.
const (
	Worse  Trend = "worse"
	Better Trend = "better"
	// Inconclusive is a difference that chance could explain, or a criterion that only one run judged.
	Inconclusive Trend = "inconclusive"
	Same         Trend = "same"
)

// significance is the one-sided p-value at or below which a difference counts.
// Three trials a side are the fewest that can reach it.
const significance = 0.05

// Overall is the Check of the Shift for the scenario's own verdict.
const Overall = "all"

// Shift is one criterion in two runs.
type Shift struct {
	Scenario string `json:"scenario"`
	// Runtime is the name in the second run.
	Runtime  string         `json:"runtime"`
	Arm      recordings.Arm `json:"arm"`
	Check    string         `json:"check"`
	Title    string         `json:"title"`
	Advisory bool           `json:"advisory"`
	Before   Share          `json:"before"`
	After    Share          `json:"after"`
	Trend    Trend          `json:"verdict"`
	// P is Fisher's exact test, one-sided in the direction of the change.
	P float64 `json:"p"`
	// Regression marks a shift for the worse that blocks: it is not advisory,
	// not in a known gap, and not in the arm without the skill.
	Regression bool `json:"regression"`
}

// Fell reports whether the rate is lower, by chance or not.
func (s Shift) Fell() bool { return s.After.Rate() < s.Before.Rate() }

// Comparison is what changed between two runs.
type Comparison struct {
	Before string  `json:"before"`
	After  string  `json:"after"`
	Shifts []Shift `json:"criteria"`
	// Unjudged names what the first run graded and the second planned, but could not grade in every trial.
	Unjudged []string `json:"unjudged"`
	// Notes say what else differs between the runs.
	Notes []string `json:"notes"`
	// Costs has one for each scenario and column that both runs graded.
	Costs []CostShift `json:"costs"`
}

// Verdict fails on a regression, and is incomplete when one could hide in cells that were not graded.
func (c Comparison) Verdict() verdict.Verdict {
	switch {
	case slices.ContainsFunc(c.Shifts, func(s Shift) bool { return s.Regression }):
		return verdict.Failed
	case len(c.Unjudged) > 0:
		return verdict.Incomplete
	}
	return verdict.Passed
}

// Compare compares two runs, criterion by criterion.
// Runtimes are paired by name, or with each other when each run has one. It
// refuses runs that have nothing comparable.
func Compare(before, after Card) (Comparison, error) {
	c := Comparison{Before: before.Run.ID, After: after.Run.ID, Unjudged: []string{}, Costs: []CostShift{}}
	c.Notes = notes(before.Run, after.Run)
	if before.Run.Suite.Name != after.Run.Suite.Name {
		return c, fmt.Errorf("nothing to compare: the runs are of the suites %q and %q", before.Run.Suite.Name, after.Run.Suite.Name)
	}
	for _, now := range after.Rates {
		column := now.Column
		if len(before.Run.Plan.Runtimes) == 1 && len(after.Run.Plan.Runtimes) == 1 {
			column.Runtime = before.Run.Plan.Runtimes[0].Name
		}
		was := before.Rate(now.Scenario, column)
		if was == nil || was.Graded == 0 {
			continue
		}
		if now.Graded > 0 {
			_, excused := after.Run.GapFor(now.Worst.Key)
			c.Shifts = append(c.Shifts, shifts(was, now, excused)...)
			c.Costs = append(c.Costs, CostShift{now.Scenario, now.Runtime, now.Arm, was.Cost(), now.Cost()})
		}
		if now.Arm == recordings.WithSkill && now.Graded < now.Counts.Total() {
			c.Unjudged = append(c.Unjudged, fmt.Sprintf("%s on %s: %s", now.Scenario, now.Runtime, now.Summary()))
		}
	}
	c.Notes = append(c.Notes, blindSpots(before, after)...)
	if len(c.Shifts) == 0 {
		return c, fmt.Errorf("nothing to compare: no scenario was graded on the same runtime, from the same source, "+
			"in both (%s, against %s)", describe(before), describe(after))
	}
	return c, nil
}

func blindSpots(before, after Card) (lines []string) {
	var dropped []string
	for _, info := range before.Scenarios {
		if !slices.ContainsFunc(after.Scenarios, func(other recordings.ScenarioInfo) bool { return other.ID == info.ID }) {
			dropped = append(dropped, info.ID)
		}
	}
	if len(dropped) > 0 {
		lines = append(lines, "the later run leaves out scenario "+strings.Join(dropped, ", "))
	}
	if after.Unsure > 0 {
		lines = append(lines, "the best reading is taken for "+figure.Count(after.Unsure, "unsure cell")+" of the later run")
	}
	return lines
}

func describe(card Card) string {
	var labels []string
	for _, column := range card.Columns {
		labels = append(labels, column.Label())
	}
	return fmt.Sprintf("%s: %s", strings.Join(labels, " and "), card.Counts)
}

func notes(before, after recordings.Run) []string {
	lines := []string{}
	if before.Skill != nil && after.Skill != nil && before.Skill.Hash == after.Skill.Hash {
		lines = append(lines, "the skill is the same in both runs")
	}
	if before.Suite.Hash != after.Suite.Hash {
		lines = append(lines, "the suite differs, so the checks may too; regrade the older run first")
	}
	if before.Plan.Strict != after.Plan.Strict {
		lines = append(lines, "only one run is strict; regrade the other to match")
	}
	if before.Plan.Chain != after.Plan.Chain {
		lines = append(lines, "only one run is chained, so their cells started from different trees")
	}
	return lines
}

func shifts(was, now *Rate, excused bool) []Shift {
	shift := func(criterion Criterion, before Share) Shift {
		s := Shift{
			Scenario: now.Scenario, Runtime: now.Runtime, Arm: now.Arm, Check: criterion.ID, Title: criterion.Title,
			Advisory: criterion.Advisory, Before: before, After: criterion.Share,
		}
		s.Trend, s.P = trend(s.Before, s.After, now.Source)
		s.Regression = s.Trend == Worse && !s.Advisory && !excused && s.Arm == recordings.WithSkill
		return s
	}
	overall := Criterion{ID: Overall, Title: "The scenario passes", Share: Share{now.Passed, now.Graded}}
	all := []Shift{shift(overall, Share{was.Passed, was.Graded})}
	for _, criterion := range now.Criteria {
		var before Share
		if i := slices.IndexFunc(was.Criteria, func(c Criterion) bool { return c.ID == criterion.ID }); i >= 0 {
			before = was.Criteria[i].Share
		}
		all = append(all, shift(criterion, before))
	}
	return all
}

// trend counts any change for a control or a rehearsal, since those are deterministic.
func trend(before, after Share, source agent.Source) (Trend, float64) {
	direction, lower, higher := Worse, after, before
	change := after.Passed*before.Of - before.Passed*after.Of
	switch {
	case before.Of == 0:
		return Inconclusive, 1
	case change == 0:
		return Same, 1
	case change > 0:
		direction, lower, higher = Better, before, after
	}
	p := fisher(lower, higher)
	if p <= significance || source == agent.FromControl || source == agent.FromRehearsal {
		return direction, p
	}
	return Inconclusive, p
}

// fisher is the chance that lower has this few passes or fewer, if the passes were spread at random.
func fisher(lower, higher Share) float64 {
	passes := lower.Passed + higher.Passed
	p := 0.0
	for k := max(0, passes-higher.Of); k <= lower.Passed; k++ {
		p += math.Exp(logChoose(lower.Of, k) + logChoose(higher.Of, passes-k) - logChoose(lower.Of+higher.Of, passes))
	}
	return math.Round(p*1e9) / 1e9
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
