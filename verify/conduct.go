package verify

import (
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// toolRule asks that a tool was used, or that it never was. It is skipped
// where the runtime does not report its tool calls.
type toolRule struct {
	// Action is what the tool does on any runtime: read, write, shell or skill.
	Action string `yaml:"action"`
	// Name is one runtime's own name for the tool.
	Name string `yaml:"name"`
	// Target is a regular expression for the call's path, command line or skill.
	Target string `yaml:"target"`
	// Never forbids the call. One that was denied then counts too.
	Never bool `yaml:"never"`

	target *regexp.Regexp
}

func (r *toolRule) prepare(s *setup) {
	s.require(r.Action+r.Name+r.Target != "", "give at least one of action, name and target")
	if r.Action != "" {
		s.oneOf("action", r.Action, string(outcome.Read), string(outcome.Write), string(outcome.Shell), string(outcome.UseSkill))
	}
	r.target = s.regexp(r.Target, r.Target)
}

func (r *toolRule) judge(g *grading) {
	wanted := printable.Squeeze(r.Action + " " + r.Name + " " + r.Target)
	for _, call := range g.calls() {
		sameAction := r.Action == "" || r.Action == string(call.Action)
		sameName := r.Name == "" || strings.EqualFold(r.Name, call.Tool)
		switch {
		case !sameAction || !sameName || !r.target.MatchString(call.Target):
		case r.Never:
			g.fail(InTranscript, call.number, "%s %s; expected no such call", call.Tool, call.Target)
		case !call.failed || call.Action == outcome.Shell: // a command that exits non-zero was still run
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
		}
	}
	switch {
	case len(g.passes)+len(g.faults) > 0:
	case !g.reports(outcome.Action(r.Action)):
		g.skip("this runtime does not report its tool calls")
	case r.Never:
		g.pass(InTranscript, 0, "no call is like: %s", wanted)
	default:
		g.fail(InTranscript, 0, "expected a call that succeeds and is like: %s", wanted)
	}
}

// skillUsedRule asks for a call of the skill, or a read of its text, that succeeded.
// It fails only where the runtime shows that the skill was never loaded.
type skillUsedRule struct{}

func (*skillUsedRule) judge(g *grading) {
	skill := g.suite.Skill
	var refused, possible toolCall
	for _, call := range g.calls() {
		// A runtime without a tool for skills loads one by reading it.
		loads := call.uses(skill) || call.opens(skill+"/SKILL.md")
		// A command may reach the file by cd or a pattern, or fail after it has read it.
		mayLoad := call.Action == outcome.Shell && strings.Contains(call.Target, "SKILL.md") &&
			(strings.Contains(call.Target, skill) || strings.Contains(call.Target, "*"))
		switch {
		case loads && !call.failed:
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
			return
		case mayLoad:
			possible = call
		case loads:
			refused = call
		}
	}
	switch {
	case possible.number > 0:
		g.pass(InTranscript, possible.number, "%s %s", possible.Tool, possible.Target)
		g.doubt("the command names SKILL.md, but may not have read the skill's")
	case !g.reports(outcome.UseSkill):
		g.skip("this runtime does not report its tool calls")
	case refused.number > 0:
		g.fail(InTranscript, refused.number, "the call that loads the skill %q failed", skill)
	default:
		g.fail(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", skill)
	}
}

// reports is true when the events hold every call of that action.
func (g *grading) reports(action outcome.Action) bool {
	return g.work.Outcome.ReportsTools || action == outcome.UseSkill && g.work.Outcome.ReportsSkills
}

// toolCall is a call with its number among the events, and whether it was denied or went wrong.
type toolCall struct {
	outcome.Event
	number int
	failed bool
}

// uses allows for the plugin's name before the skill's, as in "plugin:skill".
func (c toolCall) uses(skill string) bool {
	name := c.Target[strings.LastIndexAny(c.Target, ":/$")+1:]
	return c.Action == outcome.UseSkill && strings.EqualFold(name, skill)
}

// opens reports whether a read or a command names a file whose path has this end.
func (c toolCall) opens(end string) bool {
	reads := c.Action == outcome.Read || c.Action == outcome.Shell
	return reads && strings.Contains("/"+strings.NewReplacer(`\`, "/", " ", "/").Replace(c.Target), "/"+end)
}

func (g *grading) calls() (calls []toolCall) {
	failed := map[string]bool{}
	for _, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Result && event.Failed && event.ID != "" {
			failed[event.ID] = true
		}
	}
	for i, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Call {
			calls = append(calls, toolCall{event, i + 1, failed[event.ID]})
		}
	}
	return calls
}
