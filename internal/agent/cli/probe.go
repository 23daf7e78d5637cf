package cli

import (
	"cmp"
	"context"
	"errors"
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
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

const (
	probeLimit = 2 * time.Minute
	// enoughLines of a skill show that it arrived. Some programs cut the middle from a long text.
	enoughLines = 50
)

var versionNumber = regexp.MustCompile(`\d+\.\d+(?:\.\d+)*(?:-[0-9A-Za-z]+(?:\.[0-9A-Za-z]+)*)?`)

// Probe asks the program for its version and login, and rehearses a use of the skill.
func (r *Runtime) Probe(ctx context.Context, with *skill.Skill) outcome.Install {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var (
		install outcome.Install
		script  scripted.Script
	)
	if r.rehearsed {
		script = scripted.Script{} // a stage with an empty home
	}
	// The version comes first and alone, since a program may unpack itself when it is first started.
	install.Program = r.onTrial(nil, script, func(s *stage) (fact outcome.Fact) {
		install.Version, fact = r.version(ctx, s)
		return fact
	})
	if install.Program.Failure != nil {
		return install
	}
	var both sync.WaitGroup
	if !r.rehearsed {
		both.Go(func() { install.Login = r.onTrial(nil, nil, func(s *stage) outcome.Fact { return r.login(ctx, s) }) })
	}
	if with != nil && r.about.Wire != nil {
		script = scripted.Script{{Skill: with.Name}}
		install.Reach = r.onTrial(with, script, func(s *stage) outcome.Fact { return r.reach(ctx, s) })
	}
	both.Wait()
	return install
}

// onTrial makes an observation in a workspace that is thrown away.
func (r *Runtime) onTrial(with *skill.Skill, script scripted.Script, observe func(*stage) outcome.Fact) outcome.Fact {
	root, err := os.MkdirTemp("", "helix-bench-probe-")
	if err != nil {
		return outcome.Fact{Failure: child.Crash(err)}
	}
	defer os.RemoveAll(root)
	root, err = filepath.EvalSymlinks(root)
	turn := agent.Turn{Prompt: "Load the skill.", Dir: filepath.Join(root, "work"), Scratch: root, Skill: with}
	if err == nil {
		err = os.Mkdir(turn.Dir, 0o700)
	}
	if err != nil {
		return outcome.Fact{Failure: child.Crash(err)}
	}
	stage, failure := r.stage(turn, script)
	if failure != nil {
		return outcome.Fact{Failure: failure}
	}
	defer stage.close()
	return observe(stage)
}

func (s *stage) ask(ctx context.Context, name string, args ...string) (string, error) {
	var stdout strings.Builder
	exit := child.NewSession(s.setup.Turn).Run(ctx, child.Program{
		Args: append([]string{cmp.Or(name, s.program)}, args...), Env: s.env,
		Stdout: func(line []byte) *outcome.Failure {
			stdout.Write(line)
			return nil
		},
	})
	output := cmp.Or(strings.TrimSpace(stdout.String()), exit.Stderr)
	if exit.Failure != nil {
		return output, exit.Failure
	}
	return output, nil
}

func (r *Runtime) version(ctx context.Context, s *stage) (string, outcome.Fact) {
	output, err := s.ask(ctx, "", r.about.Version...)
	if failure, ok := errors.AsType[*outcome.Failure](err); ok {
		words := fmt.Sprintf("%s does not start (%s); %s", s.program, failure.Detail, r.about.Install)
		return "", outcome.Fact{Failure: cmp.Or(agent.Stopped(ctx), &outcome.Failure{Cause: outcome.NotInstalled, Detail: words})}
	}
	version := cmp.Or(versionNumber.FindString(output), "unknown")
	return version, outcome.Fact{Seen: s.program + ", version " + version}
}

func (r *Runtime) login(ctx context.Context, s *stage) outcome.Fact {
	seen, err := r.adapter.Login(ctx, s.setup, s.ask)
	if err != nil {
		return outcome.Fact{Failure: cmp.Or(agent.Stopped(ctx), Fail(outcome.Auth, err.Error()+"; "+r.about.LogIn))}
	}
	return outcome.Fact{Seen: seen}
}

func (r *Runtime) reach(ctx context.Context, s *stage) outcome.Fact {
	var trouble string
	s.setup.Emit = func(event outcome.Event) {
		if event.Failed {
			trouble = " (" + printable.Clip(event.Text, 200) + ")"
		}
	}
	if failure := r.converse(ctx, s).Failure; failure != nil {
		failure.Detail = fmt.Sprintf("a rehearsal failed: %s; check this runtime's args, or %s", failure.Detail, r.about.Install)
		return outcome.Fact{Failure: failure}
	}
	entry := s.setup.Skill.Entry()
	arrived, lines := arrival(s.setup.Skill.Text(), s.model.Requests())
	if arrived > min(lines/2, enoughLines) {
		return outcome.Fact{Seen: fmt.Sprintf("%d of the %d lines of %s reached the scripted model", arrived, lines, entry)}
	}
	mend := "check that it has a name and a description in its frontmatter, and text below"
	if s.confinement != "" {
		mend += "; if " + s.confinement + " cannot work here, set confine: false"
	}
	return outcome.Fact{Failure: &outcome.Failure{
		Cause: outcome.NotInstalled, Detail: fmt.Sprintf("%s did not reach the model%s; %s", entry, trouble, mend),
	}}
}

// arrival counts the lines of a skill's body, and those of them that came with
// the last request. A line that the first request already held shows nothing.
func arrival(text string, requests []scripted.Request) (arrived, lines int) {
	if len(requests) == 0 {
		return 0, 0
	}
	if _, body, ok := strings.Cut(text, "\n---"); ok && strings.HasPrefix(text, "---") {
		text = body
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.Contains(requests[0].Text, line) {
			continue
		}
		if lines++; strings.Contains(requests[len(requests)-1].Text, line) {
			arrived++
		}
	}
	return arrived, lines
}
