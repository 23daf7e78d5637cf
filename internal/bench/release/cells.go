package release

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// trial is a cell with the run that holds it.
type trial = recordings.Entry

// Real reports whether a cell tests the skill: an agent or a person made it, with the skill.
func Real(cell recordings.Cell) bool {
	return cell.Arm == recordings.WithSkill && (cell.Source == agent.FromAgent || cell.Source == agent.FromPerson)
}

func about(t trial, kind Kind, text string) Finding {
	return Finding{Kind: kind, Run: t.Recording.ID, Scenario: t.Cell.Scenario, Runtime: t.Cell.Runtime, Trial: t.Cell.Trial, Text: text}
}

// otherRuntime says why a trial was not made by the runtime that now has its name, or is empty.
func otherRuntime(t trial, runtime registry.Entry) string {
	ran, planned := t.Recording.Plan.Runtime(runtime.Name)
	if !planned && t.Cell.Submission != nil {
		ran.Base = t.Cell.Submission.Base
	}
	model := runtime.Settings.Model
	switch {
	case t.Cell.Source != "" && !Real(t.Cell):
		return fmt.Sprintf("a %s cell never counts", t.Cell.Source)
	case ran.Base != "" && ran.Base != runtime.Base:
		return fmt.Sprintf("the run has %s under this name, and the configuration %s", ran.Base, runtime.Base)
	case model != "" && ran.Model != model:
		return fmt.Sprintf("the run used %s, and the configuration asks for %s", cmp.Or(ran.Model, "the default model"), model)
	}
	return ""
}

// unmet describes the advisory checks that a release requires, and that the cell fails.
func (c *checker) unmet(cell recordings.Cell) (details []string) {
	scenario := c.byID[cell.Scenario]
	if scenario == nil {
		return nil
	}
	for _, result := range cell.Checks {
		required := slices.ContainsFunc(scenario.Checks, func(check verify.Check) bool { return check.ID == result.ID && check.ForRelease })
		if required && result.Advisory && result.Status == verify.Fail {
			details = append(details, fmt.Sprintf("%s %s: %s", result.ID, result.Title, cmp.Or(result.Remark(), result.Evidence[0].Text)))
		}
	}
	return details
}

func (c *checker) unfit(t trial) Finding {
	finding := about(t, Unfit, "it does not count for a release")
	finding.Details = c.unmet(t.Cell)
	return finding
}

// standIn lets a person's passes count for a program that the suite knows to need further turns in a scenario.
// It returns the manual runtime that stands in, if it passes.
func (c *checker) standIn(scenario string, runtime registry.Entry, passes func(registry.Entry) bool) (registry.Entry, bool) {
	if c.byID[scenario].Turns[runtime.Base] < 2 {
		return registry.Entry{}, false
	}
	for _, byHand := range manual.Runtimes() {
		entry := registry.Entry{Name: byHand.Name, Base: byHand.Name, Source: agent.FromPerson}
		if byHand.StandsIn.For == runtime.Base && passes(entry) {
			c.StandIns = append(c.StandIns, Finding{
				Kind: StandIn, Scenario: scenario, Runtime: runtime.Name,
				Tag: byHand.StandsIn.Note, Text: "the pass on " + byHand.Name + " stands in for it",
			})
			return entry, true
		}
	}
	return registry.Entry{}, false
}

// isJudged reports whether a runtime's cells of a scenario are looked at anyway, or have been as a stand-in.
func (c *checker) isJudged(scenario, runtime string) bool {
	return slices.Contains(c.Runtimes, runtime) || slices.ContainsFunc(c.counted, func(t trial) bool {
		return t.Cell.Scenario == scenario && t.Cell.Runtime == runtime
	})
}

// ungraded gives the finding for a trial that has no verdict to go by.
func ungraded(t trial) (Finding, bool) {
	switch cell := t.Cell; {
	case cell.Status == recordings.Awaiting:
		return about(t, Awaiting, "not yet handed in"), true
	case !cell.Ran():
		return about(t, NotRun, "the run stopped before it"), true
	case !cell.Status.Graded():
		return about(t, Unjudged, cell.Verdict()+": "+cell.Detail), true
	case !cell.HasWork() || !Real(cell):
		return about(t, Unjudged, "its record is damaged: it has a verdict, and no work"), true
	}
	return Finding{}, false
}

