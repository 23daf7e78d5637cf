// Package command runs any program as a runtime: the prompt goes to its stdin,
// and its stdout is its reply.
package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Runtime is a program from the configuration.
type Runtime struct {
	settings agent.Settings
	confine  bool
	jail     child.Jail
	packaged child.Packaged
}

// New returns the runtime for settings, which must have a command.
func New(settings agent.Settings) *Runtime {
	return &Runtime{settings: settings, confine: settings.Confine != nil && *settings.Confine}
}

// Find returns the program's path, without starting it.
func (r *Runtime) Find(ctx context.Context) (string, error) {
	_, path, err := r.find(ctx)
	return path, err
}

// find also returns the image that holds the program, if the settings name one.
func (r *Runtime) find(ctx context.Context) (*child.Image, string, error) {
	if r.settings.Container != "" {
		return r.packaged.Find(ctx, r.settings, r.settings.Command[0])
	}
	path, err := proc.Find(r.settings.Command[0])
	if err != nil {
		return nil, "", fmt.Errorf("%w; install it, or fix this runtime's command", err)
	}
	if r.confine {
		err = r.jail.Require()
	}
	return nil, path, err
}

// Probe checks that the program can run as the settings ask. It does not start it, since that might be costly.
func (r *Runtime) Probe(ctx context.Context, _ *skill.Skill) outcome.Install {
	image, path, err := r.find(ctx)
	return outcome.Install{Program: child.Fact(path, err), Image: image.Record()}
}

// Run starts the program for the prompt, and again for each further message.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	image, _, err := r.find(ctx)
	if err != nil {
		return outcome.Outcome{Failure: child.FailureOf(err)}
	}
	env, err := r.environment(turn)
	if err != nil {
		return outcome.Outcome{Failure: child.FailureOf(err)}
	}
	program := child.Program{Args: r.settings.Command, Stdin: turn.Prompt, Stdout: showLive(turn)}
	var setup outcome.Setup
	switch {
	case image != nil:
		program.Runner = image.Container(child.Mount{Path: turn.Dir}, child.Mount{Path: turn.Scratch})
		setup = outcome.Setup{Confinement: image.Engine, Image: image.Record()}
	case r.confine:
		program.Runner = child.Jailed(turn.Dir, turn.Scratch)
		setup.Confinement = child.Bubblewrap
	}
	session := child.NewSession(turn)
	for number := 1; ; number++ {
		program.Env = slices.Concat(env, turn.Env, []string{"HELIX_BENCH_TURN=" + strconv.Itoa(number)})
		reply, exit := session.Output(ctx, program)
		if textfile.Undecodable(reply) == 0 {
			// Otherwise decoding would lose bytes.
			reply = textfile.Decode(reply)
		}
		result := outcome.Outcome{Reply: reply, Setup: setup, Failure: exit.Failure}
		if result.Failure != nil || turn.Again == nil {
			return result
		}
		if program.Stdin = turn.Again(result); program.Stdin == "" {
			return result
		}
	}
}

func (r *Runtime) environment(turn agent.Turn) ([]string, error) {
	env := append(child.Environment(slices.Concat(child.Network(), r.settings.Env)...), "PWD="+turn.StartDir())
	if turn.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+turn.Role)
	} else {
		env = append(env, "HELIX_BENCH_SCENARIO="+turn.Scenario, "HELIX_BENCH_TRIAL="+strconv.Itoa(turn.Trial))
	}
	temp, home := filepath.Join(turn.Scratch, "tmp"), filepath.Join(turn.Scratch, "home")
	var err error
	switch {
	case r.settings.Container != "":
		err = errors.Join(os.MkdirAll(temp, 0o700), os.MkdirAll(home, 0o700))
		env = append(env, "TMPDIR="+temp, "HOME="+home)
	case r.confine:
		err = os.MkdirAll(temp, 0o700)
		env = append(env, "TMPDIR="+temp)
	}
	if err != nil || turn.Skill == nil {
		return env, err
	}
	staged := filepath.Join(turn.Scratch, "skill")
	return append(env, "HELIX_BENCH_SKILL="+staged), turn.Skill.Tree.Write(staged)
}

// showLive emits the first lines of the reply as they come.
func showLive(turn agent.Turn) func([]byte) *outcome.Failure {
	const maxLines, maxBytes = 2000, 1 << 20
	var lines, size int
	return func(line []byte) *outcome.Failure {
		lines++
		size += len(line)
		if lines <= maxLines && size <= maxBytes {
			turn.Notify(outcome.Event{Kind: outcome.Say, Text: strings.TrimSuffix(textfile.Decode(string(line)), "\n")})
		}
		return nil
	}
}
