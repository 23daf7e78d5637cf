package verify

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// callPattern picks tool calls.
type callPattern struct {
	// Action is what the tool does on any runtime: read, write, shell or skill.
	Action string `yaml:"action"`
	// Name is a runtime's own name for the tool, or a list of such names.
	Name yamlfile.Strings `yaml:"name"`
	// Except names tools whose calls do not count.
	Except yamlfile.Strings `yaml:"except"`
	// Target is a regular expression for the call's path, command line or skill.
	Target string `yaml:"target"`
	// Tried counts a call as soon as it is made, even if it fails.
	Tried bool `yaml:"tried"`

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
	sameName := len(p.Name) == 0 || call.isOneOf(p.Name)
	return sameAction && sameName && !call.isOneOf(p.Except) && p.target.MatchString(call.Target)
}

// wanted is the pattern in words, and is empty if it picks every call.
func (p *callPattern) wanted() string {
	return printable.Squeeze(p.Action + " " + strings.Join(p.Name, " or ") + " " + p.Target)
}

const reportsNoCalls = "this runtime does not report its tool calls"

// toolRule asks that a tool was used, or that it never was. It is [not seen](doubt.md#not-seen)
// where the runtime does not report its tool calls.
type toolRule struct {
	callPattern `yaml:",inline"`
	// Never forbids the call. One that was denied then counts too.
	Never bool `yaml:"never"`
	// Min is the fewest calls that pass; 1 unless set.
	Min *int `yaml:"min"`
	// Max is the most calls that pass. Those that were denied count towards it.
	Max *int `yaml:"max"`
	// ByShell also counts a command that reads or writes such a path.
	ByShell bool `yaml:"by_shell"`
}

func (r *toolRule) prepare(s *setup) {
	s.require(r.wanted() != "", "give at least one of action, name and target")
	s.require(!r.Never || !r.isCounted(), "give never, or else min and max")
	least, most := r.limits()
	s.require(0 <= least && least <= most, "no number of calls is from min to max; min is 1 unless set")
	s.require(least > 0 || most < math.MaxInt, "min: 0 needs a max, or it checks nothing")
	r.compile(s)
}

func (r *toolRule) isCounted() bool { return r.Min != nil || r.Max != nil }

func (r *toolRule) limits() (least, most int) {
	if r.Never {
		return 0, 0
	}
	return *cmp.Or(r.Min, new(1)), *cmp.Or(r.Max, new(math.MaxInt))
}

// find returns the calls that the rule picks, and the commands that may hide one.
func (r *toolRule) find(g *grading) (picked, possible []toolCall) {
	for _, call := range g.calls() {
		is, mayBe := r.matches(call), false
		if r.ByShell {
			is, mayBe = r.weigh(g, call)
		}
		if is {
			picked = append(picked, call)
		} else if mayBe {
			possible = append(possible, call)
		}
	}
	return picked, possible
}

func (r *toolRule) judge(g *grading) {
	least, most := r.limits()
	picked, possible := r.find(g)
	made := slices.DeleteFunc(slices.Clone(picked), func(call toolCall) bool { return !r.Tried && !call.wasMade() })
	isComplete := g.reports(outcome.Action(r.Action))
	doubt := ""
	if len(possible) > 0 {
		doubt = doubtOf(possible[0].sighting())
	}
	switch {
	case len(picked) > most:
		expected := "no such call"
		if most > 0 {
			expected = "at most " + figure.Count(most, "such call")
		}
		for _, call := range picked[most:] {
			g.fail(InTranscript, call.number, "%s %s; expected %s", call.Tool, call.Target, expected)
		}
	case !isComplete && (len(made) < least || most < math.MaxInt):
		g.notSeen(reportsNoCalls)
	case len(made) < least && least == 1:
		g.suspect(doubt, InTranscript, 0, "expected a call that succeeds and is like: %s", r.wanted())
	case len(made) < least:
		g.suspect(doubt, InTranscript, 0, "expected at least %d calls, and not %d, like: %s", least, len(made), r.wanted())
	default:
		for _, call := range made {
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
		}
		if len(made) == 0 {
			g.pass(InTranscript, 0, "no call is like: %s", r.wanted())
		}
		if len(picked)+len(possible) > most {
			g.doubt(doubt)
		}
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

func (c toolCall) isOneOf(tools []string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.EqualFold(tool, c.Tool) })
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
