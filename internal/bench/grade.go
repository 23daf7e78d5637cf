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
	commands, err := capture.Complete(ctx, verify.Commands(scenario.Checks), exact)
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
		sameVerdict := result.Status == quotable[i].Status && result.Unsure == quotable[i].Unsure
		if sameVerdict && len(result.Deviations) == len(quotable[i].Deviations) {
			graded.Checks[i] = quotable[i]
		} else {
			graded.Checks[i] = b.withoutQuotations(result)
			graded.Struck = append(graded.Struck, result.ID)
		}
	}
	// The facts that decide parity come from the exact work. Only the others quote the agent.
	graded.Shape.Must, graded.Shape.May = b.redactFacts(graded.Shape.Must), quotableShape.May
	for id, topics := range graded.Shape.Causes {
		graded.Shape.Causes[id] = b.redactFacts(topics)
	}
	return graded, nil
}

// withoutQuotations keeps a result's status and places, and none of its text.
func (b *Bench) withoutQuotations(result verify.Result) verify.Result {
	const text = "this rests on text that was struck out as a secret, so it is not quoted"
	for i, evidence := range result.Evidence {
		result.Evidence[i] = verify.Evidence{Path: b.Secrets.Text(evidence.Path), Line: evidence.Line, Text: text}
	}
	result.Evidence = slices.Compact(result.Evidence)
	if result.Unsure {
		result.Doubt = text
	}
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

// Cell returns a cell of a run with the checks, and all that follows from them.
func (g Graded) Cell(run recordings.Run, cell recordings.Cell) recordings.Cell {
	cell = run.WithChecks(cell, g.Checks)
	cell.Shape, cell.Struck = g.Shape, g.Struck
	for _, warning := range g.Warnings {
		if !slices.Contains(cell.Warnings, warning) {
			cell.Warnings = append(cell.Warnings, warning)
		}
	}
	return cell
}

// RuleOf explains a recorded check, as far as today's suite has it.
func (b *Bench) RuleOf(run recordings.Run, scenarioID string, result verify.Result) string {
	if scenario, err := b.Suite.Find(scenarioID); err == nil && b.SameSuite(run) == nil {
		for _, check := range scenario.Checks {
			if check.ID == result.ID {
				return check.Explain()
			}
		}
	}
	return "The suite that is loaded has no such check; give the run's own with --suite."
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
