package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
func (r *Runtime) Run(ctx context.Context, turn agent.Turn) (result outcome.Outcome) {
	script := r.script
	if r.rehearsed && script == nil {
		script = scripted.Default(turn.Skill)
	}
	if err := r.stage(turn, script, func(s Setup) { result = r.converse(ctx, s) }); err != nil {
		result.Failure = child.FailureOf(err)
	}
	return result
}

func (r *Runtime) converse(ctx context.Context, s Setup) outcome.Outcome {
	result := outcome.Outcome{Setup: outcome.Setup{Confinement: s.confinement}}
	log := &Log{setup: s, session: child.NewSession(s.turn)}
	prompt := s.Prompt
	var conversation string
	for next := 2; ; next++ {
		result.Failure = r.takeTurn(ctx, s, log, conversation, prompt)
		conversation = cmp.Or(log.Conversation, conversation)
		result.Reply = cmp.Or(log.Reply, result.Reply)
		result.Model = cmp.Or(child.Summary(s.turn.Secrets, log.Model), result.Model)
		result.Usage = cmp.Or(log.Usage, result.Usage)
		result.ReportsTools = log.ReportsTools
		if s.Rehearsed() {
			// The program only assumes which model answered, and its price.
			result.Model = "scripted"
			if result.Usage != nil {
				result.Usage.CostUSD = nil
			}
		}
		if result.Failure != nil || !s.Resumable || conversation == "" {
			return result
		}
		prompt = s.turn.Again(result)
		if prompt == "" {
			return result
		}
		log = &Log{setup: s, session: log.session, Tokens: log.Tokens, denied: log.denied, idPrefix: fmt.Sprintf("%d/", next)}
	}
}

// takeTurn runs the program once. It trusts neither the exit status nor the output
// alone: programs exit with 0 after failing, and print a result before they crash.
func (r *Runtime) takeTurn(ctx context.Context, s Setup, log *Log, conversation, prompt string) *outcome.Failure {
	log.calls = map[string][]outcome.Event{}
	parser := r.adapter.Parser(s, log)
	program := child.Program{
		Args: slices.Concat(s.command, r.adapter.Args(s, conversation)), Env: s.env, Stdin: prompt, Stderr: parser.Stderr,
		Stdout: func(line []byte) *outcome.Failure {
			failure := parser.Stdout(line)
			return cmp.Or(failure, log.overflow)
		},
	}
	exit := log.session.Run(ctx, program)
	parser.Finish(exit.Stderr)
	if len(log.Reply) > child.TextLimit {
		log.Reply = child.Excerpt(s.turn.Secrets, log.Reply)
		log.overflow = child.OverLimit("the reply", child.TextLimit)
	}

	failure := cmp.Or(log.Failure, exit.Failure, log.overflow)
	switch {
	case !exit.Exited:
		failure = exit.Failure
	case failure == nil && !log.Finished:
		failure = outcome.Fail(outcome.Crash, r.about.Program+" exited without finishing its turn. "+exit.Stderr)
	case failure == nil:
		failure = log.denial()
	}
	if failure != nil {
		failure.Detail = child.Summary(s.turn.Secrets, failure.Detail)
		if failure.Cause == outcome.Auth && !s.Rehearsed() {
			failure.Detail = strings.TrimSuffix(failure.Detail, ".") + "; " + r.about.LogIn
		}
	}
	return failure
}

// stage prepares a conversation for use, and cleans up afterwards. It is a rehearsal if there is a script.
func (r *Runtime) stage(turn agent.Turn, script scripted.Script, use func(Setup)) error {
	scratch, err := filepath.EvalSymlinks(turn.Scratch)
	if err != nil {
		return err
	}
	s := Setup{
		Prompt: turn.Prompt, Role: turn.Role, NoTools: turn.NoTools, Dir: turn.Dir, Scratch: scratch, Skill: turn.Skill,
		Settings: r.settings, Home: filepath.Join(scratch, "home"), SkillDir: filepath.Join(scratch, "plugin"),
		Confine: r.settings.Confine == nil || *r.settings.Confine, Resumable: turn.Again != nil, turn: turn,
	}
	if s.program, err = r.Find(); err != nil {
		return err
	}
	if err := s.fillScratch(); err != nil {
		return err
	}
	if s.confinement, err = r.confinement(s); err != nil {
		return err
	}
	if script != nil {
		play := scripted.Play{
			Script: script, Answers: turn.Answers, Dir: s.Dir, SkillDir: s.SkillDir, Wire: r.about.Wire, Tools: r.about.Tools,
		}
		if s.model, err = scripted.Serve(play); err != nil {
			return err
		}
		defer s.model.Close()
		s.Endpoint = s.model.URL
	}
	needs, err := r.adapter.Prepare(s)
	if err != nil {
		return err
	}
	s.command = []string{s.program}
	if s.confinement == child.Bubblewrap {
		s.command = child.Confine(s.command, append(needs.Writable, s.Dir, scratch)...)
		needs.Env = append(needs.Env, "XDG_CACHE_HOME="+filepath.Join(scratch, "cache"))
	}
	s.env = r.environment(s, needs.Env)
	use(s)
	return nil
}

// fillScratch makes the home and temporary folders, and copies the skill.
func (s Setup) fillScratch() error {
	err := errors.Join(os.MkdirAll(s.Home, 0o700), os.MkdirAll(filepath.Join(s.Scratch, "tmp"), 0o700))
	if err != nil || s.Skill == nil {
		return err
	}
	// A plugin needs a manifest, which a bare skill lacks. The skill's own replaces this one.
	manifest := tree.Text(".claude-plugin/plugin.json", fmt.Sprintf(`{"name": %q}`, s.Skill.Name))
	return tree.New(manifest).With(s.Skill.Tree.Files()...).Write(s.SkillDir)
}

// confinement names what will confine the program, or is empty.
func (r *Runtime) confinement(s Setup) (string, error) {
	switch {
	case !s.Confine:
		return "", nil
	case r.about.Sandbox != "":
		return r.about.Sandbox, nil
	case r.settings.Confine != nil:
		return child.Bubblewrap, r.jail.Require()
	}
	err := r.jail.Check()
	if proc.IsNotInstalled(err) {
		return "", nil
	}
	return child.Bubblewrap, err
}

// environment lists the program's variables. The last value of a variable counts.
func (r *Runtime) environment(s Setup, needed []string) []string {
	// A version manager's shim needs these to find the program from another home.
	env := child.Environment("VOLTA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR")
	env = append(env, "PWD="+s.Dir, "TMPDIR="+filepath.Join(s.Scratch, "tmp"))
	if s.Role != "" {
		env = append(env, "HELIX_BENCH_ROLE="+s.Role)
	}
	if !s.Rehearsed() {
		provider := child.Variables(append(child.Network(), r.about.Variables...)...)
		return slices.Concat(env, provider, needed, child.Variables(r.settings.Env...))
	}
	// A rehearsal has an empty home. Its proxy is the scripted model, which forwards nothing.
	const direct = "127.0.0.1,localhost"
	env = append(env, "HOME="+s.Home, "USERPROFILE="+s.Home, "NO_PROXY="+direct, "no_proxy="+direct)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+s.Endpoint)
	}
	return append(env, needed...)
}
