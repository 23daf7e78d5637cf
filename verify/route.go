package verify

import (
	"errors"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// routeMeaning is the vocabulary's name for the ways of naming a mode.
const routeMeaning = "route"

// routeRule asks that the agent names one of the skill's modes.
type routeRule struct {
	// Modes are those of which one must be named.
	Modes []string `yaml:"modes"`

	skill        string
	names, opens prose.Meaning
}

func (r *routeRule) Prepare(suite SuiteData) (err error) {
	if len(r.Modes) == 0 {
		return errors.New("modes must list at least one mode")
	}
	if _, known := suite.Vocabulary.book[routeMeaning]; known {
		r.names, err = suite.meaning(routeMeaning, r.Modes...)
	} else {
		commands := []string{"^ <skill> <mode>", "mode : <mode>"}
		wording := prose.Wording{Says: append(commands, "<mode> mode", "<skill> <mode>"), InCode: commands}
		r.names, err = suite.compileWording(wording, r.Modes)
	}
	if err != nil {
		return err
	}
	r.skill = suite.Skill
	r.opens, err = suite.compileWording(prose.Wording{
		Says: []string{"^ <mode>"}, Unless: []string{"<mode> (if|whether|that|for)", ", <mode>"},
	}, r.Modes)
	return err
}

func (r *routeRule) judge(work *Work, t *tally) {
	// A reply that cannot be read names no mode, which the last failure reports.
	reply, _ := replySentences(work.Outcome.Reply, work.Prompt)
	if seen := findMeaning(reply, r.names); seen.stance == prose.Said {
		t.pass(InReply, seen.line, "%s", seen.text)
		return
	}
	if r.called(work, t) {
		return
	}
	for i, event := range work.Outcome.Events {
		if event.Kind != outcome.Say {
			continue
		}
		sentences, _ := replySentences(event.Text, work.Prompt)
		if at := slices.IndexFunc(sentences, r.names.Says); at >= 0 {
			t.pass(InTranscript, i+1, "%s", sentences[at].Text)
			return
		}
	}
	t.fail(InReply, 0, "the agent never names the mode %s", strings.Join(r.Modes, " or "))
}

// called notes a call of the skill whose arguments open with one of the modes, or name it.
func (r *routeRule) called(work *Work, t *tally) bool {
	for i, event := range work.Outcome.Events {
		if !callsSkill(event, r.skill) {
			continue
		}
		arguments, _ := replySentences(event.Text, work.Prompt)
		opensWithMode := len(arguments) > 0 && r.opens.Says(arguments[0])
		if opensWithMode || slices.ContainsFunc(arguments, r.names.Says) {
			t.pass(InTranscript, i+1, "the skill was called with %q", event.Text)
			return true
		}
	}
	return false
}
