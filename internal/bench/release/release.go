// Package release decides whether a run shows that a skill is ready for release, and
// records sign-offs and waivers. A wrong "ready" is the worst result, so any doubt blocks.
package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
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
	Outdated        Kind = "outdated"
	PreflightFailed Kind = "preflight"
	Failed          Kind = "fail"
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
	// Unsure is a cell with a check that is a guess, which nobody has settled.
	Unsure Kind = "unsure"
	// Unfit is a cell that fails an advisory check which a release requires, such as that the skill was loaded.
	Unfit Kind = "does-not-count"
)

// StandIn is a manual pass that counts for a program's cell. A known gap and a
// waiver keep the kind of what they excuse.
const StandIn Kind = "stand-in"

// The kinds of settled check.
const (
	Ruled  Kind = "ruled"
	Judged Kind = "judged"
)

// Finding is one thing that blocks a release, or would if it were not excused.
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

// Check compares a run with what a release requires.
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
	// Settled are the cells that count, and have a check whose status is a person's or a judge's.
	Settled []Finding `json:"settled"`
	Notes   []string  `json:"notes"`

	// parity compares only the cells that count.
	parity []score.Parity
}

type checker struct {
	Check
	bench     *bench.Bench
	recording *recordings.Recording
	decisions recordings.Decisions
	// cells are those with the skill.
	cells map[pair][]recordings.Cell
	// counted are the graded cells that count towards the release.
	counted []recordings.Cell
	// skill is the hash that all of them must have, or "".
	skill string
}

type pair struct{ scenario, runtime string }

// Of checks a run against the bench's configuration. It writes nothing.
func Of(b *bench.Bench, recording *recordings.Recording) (Check, error) {
	runtimes, runtimesErr := requiredRuntimes(b)
	scenarios, scenariosErr := requiredScenarios(b)
	suiteErr := b.SameSuite(recording.Run)
	decisions, decisionsErr := recording.Decisions()
	if err := cmp.Or(runtimesErr, scenariosErr, suiteErr, decisionsErr); err != nil {
		return Check{}, err
	}
	c := &checker{bench: b, recording: recording, decisions: decisions, cells: map[pair][]recordings.Cell{}, Check: Check{
		Run: recording.Run, Scenarios: scenarios,
		Blockers: []Finding{}, KnownGaps: []Finding{}, Waivers: []Finding{}, StandIns: []Finding{},
		Settled: []Finding{}, Notes: []string{},
	}}
	for cell := range recording.Cells() {
		if cell.Arm == recordings.WithSkill {
			at := pair{cell.Scenario, cell.Runtime}
			c.cells[at] = append(c.cells[at], withTodaysGaps(b, c.Run, cell))
		}
	}
	c.judgeRun()
	for _, runtime := range runtimes {
		c.Runtimes = append(c.Runtimes, runtime.Name)
	}
	for _, scenario := range c.Scenarios {
		for _, runtime := range runtimes {
			c.judgeTrials(scenario, runtime)
		}
	}
	c.judgePreflights()
	c.judgeParity()
	c.addNotes()
	c.Ready = len(c.Blockers) == 0
	return c.Check, nil
}

// withTodaysGaps turns a known gap that has since been lifted back into a failure.
func withTodaysGaps(b *bench.Bench, run recordings.Run, cell recordings.Cell) recordings.Cell {
	run.Gaps = b.Gaps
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
		text := fmt.Sprintf("this is shard %s, not a whole run; put the shards together with `helix-bench merge`", c.Run.Shard)
		c.block(Finding{Kind: Partial, Text: text})
	}
	if c.Run.Suite.Hash != c.bench.Suite.Hash {
		text := fmt.Sprintf("another version of the suite graded this run; `helix-bench regrade %s` keeps its sign-offs", c.Run.ID)
		c.block(Finding{Kind: Outdated, Text: text})
	}
}

