package verify

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// skillUsedRule asks for a call of the skill, or a read of its text, that succeeded.
type skillUsedRule struct {
	skill string
}

func (r *skillUsedRule) Prepare(suite SuiteData) error {
	r.skill = suite.Skill
	return nil
}

func (r *skillUsedRule) judge(work *Work, t *tally) {
	events := work.Outcome.Events
	failed := failedCalls(events)
	refused := 0
	for i, event := range events {
		switch {
		case !callsSkill(event, r.skill) && !readsSkill(event, r.skill):
		case failed[event.ID]:
			refused = i + 1
		default:
			t.pass(InTranscript, i+1, "%s %s", event.Tool, event.Target)
			return
		}
	}
	switch {
	case refused > 0:
		t.fail(InTranscript, refused, "the call that loads the skill %q failed", r.skill)
	case work.Outcome.ReportsTools:
		t.fail(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", r.skill)
	default:
		t.skip("this runtime does not report its tool calls")
	}
}

// callsSkill allows for the plugin's name before the skill's, as in "plugin:skill".
func callsSkill(event outcome.Event, skill string) bool {
	name := event.Target[strings.LastIndexAny(event.Target, ":/$")+1:]
	return event.Kind == outcome.Call && event.Action == outcome.UseSkill && strings.EqualFold(name, skill)
}

// readsSkill is how a runtime without a tool for skills loads one.
func readsSkill(event outcome.Event, skill string) bool {
	return event.Kind == outcome.Call && (event.Action == outcome.Read || event.Action == outcome.Shell) &&
		strings.Contains("/"+event.Target, "/"+skill+"/SKILL.md")
}

// failedCalls holds the ids of the calls that were denied or went wrong.
func failedCalls(events []outcome.Event) map[string]bool {
	failed := map[string]bool{}
	for _, event := range events {
		if event.Kind == outcome.Result && event.Failed && event.ID != "" {
			failed[event.ID] = true
		}
	}
	return failed
}
