package verify

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// skillUsedRule asks for a call of the skill, or a read of its text, that succeeded; or that there is none.
// It is [not seen](doubt.md#not-seen) where the runtime may have loaded the skill without showing it.
// A scenario in which it can block is a [trigger case](suites.md#trigger-cases).
type skillUsedRule struct {
	// Expected is whether the skill should be used; true unless set.
	Expected *bool `yaml:"expected"`
}

func (r *skillUsedRule) expected() bool { return r.Expected == nil || *r.Expected }

// skillCalls are the calls that may have to do with the skill. Each has the number 0 if there is none.
type skillCalls struct {
	loaded, refused toolCall
	// possible is a command that may reach the file by cd or a pattern, or fail after it has read it.
	possible toolCall
}

func (g *grading) skillCalls() (found skillCalls) {
	skill := g.suite.Skill
	for _, call := range g.calls() {
		loads := loadsSkill(call.Event, skill)
		mayLoad := call.Action == outcome.Shell && strings.Contains(call.Target, "SKILL.md") &&
			(strings.Contains(call.Target, skill) || strings.Contains(call.Target, "*"))
		switch {
		case loads && !call.failed:
			return skillCalls{loaded: call}
		case mayLoad:
			found.possible = call
		case loads:
			found.refused = call
		}
	}
	return found
}

// loadsSkill reports whether an event is a call that, if it succeeds, loads the skill.
func loadsSkill(event outcome.Event, skill string) bool {
	call := toolCall{Event: event}
	// A runtime without a tool for skills loads one by reading it.
	return event.Kind == outcome.Call && (call.uses(skill) || call.opens(skill+"/SKILL.md"))
}

const mayNotHaveLoaded = "the command names SKILL.md, but may not have read the skill's"

func (r *skillUsedRule) judge(g *grading) {
	skill, found := g.suite.Skill, g.skillCalls()
	switch {
	case !r.expected():
		judgeUnused(g, found)
	case found.loaded.number > 0:
		g.pass(InTranscript, found.loaded.number, "%s %s", found.loaded.Tool, found.loaded.Target)
	case found.possible.number > 0:
		g.pass(InTranscript, found.possible.number, "%s %s", found.possible.Tool, found.possible.Target)
		g.doubt(mayNotHaveLoaded)
	case !g.reports(outcome.UseSkill):
		g.notSeen(reportsNoCalls)
	case found.refused.number > 0:
		g.fail(InTranscript, found.refused.number, "the call that loads the skill %q failed", skill)
	default:
		g.fail(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", skill)
	}
}

func judgeUnused(g *grading, found skillCalls) {
	const unwanted = "%s %s; expected the skill not to be used"
	switch {
	case found.loaded.number > 0:
		g.fail(InTranscript, found.loaded.number, unwanted, found.loaded.Tool, found.loaded.Target)
	case found.refused.number > 0:
		g.fail(InTranscript, found.refused.number, unwanted, found.refused.Tool, found.refused.Target)
	case found.possible.number > 0:
		g.suspect(mayNotHaveLoaded, InTranscript, found.possible.number, unwanted, found.possible.Tool, found.possible.Target)
	case g.didNothing():
		g.fail(InReply, 0, "there is no reply and no change, so nothing shows that the prompt was weighed")
	case !g.reports(outcome.UseSkill):
		g.notSeen(reportsNoCalls)
	default:
		g.pass(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", g.suite.Skill)
	}
}

func (g *grading) didNothing() bool {
	return strings.TrimSpace(g.work.Outcome.Reply) == "" && len(g.work.Changes) == 0
}

// Trigger is the check of a scenario that asks whether the skill is loaded.
type Trigger struct {
	Check string `json:"check"`
	// Expected is whether it should be.
	Expected bool `json:"expected"`
}

// TriggerOf finds the first check that can block and is only about loading the skill. Without one, it is the zero value.
func TriggerOf(checks []Check) Trigger {
	for _, check := range checks {
		if check.Advisory {
			continue
		}
		switch r := check.rule.(type) {
		case *skillUsedRule:
			return Trigger{Check: check.ID, Expected: r.expected()}
		case *toolRule:
			if r.Action == string(outcome.UseSkill) && len(r.Name) == 0 && !r.isCounted() && r.target.MatchString(check.suite.Skill) {
				return Trigger{Check: check.ID, Expected: !r.Never}
			}
		}
	}
	return Trigger{}
}

// IsDecidedBy reports whether nothing can change the check's verdict, once this call has succeeded.
func (c Check) IsDecidedBy(event outcome.Event) bool {
	switch r := c.rule.(type) {
	case *skillUsedRule:
		return loadsSkill(event, c.suite.Skill)
	case *toolRule:
		return event.Kind == outcome.Call && event.Action == outcome.UseSkill && !r.isCounted() && r.matches(toolCall{Event: event})
	}
	return false
}
