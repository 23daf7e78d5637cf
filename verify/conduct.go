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
	case !g.work.Outcome.ReportsTools:
		g.skip("this runtime does not report its tool calls")
	case r.Never:
		g.pass(InTranscript, 0, "no call is like: %s", wanted)
	default:
		g.fail(InTranscript, 0, "expected a call that succeeds and is like: %s", wanted)
	}
}

// skillUsedRule asks for a call of the skill, or a read of its text, that succeeded.
type skillUsedRule struct{}

func (*skillUsedRule) judge(g *grading) {
	refused := 0
	for _, call := range g.calls() {
		// A runtime without a tool for skills loads one by reading it.
		reads := call.Action == outcome.Read || call.Action == outcome.Shell
		readsSkill := reads && strings.Contains("/"+call.Target, "/"+g.suite.Skill+"/SKILL.md")
		switch {
		case !call.uses(g.suite.Skill) && !readsSkill:
		case call.failed:
			refused = call.number
		default:
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
			return
		}
	}
	switch {
	case refused > 0:
		g.fail(InTranscript, refused, "the call that loads the skill %q failed", g.suite.Skill)
	case g.work.Outcome.ReportsTools:
		g.fail(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", g.suite.Skill)
	default:
		g.skip("this runtime does not report its tool calls")
	}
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
