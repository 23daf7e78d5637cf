package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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

// Find returns the program's path, without starting it.
func (r *Runtime) Find() (string, error) {
	path, err := proc.Find(cmp.Or(r.settings.Program, r.about.Program))
	switch {
	case err == nil:
		return path, nil
	case r.settings.Program != "":
		return "", fmt.Errorf("%w; fix this runtime's program, or remove it to use the %s on the PATH", err, r.about.Program)
	}
	return "", proc.NotInstalled(fmt.Errorf("%s is not on the PATH; %s", r.about.Program, r.about.Install))
}

// Installation returns the skill as a workspace holds it.
func (r *Runtime) Installation(of *skill.Skill) tree.Tree { return r.about.Installation(of) }

// Run holds a conversation of one turn, and of as many more as Turn.Again asks for.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	script := r.script
	if r.rehearsed && script == nil {
		script = scripted.Default(turn.Skill)
	}
	staged, err := r.stage(turn, script)
	if err != nil {
		return outcome.Outcome{Failure: child.FailureOf(err)}
	}
	defer staged.close()
	return r.converse(ctx, turn, staged)
}

func (r *Runtime) converse(ctx context.Context, turn agent.Turn, staged stage) outcome.Outcome {
	result := outcome.Outcome{Confinement: staged.confinement}
	log := Log{session: child.NewSession(turn), secrets: turn.Secrets, dir: turn.Dir}
	prompt := turn.Prompt
	var conversation string
	for next := 2; ; next++ {
		report := r.takeTurn(ctx, staged, &log, conversation, prompt)
		conversation = cmp.Or(report.Conversation, conversation)
		result.Reply = cmp.Or(report.Reply, result.Reply)
		result.Model = cmp.Or(child.Summary(turn.Secrets, report.Model), result.Model)
		result.Usage = cmp.Or(report.Usage, result.Usage)
		result.ReportsTools = report.ReportsTools
		result.Failure = report.Failure
		if staged.setup.Rehearsed() {
			// The program only assumes which model answered, and its price.
			result.Model = "scripted"
			if result.Usage != nil {
				result.Usage.CostUSD = nil
			}
		}
		if result.Failure != nil || turn.Again == nil || conversation == "" {
			return result
		}
		prompt = turn.Again(result)
		if prompt == "" {
			return result
		}
		log.idPrefix = fmt.Sprintf("%d/", next)
	}
}

// takeTurn runs the program once. It trusts neither the exit status nor the output
// alone: programs exit with 0 after failing, and print a result before they crash.
func (r *Runtime) takeTurn(ctx context.Context, staged stage, log *Log, conversation, prompt string) Report {
	log.calls = map[string][]outcome.Event{}
	parser := r.adapter.Parser(staged.setup, log)
	program := child.Program{
		Args: slices.Concat(staged.command, r.adapter.Args(staged.setup, conversation)), Env: staged.env, Stdin: prompt,
		Stdout: func(line []byte) *outcome.Failure {
			failure := parser.Stdout(line)
			return cmp.Or(failure, log.overflow)
		},
	}
	if both, ok := parser.(interface{ Stderr([]byte) *outcome.Failure }); ok {
		program.Stderr = both.Stderr
	}
	exit := log.session.Run(ctx, program)
	report := parser.Finish(exit.Stderr)
	if len(report.Reply) > child.TextLimit {
		report.Reply = child.Excerpt(log.secrets, report.Reply)
		log.overflow = child.OverLimit("the reply", child.TextLimit)
	}

	failure := cmp.Or(report.Failure, exit.Failure, log.overflow)
	switch {
	case !exit.Exited:
		failure = exit.Failure
	case failure == nil && !report.Finished:
		failure = outcome.Fail(outcome.Crash, r.about.Program+" exited without finishing its turn. "+exit.Stderr)
	case failure == nil:
		failure = denial(staged.setup, log.denied)
	}
	if failure != nil {
		failure.Detail = child.Summary(log.secrets, failure.Detail)
		if failure.Cause == outcome.Auth && !staged.setup.Rehearsed() {
			failure.Detail = strings.TrimSuffix(failure.Detail, ".") + "; " + r.about.LogIn
		}
	}
	report.Failure = failure
	return report
}
