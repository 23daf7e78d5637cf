// Package agent is the interface between the bench and whatever does the work.
// Each runtime is a sub-package.
package agent

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Runtime does the work of a scenario.
type Runtime interface {
	// Probe looks at the installation, and spends no tokens. The skill may be nil.
	Probe(ctx context.Context, with *skill.Skill) outcome.Install
	// Run takes one turn. When it returns, nothing that it started is alive.
	// A deadline on ctx ends the turn as a timeout, and any other cancellation
	// as interrupted. The caller completes the outcome.
	Run(ctx context.Context, turn Turn) outcome.Outcome
}

// Installer is a runtime that can find a skill inside a workspace, for a
// person who starts the program there.
type Installer interface {
	// Installation returns the files to add to the workspace.
	Installation(of *skill.Skill) tree.Tree
}

// Turn is one piece of work.
type Turn struct {
	Scenario string
	Trial    int
	// Role, unless empty, makes this a turn in the user's own project and not a
	// scenario: it needs no skill, and the project's instructions are kept.
	Role   string
	Prompt string
	// NoTools asks for an answer in words alone: an agent CLI offers its model no tool.
	NoTools bool
	// Env are further variables for the program, as NAME=value.
	Env []string
	// Dir is the workspace, as an absolute path free of links.
	Dir string
	// Cwd is the folder of the workspace in which the program starts, or "" for its top.
	Cwd string
	// Scratch is an empty folder outside the workspace, removed after the turn.
	Scratch string
	// Skill is nil when the turn runs without one.
	Skill *skill.Skill
	// Answers are the fixture's, for controls and rehearsals. They must not reach a real agent.
	Answers Answers
	// Emit takes each event as it happens, and stamps its time. Any goroutine may call it.
	Emit func(outcome.Event)
	// Transcript takes the program's raw output, in whole lines. Any goroutine may write to it.
	Transcript io.Writer
	// Secrets must be redacted from any text before it is clipped, since half a secret is not found later.
	Secrets redact.Redactor
	// Again, unless nil, is asked after each finished turn, while nothing runs,
	// for the prompt of a further turn in the same conversation. An empty prompt
	// ends the work. A runtime that has no conversations never asks.
	Again func(outcome.Outcome) (prompt string)
}

// StartDir is the absolute path of the folder in which the program starts.
func (t Turn) StartDir() string { return filepath.Join(t.Dir, filepath.FromSlash(t.Cwd)) }

// Stopped is the failure of a turn whose context has ended, or nil.
func Stopped(ctx context.Context) *outcome.Failure {
	switch {
	case ctx.Err() == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded), errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		return outcome.Fail(outcome.Timeout, "it did not finish in the time allowed")
	}
	return outcome.Fail(outcome.Interrupted, "it was stopped before it finished")
}

// Notify passes an event to Emit, if there is one.
func (t Turn) Notify(event outcome.Event) {
	if t.Emit != nil {
		t.Emit(event)
	}
}

// Source says whose work a result is.
type Source string

// The sources of a result. Only the first two say anything about the skill.
const (
	FromAgent     Source = "agent"
	FromPerson    Source = "manual"
	FromControl   Source = "control"
	FromRehearsal Source = "rehearsed"
)

// Gap is a known failure of a runtime, which is not the skill's fault.
type Gap struct {
	Tag string `yaml:"tag" json:"tag"`
	// Runtime is a runtime's name, or that of the built-in one that it varies.
	Runtime   string   `yaml:"runtime" json:"runtime"`
	Scenarios []string `yaml:"scenarios" json:"scenarios"`
	Reason    string   `yaml:"reason" json:"reason"`
}

// Covers reports whether the gap applies to a scenario on a runtime, given with the built-in one that it varies.
func (g Gap) Covers(scenario, runtime, base string) bool {
	return (g.Runtime == runtime || g.Runtime == base) && slices.Contains(g.Scenarios, scenario)
}
