package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

const (
	// enoughLines of a skill show that it arrived. Some programs cut the middle from a long text.
	enoughLines = 50
	// shellProof is printed by shellTest, and is no part of it.
	shellTest, shellProof = "printf 'the shell %s' works", "the shell works"
)

// tryOut rehearses a use of the skill, to see how much of its text arrives at the scripted model. Where
// the shell may not work, a command is tried first, so that the skill is not blamed for that.
func (r *Runtime) tryOut(ctx context.Context, with *skill.Skill, install *outcome.Install) {
	script := scripted.Script{{Skill: with.Name}}
	triesShell := r.about.Sandbox != "" || r.settings.Container != ""
	if triesShell {
		script = append(scripted.Script{{Shell: shellTest}}, script...)
	}
	install.Reach = r.observe(ctx, with, script, func(s Setup) (string, error) {
		toolError, err := r.rehearse(ctx, s)
		if err != nil {
			return "", err
		}
		requests := s.model.Requests()
		first, last := requests[0].Text, requests[len(requests)-1].Text
		shellFailed := triesShell && !strings.Contains(last, shellProof)
		switch {
		case shellFailed && s.Confine:
			install.Program = outcome.Fact{Failure: sandboxFailure(s.confinement, toolError)}
			return "", nil
		case shellFailed:
			install.Warnings = append(install.Warnings, "it cannot run a shell command"+toolError+"; check that it has bash")
		}

		arrived, lines := countArrived(with.Text(), first, last)
		seen := fmt.Sprintf("%d of the %d lines of %s reached the scripted model", arrived, lines, with.Entry())
		if arrived <= min(lines/2, enoughLines) {
			const advice = "; check that it has a name and a description in its frontmatter, and text below"
			return "", outcome.Fail(outcome.NotInstalled, with.Entry()+" did not reach the model"+toolError+advice)
		}
		if arrived < lines {
			const format = "only %s: %s cuts the rest, which a model misses unless it reads on; move detail into files that the skill names"
			install.Warnings = append(install.Warnings, fmt.Sprintf(format, seen, r.about.Program))
		}
		return seen, nil
	})
}

// rehearse holds the conversation. It returns the first error of a tool, if there was one, as a remark in brackets.
func (r *Runtime) rehearse(ctx context.Context, s Setup) (toolError string, err error) {
	s.turn.Emit = func(event outcome.Event) {
		if event.Failed && toolError == "" {
			toolError = " (" + printable.Clip(child.Summary(s.turn.Secrets, event.Text), 120) + ")"
		}
	}
	failure := r.converse(ctx, s).Failure
	isReached := len(s.model.Requests()) > 0
	if failure == nil && isReached {
		return toolError, nil
	}
	if failure == nil {
		failure = outcome.Fail(outcome.Crash, "it sent no request to the scripted model")
	}
	advice := "check this runtime's args, or " + r.about.Install
	switch {
	case s.Contained && !isReached:
		advice = "check this runtime's args and image, and that a container can reach this machine as " + s.image.Loopback()
	case s.Contained:
		advice = "check this runtime's args and image"
	}
	failure.Detail = fmt.Sprintf("a rehearsal failed: %s; %s", failure.Detail, advice)
	return "", failure
}

func sandboxFailure(sandbox, toolError string) *outcome.Failure {
	remedy := "give this runtime a container in its place"
	if runtime.GOOS == "linux" {
		remedy = child.AppArmorRemedy + "; or use a container"
	}
	return outcome.Fail(outcome.NotInstalled, sandbox+" cannot start here"+toolError+"; "+remedy)
}

// placeholder matches what a program may fill in as it loads a skill: arguments, its folders, and a command's output.
var placeholder = lazy.MustCompile("\\$(?:ARGUMENTS|\\d|\\{)|!`")

// countArrived counts the lines of a skill's body, and those of them that came with the last request. Lines
// that the first request already held prove nothing, and are left out. So are those that were filled in.
func countArrived(text, first, last string) (arrived, lines int) {
	if _, body, ok := strings.Cut(text, "\n---"); ok && strings.HasPrefix(text, "---") {
		text = body
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.Contains(first, line):
		case strings.Contains(last, line):
			arrived++
			lines++
		case !placeholder.MatchString(line):
			lines++
		}
	}
	return arrived, lines
}
