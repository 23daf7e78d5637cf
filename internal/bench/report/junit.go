package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/junit"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// WriteJUnit writes a suite for each column, and one for parity.
func (r Report) WriteJUnit(w io.Writer) error {
	card := r.Card
	suites := make([]junit.Suite, len(card.Columns))
	for cell := range r.Recording.Cells() {
		column := score.ColumnOf(cell)
		if i := slices.Index(card.Columns, column); i >= 0 {
			suites[i].Name = column.Label()
			suites[i].Cases = append(suites[i].Cases, cellCase(card.Run, cell))
		}
	}
	suites = slices.DeleteFunc(suites, func(suite junit.Suite) bool { return len(suite.Cases) == 0 })
	preflights := card.FailedByHand()
	if len(suites) == 0 {
		preflights = card.Preflight
	}
	if len(suites) == 0 || len(preflights) > 0 {
		suite := junit.Suite{Name: "preflight"}
		for _, cell := range preflights {
			suite.Cases = append(suite.Cases, cellCase(card.Run, cell))
		}
		suites = append(suites, suite)
	}
	if len(card.Parity) > 0 {
		suite := junit.Suite{Name: "parity"}
		for _, parity := range card.Parity {
			c := junit.Case{Class: "parity", Name: scenarioLabel(card.Run, parity.Scenario)}
			if parity.Fails() {
				lines := slices.Concat(parity.Notes, parity.Reasons())
				c.Failure = &junit.Problem{Message: parity.Summary(), Type: "parity", Text: strings.Join(lines, "\n")}
			}
			suite.Cases = append(suite.Cases, c)
		}
		suites = append(suites, suite)
	}
	return junit.Write(w, "helix-bench "+card.Run.ID, suites)
}

// cellCase reports whatever leaves a run incomplete as an error, so that no CI service shows it green.
func cellCase(run recordings.Run, cell recordings.Cell) junit.Case {
	c := junit.Case{Class: score.ColumnOf(cell).Label(), Name: scenarioLabel(run, cell.Scenario), Time: junit.Seconds(cell.Duration())}
	notes := slices.Clone(cell.Warnings)
	for _, check := range cell.Checks {
		if check.NeedsSettling() || check.IsSettled() {
			notes = append(notes, check.ID+" "+check.Remark())
		}
	}
	c.Warnings = strings.Join(notes, "\n")
	if max(run.Plan.Trials, cell.Trial) > 1 {
		c.Name += fmt.Sprintf(", trial %d", cell.Trial)
	}
	scenario, _ := run.Suite.Scenario(cell.Scenario)
	problem := &junit.Problem{Message: cell.Verdict(), Type: string(cell.Status), Text: ansi.Strip(cellEntry(run, cell).text())}
	switch {
	case cell.Status == recordings.Pass && cell.Arm == recordings.WithoutSkill && scenario.NeedsSkill:
		problem.Message, problem.Type = "passes without the skill, and has needs_skill", "needs-skill"
		c.Failure = problem
	case cell.Status == recordings.Pass && cell.Standing() == verify.NotSeen:
		c.Skipped = problem
	case cell.Status == recordings.Pass:
	case cell.Status == recordings.KnownGap, cell.Status == recordings.Awaiting, cell.Arm == recordings.WithoutSkill:
		c.Skipped = problem
	case cell.Status == recordings.Fail:
		c.Failure = problem
	default:
		c.Error = problem
	}
	return c
}
