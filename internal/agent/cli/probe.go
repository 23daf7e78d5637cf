package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

const probeTimeout = 2 * time.Minute

var versionNumber = lazy.MustCompile(`\d+\.\d+(?:\.\d+)*(?:-[0-9A-Za-z]+(?:\.[0-9A-Za-z]+)*)?`)

// Probe asks the program for its version and login, and rehearses a use of the skill.
func (r *Runtime) Probe(ctx context.Context, with *skill.Skill) (install outcome.Install) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var script scripted.Script
	if r.rehearsed {
		script = scripted.Script{} // for an empty home
	}
	// The version comes first and alone, since a program may unpack itself when it is first started.
	install.Program = r.observe(ctx, nil, script, func(s Setup) (seen string, err error) {
		install.Image = s.image.Record()
		install.Warnings = r.jailWarnings(s)
		install.Version, err = r.version(ctx, s)
		if err == nil {
			err = r.checkArgs(ctx, s)
		}
		return s.program + ", version " + install.Version, err
	})
	if install.Program.Failure != nil {
		return install
	}
	var login sync.WaitGroup
	if !r.rehearsed {
		login.Go(func() {
			install.Login = r.observe(ctx, nil, nil, func(s Setup) (string, error) {
				install.Endpoint = s.turn.Secrets.Text(withoutCredentials(s.needs.Provider))
				return r.login(ctx, s)
			})
		})
	}
	if with != nil && r.about.Tools != nil {
		r.tryOut(ctx, with, &install)
	}
	login.Wait()
	return install
}

// jailWarnings says so when bubblewrap is installed, but a turn would go without it.
func (r *Runtime) jailWarnings(s Setup) []string {
	_, missing := proc.Find("bwrap")
	if missing != nil || !s.Confine || s.confinement != "" {
		return nil
	}
	return []string{fmt.Sprintf("its commands can write anywhere, since %v", r.jail.Check())}
}

// withoutCredentials drops the parts of a URL that may hold a key. A service's name is left as it is.
func withoutCredentials(endpoint string) string {
	if !strings.ContainsAny(endpoint, "@?#") {
		return endpoint
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Host == "" {
		return "an address that is not a valid URL"
	}
	return address.Scheme + "://" + address.Host + address.Path
}

// observe runs one step of a probe in a temporary workspace.
func (r *Runtime) observe(
	ctx context.Context, with *skill.Skill, script scripted.Script, look func(Setup) (seen string, err error),
) outcome.Fact {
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
		err = r.stage(ctx, turn, script, func(s Setup) { fact = child.Fact(look(s)) })
	}
	return cmp.Or(child.Fact("", err), fact)
}

// output runs a program as a turn would, and returns what it printed, redacted.
func (s Setup) output(ctx context.Context, name string, args []string) (string, child.Exit) {
	program := child.Program{Args: append([]string{cmp.Or(name, s.program)}, args...), Env: s.env, Runner: s.runner}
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
		if s.Contained && name != "" {
			return "", fmt.Errorf("the login of %s is not mounted in a container", name)
		}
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
