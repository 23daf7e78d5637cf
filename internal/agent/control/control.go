// Package control holds the runtimes that play prepared answers. They show
// that the checks can pass and can fail, and say nothing about a skill.
package control

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Reference plays the known-good answer.
func Reference() agent.Runtime {
	return player(func(a agent.Answers) agent.Answer { return a.Reference })
}

// Flawed plays the plausible wrong answer.
func Flawed() agent.Runtime {
	return player(func(a agent.Answers) agent.Answer { return a.Flawed })
}

// Noop changes nothing and says nothing.
func Noop() agent.Runtime {
	return player(func(agent.Answers) agent.Answer { return agent.Answer{} })
}

// player picks the answer that it plays.
type player func(agent.Answers) agent.Answer

func (player) Probe(context.Context, *skill.Skill) outcome.Install { return outcome.Install{} }

// Run plays the prepared answer. It reports tool calls only if the scenario's answers list them.
// Elsewhere a control is not asked whether it used the skill.
func (pick player) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	if failure := agent.Stopped(ctx); failure != nil {
		return outcome.Outcome{Failure: failure}
	}
	answer := pick(turn.Answers)
	result := outcome.Outcome{ReportsTools: answer.ReportsTools || turn.Answers.Reference.ReportsTools}
	turns := answer.ByTurn()
	played := 0
	for i := 0; ; i++ {
		var now agent.AnswerTurn
		if i < len(turns) {
			now = turns[i]
		}
		if err := play(turn, now, played); err != nil {
			return outcome.Outcome{Failure: outcome.Fail(outcome.Crash, err.Error())}
		}
		played += len(now.Steps)
		result.Reply = now.Reply
		if turn.Again == nil || turn.Again(result) == "" {
			return result
		}
	}
}

// play makes one turn's changes, and only shows its other steps. They are numbered after those already played.
func play(turn agent.Turn, answer agent.AnswerTurn, played int) error {
	transcript := cmp.Or(turn.Transcript, io.Discard)
	for i, step := range answer.Steps {
		if step.Change.Path != "" {
			if err := tree.Apply(turn.Dir, []tree.Change{step.Change}); err != nil {
				return err
			}
			fmt.Fprintln(transcript, step.Change.Op, step.Change.Path)
		}
		for _, event := range step.Events(strconv.Itoa(played + i + 1)) {
			turn.Notify(event)
		}
	}
	if answer.Reply != "" {
		turn.Notify(outcome.Event{Kind: outcome.Say, Text: answer.Reply})
		fmt.Fprintln(transcript, answer.Reply)
	}
	return nil
}
