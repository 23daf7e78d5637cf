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

// These bound what a live view is shown. The reply is always whole.
const (
	liveLines = 2000
	liveBytes = 1 << 20
)

// Runtime is a program from the configuration.
type Runtime struct {
	settings agent.Settings
	jail     child.Jail
}

// New returns the runtime for settings, which must have a command.
func New(settings agent.Settings) *Runtime { return &Runtime{settings: settings} }

// Locate says why the program cannot be started, without starting it.
func (r *Runtime) Locate() error {
	_, err := r.find()
	return err
}

func (r *Runtime) find() (string, error) {
	path, err := proc.Find(r.settings.Command[0])
	if err != nil {
		return "", fmt.Errorf("%w; install it, or mend this runtime's command", err)
	}
	return path, nil
}

func (r *Runtime) confined() bool { return r.settings.Confine != nil && *r.settings.Confine }

// prepare returns the program's path, if it can be run as the settings ask.
func (r *Runtime) prepare() (string, *outcome.Failure) {
	path, err := r.find()
	if err == nil && r.confined() {
		if err = r.jail.Check(); err != nil {
			err = fmt.Errorf("confine is set, but %w", err)
		}
	}
	if err != nil {
		return "", &outcome.Failure{Cause: outcome.NotInstalled, Detail: err.Error()}
	}
	return path, nil
}

// Probe finds the program. It does not start it, since that might be costly.
func (r *Runtime) Probe(context.Context, *skill.Skill) outcome.Install {
	path, failure := r.prepare()
	return outcome.Install{Program: outcome.Fact{Seen: path, Failure: failure}}
}

// Run starts the program once.
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) outcome.Outcome {
	var result outcome.Outcome
	if _, result.Failure = r.prepare(); result.Failure != nil {
		return result
	}
	env, err := r.environment(turn)
	if err != nil {
		return outcome.Outcome{Failure: child.Crash(err)}
	}
	args := r.settings.Command
	if r.confined() {
		args, result.Confinement = r.jail.Wrap(args, turn.Dir, turn.Scratch), child.Bubblewrap
	}
	reply := reply{turn: turn}
	exit := child.NewSession(turn).Run(ctx, child.Program{Args: args, Env: env, Stdin: turn.Prompt, Stdout: reply.add})
	result.Reply, result.Failure = textfile.Decode(reply.text.String()), exit.Failure
	return result
}

func (r *Runtime) environment(turn agent.Turn) ([]string, error) {
	env := append(child.Environment(slices.Concat(child.Network(), r.settings.Env)...), "PWD="+turn.Dir)
	if turn.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+turn.Role)
	} else {
		env = append(env, "HELIX_BENCH_SCENARIO="+turn.Scenario, "HELIX_BENCH_TRIAL="+strconv.Itoa(turn.Trial))
	}
	if r.confined() {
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

// reply gathers stdout, and shows its lines as they come.
type reply struct {
	turn  agent.Turn
	text  strings.Builder
	lines int
}

func (r *reply) add(line []byte) *outcome.Failure {
	r.text.Write(line)
	if r.lines++; r.lines <= liveLines && r.text.Len() <= liveBytes {
		r.turn.Tell(outcome.Event{Kind: outcome.Say, Text: strings.TrimSuffix(textfile.Decode(string(line)), "\n")})
	}
	return nil
}
