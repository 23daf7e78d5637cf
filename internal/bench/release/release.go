// Package release says whether a run shows a skill to be fit for release, and
// takes the sign-offs and waivers that this rests on. A wrong "ready" is the
// worst that it can do, so whatever is in doubt blocks.
package release

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Kind says what a finding is about.
type Kind string

// What blocks a release.
const (
	// Partial is a run that is one shard of a plan.
	Partial Kind = "shard"
	// Outdated is a run that another version of the suite graded.
	Outdated Kind = "outdated"
	// Unfit is a runtime whose preflight failed.
	Unfit  Kind = "preflight"
	Failed Kind = "fail"
	// Unjudged is a cell that ended in an error, or was blocked or skipped.
	Unjudged Kind = "not-judged"
	NotRun   Kind = "not-run"
	Awaiting Kind = "awaiting"
	// OtherSkill is a cell that was made with another version of the skill.
	OtherSkill Kind = "other-skill"
	Differs    Kind = "parity"
	Rejected   Kind = "rejected"
	Unsigned   Kind = "no-signoff"
	NoVideo    Kind = "no-video"
)

// StandIn is a manual pass that counts for a program's cell. A known gap and a
// waiver keep the kind of what they excuse.
const StandIn Kind = "stand-in"

// Finding is one thing that blocks a release, or would but for an excuse.
type Finding struct {
	Kind Kind `json:"kind"`
	// Scenario, Runtime and Trial are left out where the finding is about more than one.
	Scenario string `json:"scenario,omitempty"`
	Runtime  string `json:"runtime,omitempty"`
	Trial    int    `json:"trial,omitempty"`
	Text     string `json:"text"`
	// Details are the failed checks, or the differences.
	Details []string `json:"details,omitempty"`
	// Tag names the known gap, or the rule by which a cell stands in.
	Tag string `json:"tag,omitempty"`
	// Reason is that of the known gap or the waiver, and By who gave the waiver.
	Reason string `json:"reason,omitempty"`
	By     string `json:"by,omitempty"`
}

// Key is the cell that the finding is about, as far as it names one.
func (f Finding) Key() recordings.Key {
	return recordings.Key{Scenario: f.Scenario, Runtime: f.Runtime, Trial: f.Trial, Arm: recordings.WithSkill}
}

// Waivable reports whether Waive can excuse the finding.
func (f Finding) Waivable() bool { return f.Kind == Failed || f.Kind == Differs }

// Check is a run, held against what a release requires.
type Check struct {
	Run   recordings.Run `json:"-"`
	Ready bool           `json:"ready"`
	// Runtimes and Scenarios are the required ones.
	Runtimes  []string  `json:"runtimes"`
	Scenarios []string  `json:"scenarios"`
	Blockers  []Finding `json:"blockers"`
	KnownGaps []Finding `json:"known_gaps"`
	Waivers   []Finding `json:"waivers"`
	StandIns  []Finding `json:"stand_ins"`
	Notes     []string  `json:"notes"`

	// parity is among the cells that count.
	parity []score.Parity
}

// checker holds what a check reads, while it is made.
type checker struct {
	Check
	bench     *bench.Bench
	recording *recordings.Recording
	decisions recordings.Decisions
	// cells are those with the skill, by place.
	cells map[place][]recordings.Cell
	// counted are the graded cells that the release rests on.
	counted []recordings.Cell
	// skill is the hash that all of them must have, or "".
	skill string
}

type place struct{ scenario, runtime string }

// Of holds a run against the bench's configuration. It writes nothing.
func Of(bench *bench.Bench, recording *recordings.Recording) (Check, error) {
	c := &checker{bench: bench, recording: recording, cells: map[place][]recordings.Cell{}, Check: Check{
		Run: recording.Run, Blockers: []Finding{}, KnownGaps: []Finding{}, Waivers: []Finding{}, StandIns: []Finding{}, Notes: []string{},
	}}
	runtimes, err := requiredRuntimes(bench)
	if err != nil {
		return Check{}, err
	}
	if c.Scenarios, err = requiredScenarios(bench); err != nil {
		return Check{}, err
	}
	if err := bench.SameSuite(recording.Run); err != nil {
		return Check{}, err
	}
	if c.decisions, err = recording.Decisions(); err != nil {
		return Check{}, err
	}
	c.read()
	c.judgeRun()
	for _, runtime := range runtimes {
		c.Runtimes = append(c.Runtimes, runtime.Name)
	}
	for _, scenario := range c.Scenarios {
		for _, runtime := range runtimes {
			c.judgePlace(scenario, runtime)
		}
	}
	c.judgePreflights()
	c.judgeParity()
	c.note()
	c.Ready = len(c.Blockers) == 0
	return c.Check, nil
}

