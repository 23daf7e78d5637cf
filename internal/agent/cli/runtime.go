package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Runtime is an agent CLI. It is an agent.Runtime and an agent.Installer.
type Runtime struct {
	adapter   Adapter
	about     About
	settings  agent.Settings
	rehearsed bool
	script    scripted.Script
	jail      child.Jail
}

// New returns a runtime that talks to a real model.
func New(adapter Adapter, settings agent.Settings) *Runtime {
	return &Runtime{adapter: adapter, about: adapter.About(), settings: settings}
}

// Rehearse returns a runtime that talks to the scripted model. A nil script means scripted.Default.
func Rehearse(adapter Adapter, settings agent.Settings, script scripted.Script) (*Runtime, error) {
	r := New(adapter, settings)
	if r.about.Wire == nil {
		return nil, fmt.Errorf("%s cannot be rehearsed, since it cannot be pointed at the scripted model", r.about.Name)
	}
	r.rehearsed, r.script = true, script
	return r, nil
}

// Locate says why the program cannot be started, without starting it.
func (r *Runtime) Locate() error {
	_, err := r.find()
	return err
}

func (r *Runtime) find() (string, error) {
	if r.settings.Program != "" {
		path, err := proc.Find(r.settings.Program)
		if err != nil {
			return "", fmt.Errorf("%w; mend this runtime's program, or remove it to use the %s on the PATH", err, r.about.Program)
		}
		return path, nil
	}
	path, err := proc.Find(r.about.Program)
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH; %s", r.about.Program, r.about.Install)
	}
	return path, nil
}

// Installation returns the skill as a workspace holds it.
func (r *Runtime) Installation(of *skill.Skill) tree.Tree { return r.about.Installation(of) }

// Run holds a conversation of one turn, and of as many more as Turn.Again asks for.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	script := r.script
	if r.rehearsed && script == nil {
		script = scripted.Default(turn.Skill)
	}
	stage, failure := r.stage(turn, script)
	if failure != nil {
		return outcome.Outcome{Failure: failure}
	}
	defer stage.close()
	return r.converse(ctx, stage)
}

func (r *Runtime) converse(ctx context.Context, stage *stage) outcome.Outcome {
	setup := stage.setup
	log := &Log{Setup: setup, Outcome: outcome.Outcome{Confinement: stage.confinement}}
	session := child.NewSession(setup.Turn)
	for prompt := setup.Prompt; ; log.turn++ {
		listener := r.adapter.Listen(log)
		program := child.Program{
			Args: stage.command(r.adapter.Args(setup, log.Conversation)), Env: stage.env, Stdin: prompt, Stdout: listener.Stdout,
		}
		if both, ok := listener.(StderrListener); ok {
			program.Stderr = both.Stderr
		}
		log.Failure = r.verdict(log, listener, session.Run(ctx, program))
		if setup.Rehearsed() {
			disclaim(&log.Outcome)
		}
		if log.Failure != nil || setup.Again == nil || log.Conversation == "" {
			return log.Outcome
		}
		if prompt = setup.Again(log.Outcome); prompt == "" {
			return log.Outcome
		}
	}
}

// disclaim removes what a program assumes in a rehearsal: which model answered, and its list price.
func disclaim(result *outcome.Outcome) {
	result.Model = "scripted"
	if result.Usage != nil {
		result.Usage.CostUSD = nil
	}
}

// verdict trusts neither the exit status nor the output alone: programs exit
// with 0 after failing, and print a result before they crash.
func (r *Runtime) verdict(log *Log, listener Listener, exit child.Exit) *outcome.Failure {
	finished, failure := listener.Finish(exit.Stderr)
	switch {
	case !exit.Own || failure == nil && exit.Failure != nil:
		failure = exit.Failure
	case failure == nil && !finished:
		failure = Fail(outcome.Crash, r.about.Program+" exited without finishing its turn. "+exit.Stderr)
	case failure == nil:
		failure = log.denial()
	}
	if failure != nil && failure.Cause == outcome.Auth && !log.Setup.Rehearsed() {
		failure.Detail = strings.TrimSuffix(failure.Detail, ".") + "; " + r.about.LogIn
	}
	return failure
}
