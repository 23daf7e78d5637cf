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

// Run leaves ReportsTools false, so that a control is not asked whether it used the skill.
func (pick player) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	if failure := agent.Stopped(ctx); failure != nil {
		return outcome.Outcome{Failure: failure}
	}
	answer := pick(turn.Answers)
	transcript := cmp.Or(turn.Transcript, io.Discard)
	tools := map[tree.Op]string{tree.Added: "create", tree.Modified: "edit", tree.Deleted: "delete"}
	for i, change := range answer.Changes {
		id := strconv.Itoa(i + 1)
		turn.Notify(outcome.Event{Kind: outcome.Call, ID: id, Tool: tools[change.Op], Action: outcome.Write, Target: change.Path})
		if err := tree.Apply(turn.Dir, []tree.Change{change}); err != nil {
			turn.Notify(outcome.Event{Kind: outcome.Result, ID: id, Text: err.Error(), Failed: true})
			return outcome.Outcome{Failure: outcome.Fail(outcome.Crash, err.Error())}
		}
		turn.Notify(outcome.Event{Kind: outcome.Result, ID: id})
		fmt.Fprintln(transcript, change.Op, change.Path)
	}
	if answer.Reply != "" {
		turn.Notify(outcome.Event{Kind: outcome.Say, Text: answer.Reply})
		fmt.Fprintln(transcript, answer.Reply)
	}
	return outcome.Outcome{Reply: answer.Reply}
}