func (c *checker) judgeWork(t trial) {
	if err := c.bench.Store.CheckWork(t.Cell); err != nil {
		c.block(about(t, Unjudged, "its stored work is damaged: "+err.Error()))
	}
}

func failureOf(t trial) Finding {
	passed, of := t.Cell.Checks.Score()
	finding := about(t, Failed, fmt.Sprintf("fails %d of %d checks", of-passed, of))
	if t.Cell.Status == recordings.KnownGap {
		finding.Tag, finding.Reason = t.Cell.Tag, t.Cell.Detail
	}
	for _, check := range t.Cell.Checks {
		if check.Blocks() {
			finding.Details = append(finding.Details, check.ID+" "+check.Title)
		}
	}
	return finding
}

// judgeDoubt blocks on the guesses that a cell's status or its acceptance hangs on, and lists what was settled.
func (c *checker) judgeDoubt(t trial, accepted bool) {
	unsure := about(t, Unsure, "a check is unsure, and nobody has settled it")
	settled := about(t, Judged, "a model decided")
	for _, check := range t.Cell.Checks {
		line := check.ID + " " + check.Title + ": " + check.Remark()
		if check.NeedsSettling() {
			unsure.Details = append(unsure.Details, line)
		} else if check.IsSettled() {
			settled.Details = append(settled.Details, line)
		}
		if check.Ruling != nil {
			settled.Kind, settled.Text = Ruled, "a person decided"
		}
	}
	if len(unsure.Details) > 0 && (accepted || isUnsureFailure(t.Cell)) {
		c.block(unsure)
	}
	if len(settled.Details) > 0 {
		c.Settled = append(c.Settled, settled)
	}
}

// isUnsureFailure includes a failure that only the scripted model has judged.
func isUnsureFailure(cell recordings.Cell) bool {
	isSureFault := func(check verify.Result) bool { return check.Blocks() && !check.NeedsSettling() }
	return cell.Status == recordings.Fail && len(cell.Faults()) > 0 && !slices.ContainsFunc(cell.Checks, isSureFault)
}

// judgeSignoff blocks on any rejection, and on no sign-off where one is needed.
func (c *checker) judgeSignoff(t trial, needed bool) {
	signoff, signed := c.decisions.signoffOf(t.Cell)
	reading := Reading{Entry: t, Required: needed}
	if signed {
		reading.Signoff = &signoff
	}
	// The sample is chosen from trials that have been here before.
	c.Readings = slices.DeleteFunc(c.Readings, func(r Reading) bool { return r.Is(t) })
	c.Readings = append(c.Readings, reading)
	switch {
	case signed && !signoff.Accepted:
		c.block(about(t, Rejected, signoff.String()))
	case signed, !needed:
	case c.decisions.everSigned(t.Cell):
		c.block(about(t, Unsigned, "its content has changed since it was signed off"))
	default:
		c.block(about(t, Unsigned, "not signed off"))
	}
}

func (c *checker) judgeVideo(t trial) {
	if t.Cell.Source != agent.FromPerson {
		return
	}
	if video := t.Cell.Video(); video == nil {
		c.block(about(t, NoVideo, "no video was handed in"))
	} else if err := c.bench.Store.CheckVideo(*video); err != nil {
		c.block(about(t, NoVideo, "its video is lost: "+err.Error()))
	}
}

// decisions are the sign-offs and waivers of one run or, pooled, of several.
type decisions struct {
	recordings.Decisions
	// pooled decisions are bound to content alone, since the number of a trial means nothing across runs.
	pooled bool
}

// signoffOf lets a rejection stand until the same trial is accepted. Another trial with the same content does not lift it.
func (d decisions) signoffOf(cell recordings.Cell) (recordings.Signoff, bool) {
	if own, signed := d.SignoffOf(cell); signed || !d.pooled {
		return own, signed
	}
	for _, signoff := range slices.Backward(d.Signoffs) {
		if signoff.Pair() == cell.Pair() && signoff.Arm == cell.Arm && cell.HasWork() && signoff.Content == cell.ContentHash() {
			return signoff, true
		}
	}
	return recordings.Signoff{}, false
}

func (d decisions) waiverOf(cell recordings.Cell) (recordings.Waiver, bool) {
	if d.pooled {
		cell.Trial = 0
	}
	return d.WaiverOf(cell)
}

func (d decisions) everSigned(cell recordings.Cell) bool {
	return slices.ContainsFunc(d.Signoffs, func(s recordings.Signoff) bool { return s.Key == cell.Key })
}