// judgePreflights is for runtimes with graded cells, which a manual one may have despite a failed preflight.
func (c *checker) judgePreflights() {
	for _, cell := range c.recording.Preflight() {
		if !slices.ContainsFunc(c.counted, func(counted recordings.Cell) bool { return counted.Runtime == cell.Runtime }) {
			continue
		}
		switch cell.Status {
		case recordings.Fail, recordings.Error:
			c.block(about(cell, PreflightFailed, cell.Detail))
		case recordings.KnownGap:
			c.KnownGaps = append(c.KnownGaps, failureOf(cell))
		}
	}
}

func (c *checker) judgeParity() {
	c.parity = score.OfCells(c.Run, nil, slices.Values(c.counted)).Parity
	// A waived failure covers the differences that it causes.
	excused := slices.Clone(c.counted)
	failureWaivers := map[string]recordings.Waiver{}
	for i, cell := range excused {
		if waiver, waived := c.decisions.WaiverOf(cell); waived {
			excused[i].Shape = cell.Shape.Excusing(cell.Faults()...)
			failureWaivers[cell.Scenario] = waiver
		}
	}
	remaining := score.OfCells(c.Run, nil, slices.Values(excused))
	for _, parity := range c.parity {
		if !parity.Fails() {
			continue
		}
		waiver, waived := failureWaivers[parity.Scenario]
		if rest, _ := remaining.ParityOf(parity.Scenario); rest.Fails() {
			parity = rest
			waiver, waived = c.decisions.ParityWaiver(parity.Scenario, parity.Reasons())
		}
		text := fmt.Sprintf("runtimes differ (overlap %.2f)", parity.Score)
		details := slices.Concat(parity.Notes, parity.Reasons())
		c.blockUnlessWaived(Finding{Kind: Differs, Scenario: parity.Scenario, Text: text, Details: details}, waiver, waived)
	}
	c.parity = append(c.parity, remaining.Parity...)
}

func (c *checker) blockUnlessWaived(finding Finding, waiver recordings.Waiver, waived bool) {
	if !waived {
		c.block(finding)
		return
	}
	finding.Reason, finding.By = waiver.Reason, waiver.Signature.String()
	c.Waivers = append(c.Waivers, finding)
}

func (c *checker) addNotes() {
	if c.skill == "" && len(c.counted) > 0 {
		c.Notes = append(c.Notes, "The run does not say which version of the skill it tested.")
	}
	for cell := range c.recording.Cells() {
		for _, warning := range cell.Warnings {
			c.Notes = append(c.Notes, fmt.Sprintf("%s: %s.", cell.Key, warning))
		}
	}
	for _, runtime := range c.Run.Plan.Runtimes {
		if !slices.Contains(c.Runtimes, runtime.Name) && slices.Contains(c.Runtimes, runtime.Base) {
			const note = "%s varies %s, and does not count for it; to require it, list it under release.runtimes."
			c.Notes = append(c.Notes, fmt.Sprintf(note, runtime.Name, runtime.Base))
		}
	}
}

// requiredRuntimes are the configured ones, or else those on which HELIX is released.
func requiredRuntimes(b *bench.Bench) (entries []registry.Entry, err error) {
	names := b.Config.Release.Runtimes
	configured := len(names) > 0
	if !configured {
		names = registry.ForRelease()
	}
	for i, name := range names {
		entry, err := b.Runtimes.Get(name, false)
		switch {
		case err != nil && configured:
			return nil, b.Config.At(err, "release", "runtimes", strconv.Itoa(i))
		case err != nil:
			return nil, err
		case slices.Index(names, name) == i:
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// requiredScenarios gives the ids of the configured ones, or else of all.
func requiredScenarios(b *bench.Bench) (ids []string, err error) {
	names := b.Config.Release.Scenarios
	for i, name := range names {
		if _, err := b.Suite.Find(name); err != nil {
			return nil, b.Config.At(err, "release", "scenarios", strconv.Itoa(i))
		}
	}
	selected, err := b.Suite.Select(names)
	if err == nil && len(selected) == 0 {
		err = errors.New("a release needs a scenario beside the preflight")
		if len(names) > 0 {
			err = b.Config.At(err, "release", "scenarios")
		}
	}
	for _, scenario := range selected {
		ids = append(ids, scenario.ID)
	}
	return ids, err
}
