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

// Real reports whether a cell tests the skill: an agent or a person made it, with the skill.
func Real(cell recordings.Cell) bool {
	return cell.Arm == recordings.WithSkill && (cell.Source == agent.FromAgent || cell.Source == agent.FromPerson)
}

func about(cell recordings.Cell, kind Kind, text string) Finding {
	return Finding{Kind: kind, Scenario: cell.Scenario, Runtime: cell.Runtime, Trial: cell.Trial, Text: text}
}

// judgeTrials looks at every trial of a scenario on a required runtime.
func (c *checker) judgeTrials(scenario string, runtime registry.Entry) {
	cells, whyNone := c.realCells(scenario, runtime)
	if !c.allPass(cells) && c.standIn(scenario, runtime) {
		for _, cell := range cells {
			if !cell.HasWork() && c.everSigned(cell) {
				// Its file is lost, and what it held may have been rejected.
				c.judgeCell(cell)
			}
			c.judgeSignoff(cell, false)
		}
		return
	}
	if whyNone != "" {
		c.block(Finding{Kind: NotRun, Scenario: scenario, Runtime: runtime.Name, Text: whyNone})
	}
	for _, cell := range cells {
		c.judgeCell(cell)
	}
}

func (c *checker) allPass(cells []recordings.Cell) bool {
	fallsShort := func(cell recordings.Cell) bool { return cell.Status != recordings.Pass || len(c.unmet(cell)) > 0 }
	return len(cells) > 0 && !slices.ContainsFunc(cells, fallsShort)
}

