package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/recordings"
)

// runChecker holds one run to the rule that every trial passes and is signed off.
type runChecker struct {
	*checker
	recording *recordings.Recording
	// skill is the hash that all counted cells must have, or "".
	skill string
}

// Of checks a run against the bench's configuration. It writes nothing.
func Of(b *bench.Bench, recording *recordings.Recording) (Check, error) {
	base, err := newChecker(b, recording.Run)
	if err = cmp.Or(err, b.SameSuite(recording.Run)); err != nil {
		return Check{}, err
	}
	c := &runChecker{checker: base, recording: recording}
	if c.decisions.Decisions, err = recording.Decisions(); err != nil {
		return Check{}, err
	}
	var all []trial
	for cell := range recording.Cells() {
		t := trial{Recording: recording, Cell: withTodaysGaps(b, c.Run, cell)}
		all = append(all, t)
		if cell.Arm == recordings.WithSkill {
			c.add(t)
		}
	}
	c.judgeRun()
	for _, scenario := range c.Scenarios {
		for _, runtime := range c.required {
			if c.asks(scenario, runtime) {
				c.judgeTrials(scenario, runtime)
			}
		}
	}
	for _, cell := range recording.Preflight() {
		c.judgePreflight(trial{Recording: recording, Cell: cell})
	}
	c.judgeParity(c.counted)
	if c.skill == "" && len(c.counted) > 0 {
		c.Notes = append(c.Notes, "The run does not say which version of the skill it tested.")
	}
	c.noteVariants(recording.Plan.Runtimes)
	return c.finish(all), nil
}

// NoteNewerSkill warns when the configured skill, or else the checkout that the run read, is no longer the one that the run tested.
func (c *Check) NoteNewerSkill(ctx context.Context, b *bench.Bench) {
	tested := c.Run.Skill
	if tested == nil {
		return
	}
	now, err := b.LoadSkill(ctx, cmp.Or(b.Config.Skill, tested.Dir), "")
	if err == nil && now.Version.Hash != tested.Hash {
		c.SkillNow = &now.Version
		const note = "Warning: the skill has changed since. This run tested %s, and its checkout now holds %s."
		c.Notes = slices.Insert(c.Notes, 0, fmt.Sprintf(note, tested, now.Version))
	}
}

// withTodaysGaps turns a known gap that has since been lifted back into a failure.
func withTodaysGaps(b *bench.Bench, run recordings.Run, cell recordings.Cell) recordings.Cell {
	run.Gaps = b.Gaps
	if _, listed := run.GapOf(cell); cell.Status == recordings.KnownGap && !listed {
		cell.Status, cell.Tag, cell.Detail = recordings.Fail, "", ""
	}
	return cell
}

func (c *runChecker) judgeRun() {
	if c.Run.Skill != nil {
		c.skill = c.Run.Skill.Hash
	}
	if c.Run.Shard.Of > 1 {
		text := fmt.Sprintf("this is shard %s, not a whole run", c.Run.Shard)
		c.block(Finding{Kind: Partial, Text: text})
	}
	if c.Run.Suite.Hash != c.bench.Suite.Hash {
		c.block(Finding{Kind: Outdated, Text: "another version of the suite graded this run"})
	}
}

// judgeTrials looks at every trial of a scenario on a required runtime.
func (c *runChecker) judgeTrials(scenario string, runtime registry.Entry) {
	trials, whyNone := c.realTrials(scenario, runtime)
	passes := func(runtime registry.Entry) bool {
		trials, _ := c.realTrials(scenario, runtime)
		fallsShort := func(t trial) bool { return t.Cell.Status != recordings.Pass || len(c.unmet(t.Cell)) > 0 }
		return len(trials) > 0 && !slices.ContainsFunc(trials, fallsShort)
	}
	if !passes(runtime) {
		if byHand, found := c.standIn(scenario, runtime, passes); found {
			c.judgeStandIn(scenario, byHand, trials)
			return
		}
	}
	if whyNone != "" {
		c.block(Finding{Kind: NotRun, Scenario: scenario, Runtime: runtime.Name, Text: whyNone})
	}
	for _, t := range trials {
		c.judgeTrial(t)
	}
	c.noteOtherSettings(trials, runtime)
}

// judgeStandIn holds a stand-in to the same requirements as any cell. A rejection of what it replaces still blocks.
func (c *runChecker) judgeStandIn(scenario string, byHand registry.Entry, replaced []trial) {
	if !c.isJudged(scenario, byHand.Name) {
		c.judgeTrials(scenario, byHand)
	}
	for _, t := range replaced {
		if !t.Cell.HasWork() && c.decisions.everSigned(t.Cell) {
			// Its file is lost, and what it held may have been rejected.
			c.judgeTrial(t)
		}
		c.judgeSignoff(t, false)
	}
}

// realTrials returns the trials of a scenario on a runtime, or says why it has none that count.
func (c *runChecker) realTrials(scenario string, runtime registry.Entry) (trials []trial, whyNone string) {
	trials = c.trials[recordings.Pair{Scenario: scenario, Runtime: runtime.Name}]
	if len(trials) == 0 {
		return nil, "not in this run"
	}
	for _, t := range trials {
		if why := otherRuntime(t, runtime); why != "" {
			return nil, why
		}
	}
	return trials, ""
}

func (c *runChecker) judgeTrial(t trial) {
	if finding, isUngraded := ungraded(t); isUngraded {
		c.block(finding)
		return
	}
	c.counted = append(c.counted, t)
	accepted := c.judgeVerdict(t)
	c.judgeDoubt(t, accepted)
	if accepted && len(c.unmet(t.Cell)) > 0 {
		c.block(c.unfit(t))
	}
	if t.Cell.Versions.Inputs != "" && !derive.HasTodaysInputs(c.bench, t) {
		c.block(about(t, Stale, staleText))
	}
	c.judgeSkill(t)
	c.judgeSignoff(t, accepted)
	c.judgeVideo(t)
	c.judgeWork(t)
}

// judgeVerdict reports whether the cell passed, or its failure is waived.
func (c *runChecker) judgeVerdict(t trial) bool {
	switch t.Cell.Status {
	case recordings.KnownGap:
		c.KnownGaps = append(c.KnownGaps, failureOf(t))
	case recordings.Fail:
		waiver, waived := c.decisions.waiverOf(t.Cell)
		if waived || !isUnsureFailure(t.Cell) {
			c.blockUnlessWaived(failureOf(t), waiver, waived)
		}
		return waived
	}
	return t.Cell.Status == recordings.Pass
}

// judgeSkill requires the run's version of the skill or, if it names none, the first one that a cell names.
func (c *runChecker) judgeSkill(t trial) {
	used := t.Cell.Versions.Skill
	c.skill = cmp.Or(c.skill, used)
	if used != c.skill && (used != "" || c.Run.Skill != nil) {
		text := fmt.Sprintf("made with another version of the skill (files %.7s, not %.7s)", cmp.Or(used, "unknown"), c.skill)
		c.block(about(t, OtherSkill, text))
	}
}
