package scenarios

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/fixtures"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// ControlKind says what a control expects.
type ControlKind string

// The controls, which show that a suite's checks tell right from wrong.
const (
	ReferencePasses ControlKind = "reference"
	NoopFails       ControlKind = "noop"
	FlawedFails     ControlKind = "flawed"
	// CheckCanFail is a small change to the reference answer that must fail one check.
	CheckCanFail ControlKind = "broken-by"
)

// controlCase is a control that has not been run.
type controlCase struct {
	kind  ControlKind
	check string
	state fixtures.State
}

// Control is the result of grading an answer whose verdict is known.
type Control struct {
	Scenario string
	Kind     ControlKind
	// Check is the id of the check that a CheckCanFail control is for.
	Check string
	// Fault is empty when the verdict was the expected one.
	Fault   string
	Results verify.Results
}

// CommandRunner runs, on the end tree, each command that known has no result for. It returns all the results.
type CommandRunner func(
	ctx context.Context, commands []outcome.Command, known []outcome.CommandResult, start, end tree.Tree,
) ([]outcome.CommandResult, error)

// RunControls grades every prepared answer of the suite.
func (s *Suite) RunControls(ctx context.Context, run CommandRunner) []Control {
	var controls []Control
	for _, scenario := range s.Scenarios {
		for _, t := range scenario.controls {
			controls = append(controls, s.control(ctx, run, scenario, t))
		}
	}
	return controls
}

func (s *Suite) control(ctx context.Context, run CommandRunner, scenario *Scenario, t controlCase) Control {
	control := Control{Scenario: scenario.ID, Kind: t.kind, Check: t.check}
	commands, err := run(ctx, verify.Commands(scenario.Checks), nil, scenario.Start.Tree, t.state.Tree)
	if err != nil {
		control.Fault = "cannot run a check's command: " + err.Error()
		return control
	}
	control.Results, _ = s.Grade(scenario, verify.Input{
		Start: scenario.Start.Tree, Prompt: scenario.Prompt(), Commands: commands,
		Outcome: outcome.Outcome{End: t.state.Tree, Reply: t.state.Reply},
	}, t.kind == ReferencePasses)
	control.Fault = t.fault(control.Results)
	return control
}

func (t controlCase) fault(results verify.Results) string {
	failed := slices.DeleteFunc(slices.Clone(results), func(r verify.Result) bool { return r.Status != verify.Fail })
	switch {
	case t.kind == ReferencePasses && len(failed) > 0:
		return fmt.Sprintf("the reference answer fails %s under --strict: %s", failed[0].ID, failed[0].Evidence[0])
	case t.kind == ReferencePasses && results.Status() != verify.Pass:
		return "no check applies to the reference answer"
	case t.kind == CheckCanFail && !slices.ContainsFunc(failed, func(r verify.Result) bool { return r.ID == t.check }):
		return t.check + " does not fail on the change that should break it"
	case (t.kind == NoopFails || t.kind == FlawedFails) && results.Status() != verify.Fail:
		return fmt.Sprintf("the %s answer does not fail", t.kind)
	}
	return ""
}
