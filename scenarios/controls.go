package scenarios

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent"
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
	kind   ControlKind
	check  string
	answer agent.Answer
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
	work := scenario.Played(t.answer)
	for _, command := range verify.Commands(scenario.Checks) {
		then, _ := work.AfterTurn(command.Turn)
		results, err := run(ctx, []outcome.Command{{Run: command.Run, Timeout: command.Timeout}}, nil, then.Start, then.End)
		if err != nil {
			control.Fault = "cannot run a check's command: " + err.Error()
			return control
		}
		for _, result := range results {
			result.Turn = command.Turn
			work.Commands = append(work.Commands, result)
		}
	}
	control.Results, _ = s.Grade(scenario, work.Input(), t.kind == ReferencePasses)
	control.Fault = t.fault(control.Results)
	return control
}

// Played is the outcome that a control leaves when it plays an answer to the scenario.
func (s *Scenario) Played(answer agent.Answer) outcome.Outcome {
	work := outcome.Outcome{Prompt: s.Prompt(), Start: s.Start.Tree, End: s.Start.Tree}
	work.ReportsTools = answer.ReportsTools || s.Answers.Reference.ReportsTools
	turns := answer.ByTurn()
	for i := range len(s.Conversation) + 1 {
		if i > 0 {
			work.Earlier = append(work.Earlier, outcome.TurnEnd{End: work.End, Reply: work.Reply})
			work.Events = append(work.Events, outcome.Event{Kind: outcome.User, Text: s.Conversation[i-1]})
			work.Reply = ""
		}
		if i < len(turns) {
			play(&work, turns[i])
		}
	}
	return work
}

func play(work *outcome.Outcome, turn agent.AnswerTurn) {
	var changes []tree.Change
	for _, step := range turn.Steps {
		work.Events = append(work.Events, step.Events(strconv.Itoa(len(work.Events)))...)
		if step.Change.Path != "" {
			changes = append(changes, step.Change)
		}
	}
	work.End, work.Reply = work.End.Changed(changes), turn.Reply
	if turn.Reply != "" {
		work.Events = append(work.Events, outcome.Event{Kind: outcome.Say, Text: turn.Reply})
	}
}

func (t controlCase) fault(results verify.Results) string {
	isOpenRubric := func(r verify.Result) bool { return r.Kind == verify.RubricKind && r.Unsure }
	failed := slices.DeleteFunc(slices.Clone(results), func(r verify.Result) bool { return r.Status != verify.Fail || isOpenRubric(r) })
	switch {
	case t.kind == ReferencePasses && len(failed) > 0:
		return fmt.Sprintf("the reference answer fails %s under --strict: %s", failed[0].ID, failed[0].Evidence[0])
	case t.kind == ReferencePasses && results.Status() == verify.Skip:
		return "no check applies to the reference answer"
	case t.kind == CheckCanFail && !slices.ContainsFunc(failed, func(r verify.Result) bool { return r.ID == t.check }):
		return t.check + " does not fail on the change that should break it"
	case (t.kind == NoopFails || t.kind == FlawedFails) && results.Status() != verify.Fail:
		return fmt.Sprintf("the %s answer does not fail", t.kind)
	}
	return ""
}
