package score

import (
	"slices"

	"github.com/helix-bench/helix-bench/recordings"
)

// addPreflightColumns fills in a card that has no cells.
func (c *Card) addPreflightColumns() {
	for _, runtime := range c.Run.Plan.Runtimes {
		c.Columns = append(c.Columns, Column{Runtime: runtime.Name, Arm: recordings.WithSkill, Source: runtime.Source})
		if len(c.Run.Plan.Scenarios) == 0 {
			c.Counts[c.PreflightOf(runtime.Name).Status]++
		}
	}
}

// Rows are those of the matrix: the preflight, and then the scenarios. A suite that
// has no scenario for the preflight gets a row for it only when there is a warning to show.
func (c Card) Rows() []recordings.ScenarioInfo {
	rows := slices.DeleteFunc(slices.Clone(c.Run.Suite.Scenarios), func(info recordings.ScenarioInfo) bool { return !info.Preflight })
	isWarned := slices.ContainsFunc(c.Preflight, func(cell recordings.Cell) bool { return len(cell.Warnings) > 0 })
	if len(rows) == 0 && isWarned {
		rows = append(rows, recordings.ScenarioInfo{Title: recordings.PreflightTitle, Preflight: true})
	}
	return append(rows, c.Scenarios...)
}

// FailedByHand lists the failed preflights that a person handed in. Any other shows in the cells that it blocks.
func (c Card) FailedByHand() []recordings.Cell {
	return slices.DeleteFunc(slices.Clone(c.Preflight), func(cell recordings.Cell) bool {
		return cell.Status != recordings.Fail || cell.Submission == nil
	})
}

// PreflightOf returns a runtime's preflight, which is skipped when it has had none.
func (c Card) PreflightOf(runtime string) recordings.Cell {
	for _, cell := range c.Preflight {
		if cell.Runtime == runtime {
			return cell
		}
	}
	return recordings.Cell{Key: c.Run.PreflightKey(runtime), Status: recordings.Skipped, Reason: recordings.NotRun}
}
