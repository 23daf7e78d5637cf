package verify

import (
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// callPattern picks tool calls.
type callPattern struct {
	// Action is what the tool does on any runtime: read, write, shell or skill.
	Action string `yaml:"action"`
	// Name is one runtime's own name for the tool.
	Name string `yaml:"name"`
	// Target is a regular expression for the call's path, command line or skill.
	Target string `yaml:"target"`

	target *regexp.Regexp
}

func (p *callPattern) compile(s *setup) {
	if p.Action != "" {
		s.oneOf("action", p.Action, string(outcome.Read), string(outcome.Write), string(outcome.Shell), string(outcome.UseSkill))
	}
	p.target = s.regexp(p.Target, p.Target)
}

func (p *callPattern) matches(call toolCall) bool {
	sameAction := p.Action == "" || p.Action == string(call.Action)
	sameName := p.Name == "" || strings.EqualFold(p.Name, call.Tool)
	return sameAction && sameName && p.target.MatchString(call.Target)
}

// wanted is the pattern in words, and is empty if it picks every call.
func (p *callPattern) wanted() string {
	return printable.Squeeze(p.Action + " " + p.Name + " " + p.Target)
}

const reportsNoCalls = "this runtime does not report its tool calls"

// toolRule asks that a tool was used, or that it never was. It is not seen
// where the runtime does not report its tool calls.
type toolRule struct {
	callPattern `yaml:",inline"`
	// Never forbids the call. One that was denied then counts too.
	Never bool `yaml:"never"`
}

func (r *toolRule) prepare(s *setup) {
	s.require(r.wanted() != "", "give at least one of action, name and target")
	r.compile(s)
}

func (r *toolRule) judge(g *grading) {
	for _, call := range g.calls() {
		switch {
		case !r.matches(call):
		case r.Never:
			g.fail(InTranscript, call.number, "%s %s; expected no such call", call.Tool, call.Target)
		case call.wasMade():
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
		}
	}
	switch {
	case len(g.passes)+len(g.faults) > 0:
	case !g.reports(outcome.Action(r.Action)):
		g.notSeen(reportsNoCalls)
	case r.Never:
		g.pass(InTranscript, 0, "no call is like: %s", r.wanted())
	default:
		g.fail(InTranscript, 0, "expected a call that succeeds and is like: %s", r.wanted())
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
	// ended is the number of its result or, without one, its own.
	ended int
}

// wasMade is false for a call that failed, but for a command: one that exits non-zero was still run.
func (c toolCall) wasMade() bool { return !c.failed || c.Action == outcome.Shell }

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
	failed, ended := map[string]bool{}, map[string]int{}
	for i, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Result && event.ID != "" {
			failed[event.ID] = failed[event.ID] || event.Failed
			ended[event.ID] = i + 1
		}
	}
	for i, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Call {
			calls = append(calls, toolCall{Event: event, number: i + 1, failed: failed[event.ID], ended: max(i+1, ended[event.ID])})
		}
	}
	return calls
}
