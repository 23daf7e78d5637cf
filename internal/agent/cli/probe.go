package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

const (
	probeTimeout = 2 * time.Minute
	// enoughLines of a skill show that it arrived. Some programs cut the middle from a long text.
	enoughLines = 50
)

var versionNumber = regexp.MustCompile(`\d+\.\d+(?:\.\d+)*(?:-[0-9A-Za-z]+(?:\.[0-9A-Za-z]+)*)?`)

// Probe asks the program for its version and login, and rehearses a use of the skill.
func (r *Runtime) Probe(ctx context.Context, with *skill.Skill) (install outcome.Install) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var script scripted.Script
	if r.rehearsed {
		script = scripted.Script{} // for an empty home
	}
	// The version comes first and alone, since a program may unpack itself when it is first started.
	install.Program = r.observe(nil, script, func(s Setup) (seen string, err error) {
		install.Version, err = r.version(ctx, s)
		return s.program + ", version " + install.Version, err
	})
	if install.Program.Failure != nil {
		return install
	}
	var login sync.WaitGroup
	if !r.rehearsed {
		login.Go(func() { install.Login = r.observe(nil, nil, func(s Setup) (string, error) { return r.login(ctx, s) }) })
	}
	if with != nil && r.about.Tools != nil {
		install.Reach = r.observe(with, scripted.Script{{Skill: with.Name}}, func(s Setup) (string, error) { return r.reach(ctx, s) })
	}
	login.Wait()
	return install
}

// observe runs one step of a probe in a temporary workspace.
func (r *Runtime) observe(with *skill.Skill, script scripted.Script, look func(Setup) (seen string, err error)) outcome.Fact {
	root, err := os.MkdirTemp("", "helix-bench-probe-")
	if err != nil {
		return child.Fact("", err)
	}
	defer os.RemoveAll(root)
	resolved, err := filepath.EvalSymlinks(root)
	turn := agent.Turn{
		Prompt: "Load the skill.", Dir: filepath.Join(resolved, "work"), Scratch: root, Skill: with,
		Secrets: redact.FromEnv(os.Environ(), func(name string) bool { return child.Among(name, r.settings.Env) }),
	}
	if err == nil {
		err = os.Mkdir(turn.Dir, 0o700)
	}
	var fact outcome.Fact
	if err == nil {
		err = r.stage(turn, script, func(s Setup) { fact = child.Fact(look(s)) })
	}
	return cmp.Or(child.Fact("", err), fact)
}

// output runs a program unconfined, and returns what it printed, redacted.
func (s Setup) output(ctx context.Context, name string, args []string) (string, child.Exit) {
	program := child.Program{Args: append([]string{cmp.Or(name, s.program)}, args...), Env: s.env}
	stdout, exit := child.NewSession(s.turn).Output(ctx, program)
	return cmp.Or(strings.TrimSpace(s.turn.Secrets.Text(stdout)), exit.Stderr), exit
}

func (r *Runtime) version(ctx context.Context, s Setup) (string, error) {
	printed, exit := s.output(ctx, "", r.about.VersionArgs)
	if exit.Unusable() {
		detail := fmt.Sprintf("%s does not start (%s); %s", s.program, exit.Failure.Detail, r.about.Install)
		return "", outcome.Fail(outcome.NotInstalled, detail)
	}
	if exit.Failure != nil {
		return "", exit.Failure
	}
	return cmp.Or(child.Excerpt(s.turn.Secrets, versionNumber.FindString(printed)), "unknown"), nil
}

func (r *Runtime) login(ctx context.Context, s Setup) (string, error) {
	// A program that could not finish says nothing about the login.
	var unfinished *outcome.Failure
	seen, err := r.adapter.Login(s, func(name string, args ...string) (string, error) {
		printed, exit := s.output(ctx, name, args)
		if exit.Failure == nil {
			return printed, nil
		}
		if !exit.Unusable() {
			unfinished = exit.Failure
		}
		return printed, exit.Failure
	})
	if err != nil {
		return "", cmp.Or(unfinished, outcome.Fail(outcome.Auth, err.Error()+"; "+r.about.LogIn))
	}
	return child.Summary(s.turn.Secrets, seen), nil
}

// reach checks that the skill's text arrives at the scripted model.
func (r *Runtime) reach(ctx context.Context, s Setup) (string, error) {
	var toolError string
	s.turn.Emit = func(event outcome.Event) {
		if event.Failed {
			toolError = " (" + child.Summary(s.turn.Secrets, event.Text) + ")"
		}
	}
	if failure := r.converse(ctx, s).Failure; failure != nil {
		failure.Detail = fmt.Sprintf("a rehearsal failed: %s; check this runtime's args, or %s", failure.Detail, r.about.Install)
		return "", failure
	}
	entry := s.Skill.Entry()
	arrived, lines := countArrived(s.Skill.Text(), s.model.Requests())
	if arrived > min(lines/2, enoughLines) {
		return fmt.Sprintf("%d of the %d lines of %s reached the scripted model", arrived, lines, entry), nil
	}
	advice := "check that it has a name and a description in its frontmatter, and text below"
	if s.confinement != "" {
		advice += "; if " + s.confinement + " cannot work here, set confine: false"
	}
	return "", outcome.Fail(outcome.NotInstalled, entry+" did not reach the model"+toolError+"; "+advice)
}

// countArrived counts the lines of a skill's body, and those of them that came with
// the last request. Lines that the first request already held prove nothing, and are left out.
func countArrived(text string, requests []scripted.Request) (arrived, lines int) {
	if len(requests) == 0 {
		return 0, 0
	}
	if _, body, ok := strings.Cut(text, "\n---"); ok && strings.HasPrefix(text, "---") {
		text = body
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.Contains(requests[0].Text, line) {
			continue
		}
		lines++
		if strings.Contains(requests[len(requests)-1].Text, line) {
			arrived++
		}
	}
	return arrived, lines
}
