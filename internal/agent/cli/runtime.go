package cli

import (
	"cmp"
	"context"
	"fmt"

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
	packaged  child.Packaged
}

// New returns a runtime that talks to a real model.
func New(adapter Adapter, settings agent.Settings) *Runtime {
	return &Runtime{adapter: adapter, about: adapter.About(), settings: settings}
}

// Rehearse returns a runtime that talks to the scripted model. A nil script means that of the settings, or else scripted.Default.
func Rehearse(adapter Adapter, settings agent.Settings, script scripted.Script) (r *Runtime, err error) {
	r = &Runtime{adapter: adapter, about: adapter.About(), settings: settings, rehearsed: true, script: script}
	if r.about.Tools == nil {
		return nil, fmt.Errorf("%s cannot be rehearsed, since it cannot be pointed at the scripted model", r.about.Program)
	}
	if script == nil && settings.Script != "" {
		r.script, err = scripted.Load(settings.Script)
	}
	return r, err
}

// Find returns the program's path, without starting it.
func (r *Runtime) Find(ctx context.Context) (string, error) {
	_, path, err := r.find(ctx)
	return path, err
}

// find also returns the image that holds the program, if the settings name one.
func (r *Runtime) find(ctx context.Context) (*child.Image, string, error) {
	program := cmp.Or(r.settings.Program, r.about.Program)
	if r.settings.Container != "" {
		return r.packaged.Find(ctx, r.settings, program)
	}
	path, err := proc.Find(program)
	switch {
	case err == nil:
		return nil, path, nil
	case r.settings.Program != "":
		return nil, "", fmt.Errorf("%w; fix this runtime's program, or remove it to use the %s on the PATH", err, r.about.Program)
	}
	return nil, "", proc.NotInstalled(fmt.Errorf("%s is not on the PATH; %s", r.about.Program, r.about.Install))
}

// Installation returns the skill as a workspace holds it.
func (r *Runtime) Installation(of *skill.Skill) tree.Tree { return r.about.Installation(of) }

// Run holds a conversation of one turn, and of as many more as Turn.Again asks for.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) (result outcome.Outcome) {
	script := r.script
	switch {
	case !r.rehearsed || script != nil:
	case turn.Answers.Reference.ReportsTools:
		script = scripted.Default(nil) // the answer itself says whether the skill is loaded
	default:
		script = scripted.Default(turn.Skill)
	}
	if err := r.stage(ctx, turn, script, func(s Setup) { result = r.converse(ctx, s) }); err != nil {
		result.Failure = child.FailureOf(err)
	}
	return result
}
