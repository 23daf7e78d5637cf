package agent

import (
	"cmp"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Answers are a fixture's two answers to a scenario.
type Answers struct {
	Reference, Flawed Answer
}

// Answer is a prepared piece of work: changes to the start tree, and a reply.
type Answer struct {
	Changes []tree.Change
	Reply   string
	// Turns, unless nil, spell the same work out by turn and step.
	Turns []AnswerTurn
	// ReportsTools is true when the steps stand for every tool call.
	ReportsTools bool
}

// AnswerTurn is one turn of an answer.
type AnswerTurn struct {
	Steps []Step
	Reply string
}

// Step is one thing that an answer does. One of its fields is set, and Change goes with Write.
type Step struct {
	Skill  string      `yaml:"skill"`
	Read   string      `yaml:"read"`
	Shell  string      `yaml:"shell"`
	Write  string      `yaml:"write"`
	Say    string      `yaml:"say"`
	Change tree.Change `yaml:"-"`
}

// Writes returns a step for each change.
func Writes(changes []tree.Change) (steps []Step) {
	for _, change := range changes {
		steps = append(steps, Step{Write: change.Path, Change: change})
	}
	return steps
}

// ByTurn returns the answer's turns, of which there is at least one.
func (a Answer) ByTurn() []AnswerTurn {
	if a.Turns != nil {
		return a.Turns
	}
	return []AnswerTurn{{Steps: Writes(a.Changes), Reply: a.Reply}}
}

// Events are the step as a transcript shows it: words, or a call with the given id and its result.
func (s Step) Events(id string) []outcome.Event {
	call := outcome.Event{Kind: outcome.Call, ID: id, Target: cmp.Or(s.Skill, s.Read, s.Shell, s.Write)}
	switch {
	case s.Say != "":
		return []outcome.Event{{Kind: outcome.Say, Text: s.Say}}
	case s.Skill != "":
		call.Action = outcome.UseSkill
	case s.Read != "":
		call.Action = outcome.Read
	case s.Shell != "":
		call.Action = outcome.Shell
	default:
		call.Action = outcome.Write
	}
	tools := map[tree.Op]string{tree.Added: "create", tree.Modified: "edit", tree.Deleted: "delete"}
	call.Tool = cmp.Or(tools[s.Change.Op], string(call.Action))
	return []outcome.Event{call, {Kind: outcome.Result, ID: id}}
}
