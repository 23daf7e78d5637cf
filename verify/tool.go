package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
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

func (r *toolRule) Prepare(SuiteData) (err error) {
	actions := []string{string(outcome.Read), string(outcome.Write), string(outcome.Shell), string(outcome.UseSkill)}
	switch {
	case r.Action+r.Name+r.Target == "":
		return errors.New("give at least one of action, name and target")
	case r.Action != "" && !slices.Contains(actions, r.Action):
		return suggest.Unknown("action", r.Action, actions)
	}
	if r.target, err = regexp.Compile(r.Target); err != nil {
		return fmt.Errorf("the pattern %q: %w", r.Target, err)
	}
	return nil
}

func (r *toolRule) fits(event outcome.Event) bool {
	sameAction := r.Action == "" || r.Action == string(event.Action)
	sameName := r.Name == "" || strings.EqualFold(r.Name, event.Tool)
	return event.Kind == outcome.Call && sameAction && sameName && r.target.MatchString(event.Target)
}

func (r *toolRule) judge(work *Work, t *tally) {
	events := work.Outcome.Events
	failed := failedCalls(events)
	wanted := printable.Squeeze(r.Action + " " + r.Name + " " + r.Target)
	for i, event := range events {
		switch {
		case !r.fits(event):
		case r.Never:
			t.fail(InTranscript, i+1, "%s %s; expected no such call", event.Tool, event.Target)
		case !failed[event.ID] || event.Action == outcome.Shell: // a command that exits non-zero was still run
			t.pass(InTranscript, i+1, "%s %s", event.Tool, event.Target)
		}
	}
	switch {
	case len(t.passes)+len(t.faults) > 0:
	case !work.Outcome.ReportsTools:
		t.skip("this runtime does not report its tool calls")
	case r.Never:
		t.pass(InTranscript, 0, "no call is like: %s", wanted)
	default:
		t.fail(InTranscript, 0, "expected a call that succeeds and is like: %s", wanted)
	}
}
