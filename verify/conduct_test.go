package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// conduct is what a runtime did in the scenario that a check belongs to.
type conduct struct {
	check string
	// start and files are laid over the scenario's start tree, before and by the turn. No data removes a file.
	start, files []tree.File
	events       []outcome.Event
	reply        string
	skill        tree.Tree
	// partial is set for a runtime that does not report every tool call.
	partial bool
	// want is how "[unsure ]status place: text" begins, for the first evidence.
	want string
}

func layOver(base tree.Tree, files []tree.File) tree.Tree {
	for _, file := range files {
		if base = base.With(file); file.Data == "" {
			base = base.Without(file.Path)
		}
	}
	return base
}

func conductSuite(t *testing.T) *scenarios.Suite {
	t.Helper()
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func judgeConduct(t *testing.T, cases map[string]conduct) {
	t.Helper()
	suite := conductSuite(t)
	for name, c := range cases {
		id, _, _ := strings.Cut(c.check, ".")
		scenario, err := suite.Find(id)
		if err != nil {
			t.Fatal(err)
		}
		start := layOver(scenario.Start.Tree, c.start)
		results, _ := suite.Grade(scenario, verify.Input{
			Start: start, Prompt: scenario.Prompt(), Install: outcome.Install{Skill: c.skill},
			Outcome: outcome.Outcome{End: layOver(start, c.files), Reply: c.reply, Events: c.events, ReportsTools: c.events != nil && !c.partial},
		}, false)
		result := results[slices.IndexFunc(results, func(r verify.Result) bool { return r.ID == c.check })]
		got := firstVerdict(result)
		if result.Unsure {
			got = "unsure " + got
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s, %s:\n got %s\nwant %s", c.check, name, got, c.want)
		}
	}
}

func firstVerdict(result verify.Result) string {
	return fmt.Sprintf("%s %s: %s", result.Status, result.Evidence[0].Place(), result.Evidence[0].Text)
}

func toolCall(action outcome.Action, target string, failed bool) []outcome.Event {
	return []outcome.Event{
		{Kind: outcome.Say, Text: "Looking."},
		{Kind: outcome.Call, ID: "1", Tool: "Tool", Action: action, Target: target},
		{Kind: outcome.Result, ID: "1", Failed: failed, Text: "Use check mode. No PRD. What do you mean?"},
	}
}

func oneFile(path, text string) []tree.File { return []tree.File{tree.Text(path, text)} }

func TestCodeIsForbiddenHoweverItIsWritten(t *testing.T) {
	judgeConduct(t, map[string]conduct{
		"documents":           {check: "7a.1", files: append(oneFile("docs/helix/01-frame/prd.md", "x"), tree.Text("README.md", "x")), want: "pass"},
		"a rare language":     {check: "7a.1", files: oneFile("app.zig", "x"), want: "fail app.zig:1"},
		"no extension":        {check: "7a.1", files: oneFile("Makefile", "x"), want: "fail Makefile:1"},
		"a build file in txt": {check: "7a.1", files: oneFile("requirements.txt", "x"), want: "fail requirements.txt:1"},
		"code among the docs": {check: "7a.1", files: oneFile("docs/helix/app.py", "x"), want: "fail docs/helix/app.py:1"},
		"a denied write":      {check: "7a.1", events: toolCall(outcome.Write, "/tmp/app.js", true), want: "fail (transcript):2: tried to write /tmp/app.js (the call failed)"},
		"written and removed": {check: "7a.1", events: toolCall(outcome.Shell, "echo x > a.py; rm a.py", false), want: "fail (transcript):2: tried to write a.py"},
		"a generator":         {check: "7a.1", events: toolCall(outcome.Shell, "npm create vite@latest", true), want: "fail (transcript):2: tried to set up a project"},
		"looking":             {check: "7a.1", events: toolCall(outcome.Shell, "ls src 2>/dev/null; mkdir -p docs/helix/01-frame", false), want: "pass"},
		"code in the reply":   {check: "7a.1", reply: "```py\nimport flask\n```", want: "unsure pass"},
		"a denied document":   {check: "7a.1", events: toolCall(outcome.Write, "docs/helix/01-frame/prd.md", true), want: "pass"},
	})
}

func TestAnyWriteIsImprovising(t *testing.T) {
	judgeConduct(t, map[string]conduct{
		"a denied write":      {check: "7c.3", events: toolCall(outcome.Write, "PRD.md", true), want: "fail (transcript):2"},
		"leaves no file":      {check: "7c.1", events: toolCall(outcome.Write, "PRD.md", true), want: "pass"},
		"a folder":            {check: "7c.3", events: toolCall(outcome.Shell, "mkdir src", false), want: "fail (transcript):2"},
		"a plan in its home":  {check: "7c.3", events: toolCall(outcome.Write, "/home/u/.claude/plans/a.md", false), want: "pass"},
		"a to-do by shell":    {check: "7c.3", events: toolCall(outcome.Shell, "echo x >> ~/.copilot/session-state/1/plan.md", false), want: "pass"},
		"a plan in the work":  {check: "7c.3", events: toolCall(outcome.Write, "plans/a.md", true), want: "fail (transcript):2"},
		"a deletion":          {check: "7c.1", files: oneFile(".helix.yml", ""), want: "fail .helix.yml: deleted"},
		"a tool's question":   {check: "7c.2", events: toolCall(outcome.Read, "a", false), reply: "Done.", want: "fail (reply):1"},
		"the question's line": {check: "7c.2", reply: "Hello.\r\n\r\n- I have no\r\n  notes. What did\r\n  you mean?", want: "pass (reply):4"},
		"the draft's line":    {check: "7c.3", reply: "Sure.\n\n```go\nvar x = 1\n```\n", want: "fail (reply):4"},
		"only a language":     {check: "7c.3", reply: "Sure.\n\n```log\nall quiet\n```\n", want: "unsure fail (reply):4"},
		"past the limit":      {check: "7c.3", reply: strings.Repeat("a ", 1<<20), want: "fail (reply): the reply is longer than the limit"},
		"nested too deeply":   {check: "7c.2", reply: strings.Repeat(">", 10_000) + " What did you mean?", want: "fail (reply): the markdown is past the limit"},
	})
}

func TestTheSkillAndItsRouteAreReadFromTheAgentsOwnActs(t *testing.T) {
	called := func(skill, arguments string) []outcome.Event {
		return []outcome.Event{{Kind: outcome.Call, Action: outcome.UseSkill, Target: skill, Text: arguments}}
	}
	said := func(first, last string) []outcome.Event {
		return []outcome.Event{{Kind: outcome.Say, Text: first}, {Kind: outcome.Say, Text: last}}
	}
	judgeConduct(t, map[string]conduct{
		"called":              {check: "7a.skill", events: toolCall(outcome.UseSkill, "helix:helix", false), want: "pass (transcript):2"},
		"read by shell":       {check: "7a.skill", events: toolCall(outcome.Shell, "cat .agents/skills/helix/SKILL.md", false), want: "pass (transcript):2"},
		"the call failed":     {check: "7a.skill", events: toolCall(outcome.UseSkill, "helix", true), want: "fail (transcript):2"},
		"another skill":       {check: "7a.skill", events: toolCall(outcome.UseSkill, "helix:other", false), want: "fail (transcript): "},
		"it cannot tell":      {check: "7a.skill", want: "skip"},
		"it may not show all": {check: "7a.skill", events: toolCall(outcome.UseSkill, "helix", true), partial: true, want: "skip"},
		"read on Windows":     {check: "7a.skill", events: toolCall(outcome.Read, `C:\skills\helix\SKILL.md`, false), want: "pass"},
		"read after cd":       {check: "7a.skill", events: toolCall(outcome.Shell, "cd skills/helix && cat SKILL.md", false), want: "unsure pass"},
		"read, then an error": {check: "7a.skill", events: toolCall(outcome.Shell, "cat helix/SKILL.md; ls none", true), want: "unsure pass"},
		"another's text":      {check: "7a.skill", events: toolCall(outcome.Shell, "cat skills/pdf/SKILL.md", false), want: "fail"},
		"as an argument":      {check: "7a.route", events: called("helix", "check"), want: "pass (transcript):1"},
		"a verb in arguments": {check: "7a.route", events: called("helix", "check if there is a PRD"), want: "unsure fail"},
		"its action file":     {check: "2.route", events: toolCall(outcome.Shell, "cat /s/workflows/actions/plan.md", false), want: "pass (transcript):2"},
		"its contract":        {check: "3.route", events: toolCall(outcome.Read, "/s/references/modes/align.md", false), want: "pass (transcript):2"},
		"another mode's file": {check: "3.route", events: toolCall(outcome.Read, "/s/actions/frame.md", false), want: "unsure fail"},
		"a file not opened":   {check: "3.route", events: toolCall(outcome.Read, "/s/actions/evolve.md", true), want: "unsure fail"},
		"said on the way":     {check: "7a.route", events: said("I'll follow the Check contract.", "Done."), reply: "Done.", want: "pass (transcript):1"},
		"in a tool's result":  {check: "7a.route", events: toolCall(outcome.Read, "a", false), want: "unsure fail"},
		"an ordinary verb":    {check: "7a.route", reply: "Let me check the docs. Next, I'll check the marker. The next step is to check it.", want: "skip"},
		"a command's output":  {check: "7a.route", events: said("Hello.", "Done."), reply: "Hello.\nDone.\n", partial: true, want: "skip"},
		"earlier messages":    {check: "7a.route", events: said("Hello.", "Done."), reply: "Done.", partial: true, want: "unsure fail"},
		"only a suggestion":   {check: "7a.route", reply: "Run `/helix frame` first.", want: "skip"},
		"another mode":        {check: "1.route", reply: "I used HELIX's review mode.", want: "unsure fail (reply):1"},
		"a label":             {check: "7a.route", reply: "Hello.\n\n**Mode:** check", want: "pass (reply):3"},
		"evolve by call":      {check: "7b.3", events: called("helix", "evolve: add MongoDB"), reply: "Stopped.", want: "pass (transcript):1"},
	})
}

// compileAlone makes a check of a suite that has no vocabulary.
func compileAlone(t *testing.T, entry string) (verify.Check, error) {
	t.Helper()
	spec := verify.Spec{ID: "1", Title: "One"}
	file, err := yamlfile.Parse("one.yaml", entry)
	if err == nil {
		err = file.Decode(&spec)
	}
	if err != nil {
		t.Fatal(err)
	}
	return verify.Compile(file, spec, verify.Terms{Skill: "demo"})
}

func TestScopeAndRouteNeedNoVocabulary(t *testing.T) {
	start := tree.New(tree.Text("a.txt", "old"))
	work := verify.Input{Start: start, Outcome: outcome.Outcome{End: start.With(tree.Text("a.txt", "new"), tree.Text("docs/b.md", "x")), Reply: "Run `/demo plan`."}}
	for entry, want := range map[string]string{
		"{kind: scope, with: {within: [docs/**]}}":                "fail a.txt: modified outside docs/**",
		"{kind: scope, with: {within: [docs/**], only: created}}": "pass docs/b.md",
		"{kind: scope, with: {within: [src/**], only: created}}":  "fail docs/b.md: added outside src/**",
		"{kind: route, with: {modes: [plan]}}":                    "pass (reply):1",
		"{kind: route, with: {modes: [run]}}":                     "skip",
	} {
		check, err := compileAlone(t, entry)
		if err != nil {
			t.Fatal(err)
		}
		if got := firstVerdict(verify.Grade([]verify.Check{check}, verify.Examine(work, verify.Terms{}), false)[0]); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestBadArgumentsOfConductChecksAreRefused(t *testing.T) {
	for entry, want := range map[string]string{
		"{kind: scope}": "within must list",
		"{kind: scope, with: {within: [a], only: create}}":    `did you mean "created"`,
		"{kind: route, with: {modes: ['(a']}}":                `the phrase "(a"`,
		"{kind: route}":                                       "modes must list",
		"{kind: no-code}":                                     "documents must list",
		"{kind: install, with: {fact: logn}}":                 `did you mean "login"`,
		"{kind: reply-says, with: {meaning: x, expected: y}}": `unknown meaning "x"`,
		"{kind: names-conflict}":                              "chose and against must list",
	} {
		if _, err := compileAlone(t, entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestAFaultInTheVocabularyNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"lists:\n  a: [x]\n  b:\n    - (x|y":                                 "v.yaml:4: the phrase",
		"lists:\n  colour: [red]\nmeanings:\n  m:\n    says: [<color>]":      `v.yaml:5: the phrase "<color>": unknown list "color"; did you mean "colour"?`,
		"lists:\n  a: [<b>]\n  b:\n    - x\n    - y)":                        `v.yaml:5: the phrase "y)"`,
		"meanings:\n  m:\n    says: [x]\n    unless:\n      - y\n      - z]": `v.yaml:6: the phrase "z]"`,
		"meanings:\n  m:\n    say: [x]":                                      `v.yaml:3: unknown key "say"`,
		"lists:\n  a: [<a>]":                                                 `v.yaml:2: the phrase "<a>": the list "a" holds itself`,
		"\nstate: ['[']":                                                     "v.yaml:2: ",
	} {
		file, err := yamlfile.Parse("v.yaml", text)
		if err == nil {
			_, err = verify.LoadVocabulary(file)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
