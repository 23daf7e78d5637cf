// Package command runs any program as a runtime: the prompt goes to its stdin,
// and its stdout is its reply.
package command

import (
	"context"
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
}

// New returns the runtime for settings, which must have a command.
func New(settings agent.Settings) *Runtime {
	return &Runtime{settings: settings, confine: settings.Confine != nil && *settings.Confine}
}

// Find returns the program's path, without starting it.
func (r *Runtime) Find() (string, error) {
	path, err := proc.Find(r.settings.Command[0])
	if err != nil {
		return "", fmt.Errorf("%w; install it, or fix this runtime's command", err)
	}
	return path, nil
}

// Probe checks that the program can run as the settings ask. It does not start it, since that might be costly.
func (r *Runtime) Probe(context.Context, *skill.Skill) outcome.Install {
	path, err := r.Find()
	if err == nil && r.confine {
		err = r.jail.Require()
	}
	return outcome.Install{Program: child.Fact(path, err)}
}

// Run starts the program once.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	if failure := r.Probe(ctx, nil).Program.Failure; failure != nil {
		return outcome.Outcome{Failure: failure}
	}
	env, err := r.environment(turn)
	if err != nil {
		return outcome.Outcome{Failure: child.FailureOf(err)}
	}
	program := child.Program{Args: r.settings.Command, Env: env, Stdin: turn.Prompt, Stdout: showLive(turn)}
	var confinement string
	if r.confine {
		program.Args = child.Confine(program.Args, turn.Dir, turn.Scratch)
		confinement = child.Bubblewrap
	}
	reply, exit := child.NewSession(turn).Output(ctx, program)
	if textfile.Undecodable(reply) == 0 {
		// Otherwise decoding would lose bytes.
		reply = textfile.Decode(reply)
	}
	return outcome.Outcome{Reply: reply, Setup: outcome.Setup{Confinement: confinement}, Failure: exit.Failure}
}

func (r *Runtime) environment(turn agent.Turn) ([]string, error) {
	env := append(child.Environment(slices.Concat(child.Network(), r.settings.Env)...), "PWD="+turn.Dir)
	if turn.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+turn.Role)
	} else {
		env = append(env, "HELIX_BENCH_SCENARIO="+turn.Scenario, "HELIX_BENCH_TRIAL="+strconv.Itoa(turn.Trial))
	}
	if r.confine {
		temp := filepath.Join(turn.Scratch, "tmp")
		if err := os.MkdirAll(temp, 0o700); err != nil {
			return nil, err
		}
		env = append(env, "TMPDIR="+temp)
	}
	if turn.Skill == nil {
		return env, nil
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
