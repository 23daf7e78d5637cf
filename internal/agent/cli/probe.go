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
func (r *Runtime) Probe(ctx context.Context, with *skill.Skill) outcome.Install {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var install outcome.Install
	var script scripted.Script
	if r.rehearsed {
		script = scripted.Script{} // for an empty home
	}
	// The version comes first and alone, since a program may unpack itself when it is first started.
	install.Program = r.observe(ctx, nil, script, func(ctx context.Context, turn agent.Turn, staged stage) (fact outcome.Fact) {
		install.Version, fact = r.version(ctx, turn, staged)
		return fact
	})
	if install.Program.Failure != nil {
		return install
	}
	var login sync.WaitGroup
	if !r.rehearsed {
		login.Go(func() { install.Login = r.observe(ctx, nil, nil, r.login) })
	}
	if with != nil && r.about.Wire != nil {
		install.Reach = r.observe(ctx, with, scripted.Script{{Skill: with.Name}}, r.reach)
	}
	login.Wait()
	return install
}

// observation is one step of a probe.
type observation func(context.Context, agent.Turn, stage) outcome.Fact

// observe makes an observation in a temporary workspace.
func (r *Runtime) observe(ctx context.Context, with *skill.Skill, script scripted.Script, look observation) outcome.Fact {
	root, err := os.MkdirTemp("", "helix-bench-probe-")
	if err != nil {
		return outcome.Fact{Failure: child.FailureOf(err)}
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
	var staged stage
	if err == nil {
		staged, err = r.stage(turn, script)
	}
	if err != nil {
		return outcome.Fact{Failure: child.FailureOf(err)}
	}
	defer staged.close()
	return look(ctx, turn, staged)
}

// output runs a program unconfined, and returns what it printed, redacted.
func output(ctx context.Context, turn agent.Turn, staged stage, name string, args []string) (string, child.Exit) {
	program := child.Program{Args: append([]string{cmp.Or(name, staged.program)}, args...), Env: staged.env}
	stdout, exit := child.NewSession(turn).Output(ctx, program)
	return cmp.Or(strings.TrimSpace(turn.Secrets.Text(stdout)), exit.Stderr), exit
}

func (r *Runtime) version(ctx context.Context, turn agent.Turn, staged stage) (string, outcome.Fact) {
	printed, exit := output(ctx, turn, staged, "", r.about.Version)
	if exit.Unusable() {
		detail := fmt.Sprintf("%s does not start (%s); %s", staged.program, exit.Failure.Detail, r.about.Install)
		return "", outcome.Fact{Failure: outcome.Fail(outcome.NotInstalled, detail)}
	}
	if exit.Failure != nil {
		return "", outcome.Fact{Failure: exit.Failure}
	}
	version := cmp.Or(child.Excerpt(turn.Secrets, versionNumber.FindString(printed)), "unknown")
	return version, outcome.Fact{Seen: staged.program + ", version " + version}
}

func (r *Runtime) login(ctx context.Context, turn agent.Turn, staged stage) outcome.Fact {
	// A program that could not finish says nothing about the login.
	var unfinished *outcome.Failure
	seen, err := r.adapter.Login(staged.setup, func(name string, args ...string) (string, error) {
		printed, exit := output(ctx, turn, staged, name, args)
		if exit.Failure == nil {
			return printed, nil
		}
		if !exit.Unusable() {
			unfinished = exit.Failure
		}
		return printed, exit.Failure
	})
	if err != nil {
		return outcome.Fact{Failure: cmp.Or(unfinished, outcome.Fail(outcome.Auth, err.Error()+"; "+r.about.LogIn))}
	}
	return outcome.Fact{Seen: child.Summary(turn.Secrets, seen)}
}

// reach checks that the skill's text arrives at the scripted model.
func (r *Runtime) reach(ctx context.Context, turn agent.Turn, staged stage) outcome.Fact {
	var toolError string
	turn.Emit = func(event outcome.Event) {
		if event.Failed {
			toolError = " (" + child.Summary(turn.Secrets, event.Text) + ")"
		}
	}
	if failure := r.converse(ctx, turn, staged).Failure; failure != nil {
		failure.Detail = fmt.Sprintf("a rehearsal failed: %s; check this runtime's args, or %s", failure.Detail, r.about.Install)
		return outcome.Fact{Failure: failure}
	}
	entry := turn.Skill.Entry()
	arrived, lines := countArrived(turn.Skill.Text(), staged.model.Requests())
	if arrived > min(lines/2, enoughLines) {
		return outcome.Fact{Seen: fmt.Sprintf("%d of the %d lines of %s reached the scripted model", arrived, lines, entry)}
	}
	advice := "check that it has a name and a description in its frontmatter, and text below"
	if staged.confinement != "" {
		advice += "; if " + staged.confinement + " cannot work here, set confine: false"
	}
	return outcome.Fact{Failure: outcome.Fail(outcome.NotInstalled, entry+" did not reach the model"+toolError+"; "+advice)}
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
