// Package score sums up a run's recorded cells: pass rates, parity, the
// verdict, and what changed since another run. It reads only through the store.
package score

import (
	"iter"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// Card is a run in summary. Its size does not grow with the number of trials.
type Card struct {
	Run       recordings.Run
	Preflight []recordings.Cell
	// Scenarios and Columns are the rows and columns of the matrix.
	Scenarios []recordings.ScenarioInfo
	Columns   []Column
	// Rates holds one entry for each scenario and column that has cells.
	Rates  []*Rate
	Parity []Parity
	// Triggers has an entry for each runtime that had trigger cases with the skill.
	Triggers []Triggering
	// Counts leaves out the arm without the skill; Usage does not. In a run of the preflight alone, it counts the preflights.
	Counts Counts
	Usage  *outcome.Usage
	// JudgeUsage is the part of Usage that a judge took.
	JudgeUsage *outcome.Usage
	// Unsure counts the cells among Counts that pass or fail on a guess.
	Unsure int
	// Unconfined lists the runtimes whose writes were not confined to the workspace.
	Unconfined []string
	// Images lists, by runtime, the images of the containers that were used. A resumed run may have several.
	Images map[string][]outcome.Image

	hasUnreadable bool
	unsureFails   int
	rates         map[rateKey]*Rate
}

type rateKey struct {
	scenario string
	column   Column
}

// Column is one arm of a runtime.
type Column struct {
	Runtime string         `json:"runtime"`
	Arm     recordings.Arm `json:"arm"`
	Source  agent.Source   `json:"source"`
}

// ColumnOf is the column that a cell belongs to.
func ColumnOf(cell recordings.Cell) Column {
	return Column{Runtime: cell.Runtime, Arm: cell.Arm, Source: cell.Source}
}

// Label names the column, and says so when it is not an agent's own work with the skill.
func (c Column) Label() string {
	label := c.Runtime
	if c.Source != agent.FromAgent {
		label += " (" + string(c.Source) + ")"
	}
	if c.Arm == recordings.WithoutSkill {
		label += " no skill"
	}
	return label
}

// Of reads a recording.
func Of(r *recordings.Recording) Card { return OfCells(r.Run, r.Preflight(), r.Cells()) }

// OfCells sums up any cells of a run.
func OfCells(run recordings.Run, preflight []recordings.Cell, cells iter.Seq[recordings.Cell]) Card {
	card := Card{Run: run, Preflight: preflight, Counts: Counts{}, Columns: []Column{}, Rates: []*Rate{}, Parity: []Parity{}}
	card.hasUnreadable = slices.ContainsFunc(preflight, func(cell recordings.Cell) bool { return cell.ReadError() != nil })
	card.Images = map[string][]outcome.Image{}
	for _, cell := range preflight {
		card.addImage(cell)
	}
	card.rates = map[rateKey]*Rate{}
	infos := map[string]recordings.ScenarioInfo{}
	for _, info := range run.Suite.Scenarios {
		infos[info.ID] = info
	}
	shapes := shapes{}
	for cell := range cells {
		card.add(cell)
		shapes.add(cell)
		if info := infos[cell.Scenario]; info.Trigger.Check != "" && cell.Arm == recordings.WithSkill {
			card.addTrigger(info, cell)
		}
	}
	for _, rate := range card.Rates {
		rate.finish()
	}
	if len(card.Columns) == 0 {
		card.addPreflightColumns()
	}
	for _, info := range run.Suite.Scenarios {
		if slices.ContainsFunc(card.Columns, func(column Column) bool { return card.Rate(info.ID, column) != nil }) {
			card.Scenarios = append(card.Scenarios, info)
		}
		if parity := shapes.compare(info, run.Plan); len(parity.Runtimes) > 0 {
			card.Parity = append(card.Parity, parity)
		}
	}
	return card
}

func (c *Card) add(cell recordings.Cell) {
	column := ColumnOf(cell)
	rate := c.Rate(cell.Scenario, column)
	if rate == nil {
		rate = &Rate{Scenario: cell.Scenario, Column: column, Counts: Counts{}}
		c.Rates = append(c.Rates, rate)
		c.rates[rateKey{cell.Scenario, column}] = rate
	}
	if !slices.Contains(c.Columns, column) {
		c.Columns = append(c.Columns, column)
	}
	rate.add(cell)
	c.addImage(cell)
	c.hasUnreadable = c.hasUnreadable || cell.ReadError() != nil
	c.Usage = outcome.Sum(c.Usage, cell.Spent(), cell.JudgeUsage)
	c.JudgeUsage = outcome.Sum(c.JudgeUsage, cell.JudgeUsage)
	if cell.Arm == recordings.WithSkill {
		c.count(cell)
	}
	if cell.Confinement == recordings.Unconfined && !slices.Contains(c.Unconfined, cell.Runtime) {
		c.Unconfined = append(c.Unconfined, cell.Runtime)
	}
}

func (c *Card) addImage(cell recordings.Cell) {
	if cell.Image != nil && !slices.Contains(c.Images[cell.Runtime], *cell.Image) {
		c.Images[cell.Runtime] = append(c.Images[cell.Runtime], *cell.Image)
	}
}

func (c *Card) count(cell recordings.Cell) {
	c.Counts[cell.Status]++
	if isUnsure(cell) {
		c.Unsure++
	}
	if isUnsure(cell) && cell.Status == recordings.Fail {
		c.unsureFails++
	}
}

// isUnsure leaves out a known gap, which is excused either way.
func isUnsure(cell recordings.Cell) bool {
	return cell.Unsure && (cell.Status == recordings.Pass || cell.Status == recordings.Fail)
}

// Rate finds one entry of the matrix, or returns nil.
func (c Card) Rate(scenario string, column Column) *Rate {
	return c.rates[rateKey{scenario, column}]
}

// Verdict judges the run. One that planned no cells is judged by its preflight.
// Known gaps never affect it, nor does the arm without the skill, unless it passes a scenario that should need the skill.
func (c Card) Verdict() verdict.Verdict {
	counts := c.Counts
	// A damaged preflight may have been a failed one.
	preflightDamaged := slices.ContainsFunc(c.Preflight, func(cell recordings.Cell) bool { return cell.Status == recordings.Error })
	switch {
	case counts[recordings.Fail] > 0, slices.ContainsFunc(c.Parity, Parity.Fails), len(c.FailedByHand()) > 0, len(c.NeedlessSkill()) > 0:
		return verdict.Failed
	case counts.Total() == 0, counts.Total() > counts.graded(), preflightDamaged:
		return verdict.Incomplete
	}
	return verdict.Passed
}

// SureVerdict is the Verdict of a run in which a guess decides nothing.
func (c Card) SureVerdict() verdict.Verdict {
	surelyDiffers := slices.ContainsFunc(c.Parity, func(p Parity) bool { return p.Fails() && !p.Unsure })
	surelyNeedless := slices.ContainsFunc(c.NeedlessSkill(), func(r *Rate) bool { return r.surePasses > 0 })
	switch {
	case c.Counts[recordings.Fail] > c.unsureFails, surelyDiffers, surelyNeedless, len(c.FailedByHand()) > 0:
		return verdict.Failed
	case c.Unsure > 0, c.Verdict() != verdict.Passed:
		return verdict.Incomplete
	}
	return verdict.Passed
}

// GapNotSeen is a known gap that did not occur where it is listed.
type GapNotSeen struct {
	Tag      string `json:"tag"`
	Scenario string `json:"scenario"`
	Runtime  string `json:"runtime"`
}

// GapsNotSeen lists the scenarios and runtimes with a known gap where every graded trial passed.
func (c Card) GapsNotSeen() []GapNotSeen {
	unseen := []GapNotSeen{}
	for _, rate := range c.Rates {
		gap, listed := c.Run.GapFor(recordings.Key{Scenario: rate.Scenario, Runtime: rate.Runtime})
		if listed && rate.Arm == recordings.WithSkill && rate.Passed > 0 && rate.Passed == rate.Graded {
			unseen = append(unseen, GapNotSeen{Tag: gap.Tag, Scenario: rate.Scenario, Runtime: rate.Runtime})
		}
	}
	return unseen
}
