package bench

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Graded is what the checks made of an outcome. Nothing in it holds a secret.
type Graded struct {
	// Outcome is redacted, and has the results of the commands that the checks asked for.
	Outcome outcome.Outcome
	Checks  verify.Results
	Shape   parity.Shape
	// Struck lists the checks that would say otherwise of the redacted outcome.
	Struck   []string
	Warnings []string
}

// Grade runs a scenario's checks on an outcome as it really is, and only then redacts it.
func (b *Bench) Grade(ctx context.Context, scenario *scenarios.Scenario, exact outcome.Outcome, strict bool) (Graded, error) {
	commands, err := capture.Missing(ctx, verify.Commands(scenario.Checks), exact.Commands, exact.Start, exact.End)
	if err != nil {
		return Graded{}, fmt.Errorf("cannot run a check's command: %w", err)
	}
	exact.Commands = commands
	graded := Graded{Outcome: b.Redact(scenario, exact)}
	graded.Checks, graded.Shape = b.Suite.Grade(scenario, exact.Input(), strict)
	graded.Warnings = encodingWarnings(graded.Outcome)
	if reflect.DeepEqual(graded.Outcome, exact) {
		return graded, nil
	}

	// Evidence quotes and clips the work, so it is taken from a second grading that saw no secret.
	quotable, quotableShape := b.Suite.Grade(scenario, graded.Outcome.Input(), strict)
	for i, result := range graded.Checks {
		if result.Status == quotable[i].Status && len(result.Deviations) == len(quotable[i].Deviations) {
			graded.Checks[i] = quotable[i]
		} else {
			graded.Checks[i] = b.withoutQuotations(result)
			graded.Struck = append(graded.Struck, result.ID)
		}
	}
	// The facts that decide parity come from the exact work. Only the others quote the agent.
	graded.Shape = parity.Shape{Must: b.redactFacts(graded.Shape.Must), May: quotableShape.May}
	return graded, nil
}

// withoutQuotations keeps a result's status and places, and none of its text.
func (b *Bench) withoutQuotations(result verify.Result) verify.Result {
	const text = "this rests on text that was struck out as a secret, so it is not quoted"
	for i, evidence := range result.Evidence {
		result.Evidence[i] = verify.Evidence{Path: b.Secrets.Text(evidence.Path), Line: evidence.Line, Text: text}
	}
	result.Evidence = slices.Compact(result.Evidence)
	if len(result.Deviations) > 0 {
		result.Deviations = []string{text}
	}
	return result
}

func (b *Bench) redactFacts(facts []string) []string {
	for i, fact := range facts {
		facts[i] = b.Secrets.Text(fact)
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// encodingWarnings names the written text files that are in another encoding than UTF-8.
func encodingWarnings(work outcome.Outcome) []string {
	const most = 10
	var warnings []string
	for _, change := range tree.Diff(work.Start, work.End) {
		file := change.After
		isText := file.Readable() && (tree.IsMarkdown(file.Path) || !textfile.IsBinary(file.Data))
		if !isText || len(warnings) == most {
			continue
		}
		if err := textfile.Check(file.Path, file.Data); err != nil {
			warnings = append(warnings, err.Error())
		}
	}
	return warnings
}

// Cell returns a cell of a run with the checks, and the status that follows from them and the run's known gaps.
func (g Graded) Cell(run recordings.Run, cell recordings.Cell) recordings.Cell {
	cell.Checks, cell.Shape, cell.Struck = g.Checks, g.Shape, g.Struck
	cell.Status = recordings.StatusOf(g.Checks.Status())
	cell.Cause, cell.Reason, cell.Detail, cell.Tag = "", "", "", ""
	if cell.Status == recordings.Skipped {
		cell.Reason, cell.Detail = recordings.NothingApplies, "every check that could block was skipped"
	}
	if gap, listed := run.GapOf(cell); listed && cell.Status == recordings.Fail {
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gap.Tag, gap.Reason
	}
	for _, warning := range g.Warnings {
		if !slices.Contains(cell.Warnings, warning) {
			cell.Warnings = append(cell.Warnings, warning)
		}
	}
	return cell
}

// SkillFailure gives a cause to a preflight check that failed on the skill's files, or is nil.
func SkillFailure(checks verify.Results) *outcome.Failure {
	for _, check := range checks {
		if check.Blocks() {
			return &outcome.Failure{Cause: outcome.NotInstalled, Detail: check.Evidence[0].String()}
		}
	}
	return nil
}