func (c *checker) read() {
	for cell := range c.recording.Cells() {
		if cell.Arm == recordings.WithSkill {
			at := place{cell.Scenario, cell.Runtime}
			c.cells[at] = append(c.cells[at], withTodaysGaps(c.bench, c.Run, cell))
		}
	}
}

// withTodaysGaps makes a failure again of a cell whose gap has been lifted since it was graded.
func withTodaysGaps(bench *bench.Bench, run recordings.Run, cell recordings.Cell) recordings.Cell {
	run.Gaps = bench.Gaps
	if _, listed := run.GapOf(cell); cell.Status == recordings.KnownGap && !listed {
		cell.Status, cell.Tag, cell.Detail = recordings.Fail, "", ""
	}
	return cell
}

func (c *checker) block(finding Finding) { c.Blockers = append(c.Blockers, finding) }

func (c *checker) judgeRun() {
	if c.Run.Skill != nil {
		c.skill = c.Run.Skill.Hash
	}
	if c.Run.Shard.Of > 1 {
		c.block(Finding{Kind: Partial, Text: fmt.Sprintf("this is shard %s, not a whole run; put the shards together with `helix-bench merge`", c.Run.Shard)})
	}
	if c.Run.Suite.Hash != c.bench.Suite.Hash {
		c.block(Finding{Kind: Outdated, Text: "another version of the suite graded this run; `helix-bench regrade " + c.Run.ID + "` keeps its sign-offs"})
	}
}

// judgePreflights matters where cells were graded all the same, as those of a person may be.
func (c *checker) judgePreflights() {
	for _, cell := range c.recording.Preflight() {
		if !slices.ContainsFunc(c.counted, func(counted recordings.Cell) bool { return counted.Runtime == cell.Runtime }) {
			continue
		}
		switch cell.Status {
		case recordings.Fail, recordings.Error:
			c.block(about(cell, Unfit, cell.Detail))
		case recordings.KnownGap:
			c.KnownGaps = append(c.KnownGaps, gapOf(cell))
		}
	}
}

func (c *checker) judgeParity() {
	c.parity = score.OfCells(c.Run, nil, slices.Values(c.counted)).Parity
	for _, parity := range c.parity {
		if !parity.Fails() {
			continue
		}
		finding := Finding{Kind: Differs, Scenario: parity.Scenario, Text: fmt.Sprintf("runtimes differ (overlap %.2f)", parity.Score), Details: parity.Reasons()}
		waiver, waived := c.decisions.ParityWaiver(parity.Scenario, parity.Reasons())
		c.excuse(finding, waiver, waived)
	}
}

func (c *checker) excuse(finding Finding, waiver recordings.Waiver, waived bool) {
	if !waived {
		c.block(finding)
		return
	}
	finding.Reason, finding.By = waiver.Reason, waiver.Signature.String()
	c.Waivers = append(c.Waivers, finding)
}

func (c *checker) note() {
	if c.skill == "" && len(c.counted) > 0 {
		c.Notes = append(c.Notes, "The run does not say which version of the skill it tested.")
	}
	for _, runtime := range c.Run.Plan.Runtimes {
		if !slices.Contains(c.Runtimes, runtime.Name) && slices.Contains(c.Runtimes, runtime.Base) {
			c.Notes = append(c.Notes, fmt.Sprintf("%s varies %s, and does not count for it; to require it, list it under release.runtimes.", runtime.Name, runtime.Base))
		}
	}
}

// Verdict is the check in a few words.
func (c Check) Verdict() string {
	if c.Ready {
		return "Ready"
	}
	return "Not ready"
}