// unmet describes the advisory checks that a release requires, and that the cell fails.
func (c *checker) unmet(cell recordings.Cell) (details []string) {
	scenario, err := c.bench.Suite.Find(cell.Scenario)
	if err != nil || cell.Status == recordings.KnownGap {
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

// realCells returns the trials of a scenario on a runtime, or says why it has none that count.
func (c *checker) realCells(scenario string, runtime registry.Entry) (cells []recordings.Cell, whyNone string) {
	cells = c.cells[pair{scenario, runtime.Name}]
	if len(cells) == 0 {
		return nil, "not in this run"
	}
	if i := slices.IndexFunc(cells, func(cell recordings.Cell) bool { return cell.Source != "" && !Real(cell) }); i >= 0 {
		return nil, fmt.Sprintf("a %s cell never counts", cells[i].Source)
	}
	ran, planned := c.Run.Plan.Runtime(runtime.Name)
	if !planned && cells[0].Submission != nil {
		ran.Base = cells[0].Submission.Base
	}
	model := runtime.Settings.Model
	switch {
	case ran.Base != "" && ran.Base != runtime.Base:
		return nil, fmt.Sprintf("the run has %s under this name, and the configuration %s", ran.Base, runtime.Base)
	case model != "" && ran.Model != model:
		return nil, fmt.Sprintf("the run used %s, and the configuration asks for %s", cmp.Or(ran.Model, "the default model"), model)
	}
	return cells, ""
}

// standIn lets a person's passes count for a program that the suite knows to need further turns in a scenario.
func (c *checker) standIn(scenario string, runtime registry.Entry) bool {
	if found, err := c.bench.Suite.Find(scenario); err != nil || found.Turns[runtime.Base] < 2 {
		return false
	}
	for _, byHand := range manual.Runtimes() {
		cells, _ := c.realCells(scenario, registry.Entry{Name: byHand.Name, Base: byHand.Name})
		if byHand.StandsIn.For != runtime.Base || !c.allPass(cells) {
			continue
		}
		c.StandIns = append(c.StandIns, Finding{
			Kind: StandIn, Scenario: scenario, Runtime: runtime.Name,
			Tag: byHand.StandsIn.Note, Text: "the pass on " + byHand.Name + " stands in for it",
		})
		// A stand-in has the same requirements as any cell, and is judged once.
		for _, cell := range cells {
			judged := slices.ContainsFunc(c.counted, func(counted recordings.Cell) bool { return counted.Key == cell.Key })
			if !judged && !slices.Contains(c.Runtimes, byHand.Name) {
				c.judgeCell(cell)
			}
		}
		return true
	}
	return false
}

func (c *checker) judgeCell(cell recordings.Cell) {
	switch {
	case cell.Status == recordings.Awaiting:
		c.block(about(cell, Awaiting, "not yet handed in"))
	case !cell.Ran():
		c.block(about(cell, NotRun, "the run stopped before it"))
	case !cell.Status.Graded():
		c.block(about(cell, Unjudged, cell.Verdict()+": "+cell.Detail))
	case !cell.HasWork() || !Real(cell):
		c.block(about(cell, Unjudged, "its record is damaged: it has a verdict, and no work"))
	default:
		c.counted = append(c.counted, cell)
		needsSignoff := c.judgeVerdict(cell)
		c.judgeDoubt(cell, needsSignoff)
		if unmet := c.unmet(cell); needsSignoff && len(unmet) > 0 {
			finding := about(cell, Unfit, "it does not count for a release")
			finding.Details = unmet
			c.block(finding)
		}
		c.judgeSkill(cell)
		c.judgeSignoff(cell, needsSignoff)
		c.judgeVideo(cell)
		if err := c.recording.Store().CheckWork(cell); err != nil {
			c.block(about(cell, Unjudged, "its stored work is damaged: "+err.Error()))
		}
	}
}

// judgeVerdict reports whether the cell passed, or its failure is waived.
func (c *checker) judgeVerdict(cell recordings.Cell) bool {
	switch cell.Status {
	case recordings.KnownGap:
		c.KnownGaps = append(c.KnownGaps, failureOf(cell))
	case recordings.Fail:
		waiver, waived := c.decisions.WaiverOf(cell)
		if waived || !cell.Unsure {
			c.blockUnlessWaived(failureOf(cell), waiver, waived)
		}
		return waived
	}
	return cell.Status == recordings.Pass
}

// judgeDoubt blocks on the guesses that a cell's status or its acceptance hangs on, and lists what was settled.
func (c *checker) judgeDoubt(cell recordings.Cell, accepted bool) {
	unsure := about(cell, Unsure, "a check is unsure, and nobody has settled it")
	settled := about(cell, Judged, "a model decided")
	for _, check := range cell.Checks {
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
	unsureFailure := cell.Status == recordings.Fail && cell.Unsure
	if len(unsure.Details) > 0 && (accepted || unsureFailure) {
		c.block(unsure)
	}
	if len(settled.Details) > 0 {
		c.Settled = append(c.Settled, settled)
	}
}

func failureOf(cell recordings.Cell) Finding {
	passed, of := cell.Checks.Score()
	finding := about(cell, Failed, fmt.Sprintf("fails %d of %d checks", of-passed, of))
	if cell.Status == recordings.KnownGap {
		finding.Tag, finding.Reason = cell.Tag, cell.Detail
	}
	for _, check := range cell.Checks {
		if check.Blocks() {
			finding.Details = append(finding.Details, check.ID+" "+check.Title)
		}
	}
	return finding
}

// judgeSkill requires the run's version of the skill or, if it names none, the first one that a cell names.
func (c *checker) judgeSkill(cell recordings.Cell) {
	used := cell.Versions.Skill
	c.skill = cmp.Or(c.skill, used)
	if used != c.skill && (used != "" || c.Run.Skill != nil) {
		text := fmt.Sprintf("made with another version of the skill (files %.7s, not %.7s)", cmp.Or(used, "unknown"), c.skill)
		c.block(about(cell, OtherSkill, text))
	}
}

// judgeSignoff blocks on any rejection, and on no sign-off where one is needed.
func (c *checker) judgeSignoff(cell recordings.Cell, needed bool) {
	signoff, signed := c.decisions.SignoffOf(cell)
	switch {
	case signed && !signoff.Accepted:
		c.block(about(cell, Rejected, signoff.String()))
	case signed, !needed:
	case c.everSigned(cell):
		c.block(about(cell, Unsigned, "its content has changed since it was signed off"))
	default:
		c.block(about(cell, Unsigned, "not signed off"))
	}
}

func (c *checker) everSigned(cell recordings.Cell) bool {
	return slices.ContainsFunc(c.decisions.Signoffs, func(s recordings.Signoff) bool { return s.Key == cell.Key })
}

func (c *checker) judgeVideo(cell recordings.Cell) {
	if cell.Source != agent.FromPerson {
		return
	}
	if video := cell.Video(); video == nil {
		c.block(about(cell, NoVideo, "no video was handed in"))
	} else if err := c.recording.Store().CheckVideo(*video); err != nil {
		c.block(about(cell, NoVideo, "its video is lost: "+err.Error()))
	}
}
