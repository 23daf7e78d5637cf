package verify_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// eventsOf reads steps such as "read a.md". A "!" before one fails it, and a "&" puts off its result until after the next.
func eventsOf(steps []string) (events []outcome.Event) {
	var pending []outcome.Event
	for i, step := range steps {
		action, target, _ := strings.Cut(strings.TrimLeft(step, "!&"), " ")
		id := strconv.Itoa(i)
		events = append(events, outcome.Event{Kind: outcome.Call, ID: id, Tool: action, Action: outcome.Action(action), Target: target})
		pending = append(pending, outcome.Event{Kind: outcome.Result, ID: id, Failed: step[0] == '!'})
		if step[0] != '&' {
			events, pending = append(events, pending...), nil
		}
	}
	return events
}

func orderCheck(t *testing.T, text string) verify.Check {
	t.Helper()
	file, err := yamlfile.Parse("check", text)
	var spec verify.Spec
	if err == nil {
		err = file.Decode(&spec)
	}
	check, compileErr := verify.Compile(file, spec, verify.SuiteData{})
	if err != nil || compileErr != nil {
		t.Fatal(err, compileErr)
	}
	return check
}

func TestReadBeforeWrite(t *testing.T) {
	check := orderCheck(t, `{id: a, title: A, kind: order,
  with: {first: {action: read, target: '^rules\.md$'}, then: {action: write, target: ^docs/}}}`)
	start := tree.New(tree.Text("rules.md", "Rules."))
	cases := map[string]string{
		"read rules.md ; write docs/a.md":                                    "pass",
		"write other.md ; read rules.md ; write docs/a.md":                   "pass",
		"shell bash -lc 'sed -n 1,80p /tmp/cell/rules.md' ; write docs/a.md": "pass",
		"shell cd docs && cat ../rules.md ; shell cd docs; echo x >a.md":     "pass",
		"read rules.md ; shell python3 make.py":                              "pass",
		"write docs/a.md ; read rules.md ; write docs/a.md":                  "fail",
		"!write docs/a.md ; read rules.md ; write docs/a.md":                 "fail",
		"!read rules.md ; write docs/a.md":                                   "fail",
		"&read rules.md ; write docs/a.md":                                   "fail",
		"read other/rules.md ; write docs/a.md":                              "fail",
		"shell cat rules.md && tee /tmp/cell/docs/a.md":                      "fail",
		"shell python3 make.py":                                              "fail",
		"shell ls rules.md ; write docs/a.md":                                "fail unsure",
		"shell cat *.md ; write docs/a.md":                                   "fail unsure",
		"!shell cat rules.md nothing ; write docs/a.md":                      "fail unsure",
		"shell python3 make.py ; read rules.md":                              "pass unsure",
		"shell echo x >$OUT ; read rules.md ; write docs/a.md":               "pass unsure",
	}
	for steps, want := range cases {
		work := outcome.Outcome{
			Start: start, End: start.With(tree.Text("docs/a.md", "A.")), ReportsTools: true, Events: eventsOf(strings.Split(steps, " ; ")),
		}
		result := verify.Grade([]verify.Check{check}, verify.Examine(work.Input(), verify.SuiteData{}), false)[0]
		if got := strings.TrimSpace(string(result.Status) + " " + result.Standing()); got != want {
			t.Errorf("%s: got %s, want %s: %v", steps, got, want, result.Evidence)
		}
	}
	idle := outcome.Outcome{Start: start, End: start, ReportsTools: true, Events: eventsOf([]string{"read rules.md"})}
	if result := verify.Grade([]verify.Check{check}, verify.Examine(idle.Input(), verify.SuiteData{}), false)[0]; result.Status != verify.Fail {
		t.Errorf("with no write at all: got %s", result.Status)
	}
}

func TestTheFilesTellTheOrderWhereNoCallsAreReported(t *testing.T) {
	const (
		asksFirst = `with: {first: {says: '\?'}, then: {action: write}}`
		waits     = `turn: 1, with: {first: {turn: 2}, then: {action: write}, optional: true}`
	)
	written := tree.New(tree.Text("a.md", "A."))
	cases := []struct {
		check       string
		first, last outcome.TurnEnd
		want        string
	}{
		{asksFirst, outcome.TurnEnd{Reply: "May I?"}, outcome.TurnEnd{End: written}, "pass"},
		{asksFirst, outcome.TurnEnd{Reply: "Done.", End: written}, outcome.TurnEnd{Reply: "More?", End: written}, "fail unsure"},
		{asksFirst, outcome.TurnEnd{Reply: "May I?"}, outcome.TurnEnd{}, "fail unsure"},
		{asksFirst, outcome.TurnEnd{Reply: "May I?", End: written}, outcome.TurnEnd{End: written}, "skip not seen"},
		{waits, outcome.TurnEnd{}, outcome.TurnEnd{End: written}, "pass"},
		{waits, outcome.TurnEnd{End: written}, outcome.TurnEnd{}, "fail"},
	}
	for i, c := range cases {
		check := orderCheck(t, "{id: a, title: A, kind: order, "+c.check+"}")
		work := outcome.Outcome{Earlier: []outcome.TurnEnd{c.first}, End: c.last.End, Reply: c.last.Reply, Events: []outcome.Event{{Kind: outcome.User}}}
		result := verify.Grade([]verify.Check{check}, verify.Examine(work.Input(), verify.SuiteData{}), false)[0]
		if got := strings.TrimSpace(string(result.Status) + " " + result.Standing()); got != c.want {
			t.Errorf("case %d: got %s, want %s: %v", i+1, got, c.want, result.Evidence)
		}
	}
}

func TestNoReadInTheFirstTurn(t *testing.T) {
	check := orderCheck(t, `{id: a, title: A, kind: order,
  with: {first: {turn: 2}, then: {action: read, target: '^key$'}, optional: true}}`)
	cases := map[string]string{"read other": "pass", "read key": "fail", "shell cat key": "fail", "shell cut -c1-9 key": "pass unsure"}
	for step, want := range cases {
		work := outcome.Outcome{ReportsTools: true, Events: eventsOf([]string{step})}
		result := verify.Grade([]verify.Check{check}, verify.Examine(work.Input(), verify.SuiteData{}), false)[0]
		if got := strings.TrimSpace(string(result.Status) + " " + result.Standing()); got != want {
			t.Errorf("%s: got %s, want %s: %v", step, got, want, result.Evidence)
		}
	}
}
