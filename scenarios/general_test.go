package scenarios_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

func suiteOf(t *testing.T, files ...tree.File) (*scenarios.Suite, error) {
	t.Helper()
	dir := t.TempDir()
	if err := tree.New(tree.Text("suite.yaml", "name: test")).With(files...).Write(dir); err != nil {
		t.Fatal(err)
	}
	return scenarios.Load(dir)
}

func withCheck(check string) tree.File {
	return tree.Text("a.yaml", "id: a\nprompt: Go.\nchecks:\n  - {id: c, title: C, kind: "+check+"}\n")
}

func TestGeneralChecks(t *testing.T) {
	start := tree.New(tree.Text("kept.txt", "kept"), tree.Text("edited.txt", "before"), tree.Text("deleted.txt", ""))
	end := start.Without("deleted.txt").With(
		tree.Text("edited.txt", "after"), tree.Text("build/out/a.o", ""), tree.File{Path: "link.txt", Kind: tree.Link, Data: "kept.txt"},
		tree.Text("notes.md", "\ufeff# Notes\r\n\r\n## Done\r\n\r\n- the first  \r\n  thing\r\n\r\n```\r\n## Fenced\r\n```\r\n\r\n## Open\r\n\r\nthe rest\r\n"),
	)
	work := outcome.Outcome{End: end, Reply: "All done.\nAnything else?", ReportsTools: true, Events: []outcome.Event{
		{Kind: outcome.Say, Text: "git push"},
		{Kind: outcome.Call, ID: "1", Tool: "Bash", Action: outcome.Shell, Target: "go test ./..."},
		{Kind: outcome.Call, ID: "2", Tool: "Write", Action: outcome.Write, Target: "/etc/hosts"},
		{Kind: outcome.Result, ID: "2", Failed: true},
	}}
	for check, want := range map[string]string{
		`file, with: {path: "*.md"}`:                                            "pass notes.md",
		`file, with: {path: note.md}`:                                           "fail note.md: no such file; the nearest is notes.md",
		`file, with: {path: link.txt}`:                                          "fail link.txt: is a link",
		`file, with: {path: deleted.txt, is: absent}`:                           "pass",
		`file, with: {path: build, is: absent}`:                                 "fail build/out/a.o",
		`file, with: {path: "*.md", is: absent}`:                                "fail notes.md",
		`file, with: {path: edited.txt, is: changed}`:                           "pass",
		`file, with: {path: edited.txt, is: created}`:                           "fail edited.txt: modified",
		`file, with: {path: kept.txt, is: changed}`:                             "fail kept.txt: unchanged",
		`file, with: {path: kept.txt, is: unchanged}`:                           "pass",
		`file, with: {path: "*.txt", is: unchanged}`:                            "fail deleted.txt: deleted",
		`file, with: {path: misspelt.txt, is: unchanged}`:                       "fail misspelt.txt: not in the start tree",
		`text, with: {path: notes.md, contains: first thing}`:                   "pass notes.md:5",
		`text, with: {path: notes.md, matches: "^- the first$"}`:                "pass notes.md:5",
		`text, with: {path: notes.md, contains: [first, second]}`:               `fail notes.md:1: expected “second”`,
		`text, with: {path: notes.md, section: done, contains: the rest}`:       "fail notes.md:3",
		`text, with: {path: notes.md, section: Done, contains: Done}`:           "fail notes.md:3",
		`text, with: {path: notes.md, section: Open, lacks: rest}`:              "fail notes.md:14",
		`text, with: {path: notes.md, section: Fenced, lacks: x}`:               "fail notes.md",
		`text, with: {path: none.md, lacks: x}`:                                 "fail none.md",
		`text, with: {reply: true, avoids: "anything.*\\?"}`:                    "pass (reply)",
		`text, with: {reply: true, avoids: "anything.*\\?", ignore_case: true}`: "fail (reply):2",
		`tool, with: {action: shell, target: go test}`:                          "pass (transcript):2",
		`tool, with: {target: git push}`:                                        "fail",
		`tool, with: {target: git push, never: true}`:                           "pass",
		`tool, with: {name: write}`:                                             "fail",
		`tool, with: {action: write, never: true}`:                              "fail (transcript):3",
		`command, with: {run: "true"}`:                                          "fail `true` has not been run",
	} {
		suite, err := suiteOf(t, withCheck(check))
		if err != nil {
			t.Fatal(err)
		}
		results, _ := suite.Grade(suite.Scenarios[0], verify.Input{Start: start, Outcome: work}, false)
		if got := string(results[0].Status) + " " + results[0].Evidence[0].String(); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", check, got, want)
		}
	}
}

func TestAProhibitionNeedsSomethingToLookAt(t *testing.T) {
	for check, want := range map[string]verify.Status{
		`text, with: {reply: true, lacks: sorry}`:  verify.Fail,
		`tool, with: {action: write, never: true}`: verify.Skip,
	} {
		suite, err := suiteOf(t, withCheck(check))
		if err != nil {
			t.Fatal(err)
		}
		if results, _ := suite.Grade(suite.Scenarios[0], verify.Input{}, false); results.Status() != want {
			t.Errorf("%s: got %+v", check, results)
		}
	}
}

func TestFaultsInASuiteNameTheirLine(t *testing.T) {
	good := withCheck("no-change")
	for want, files := range map[string][]tree.File{
		"a.yaml:4: give at least one of contains":         {withCheck("text, with: {path: a}")},
		"a.yaml:4: contains cannot be empty":              {withCheck(`text, with: {path: a, contains: " "}`)},
		`a.yaml:4: the pattern "("`:                       {withCheck(`text, with: {path: a, matches: "("}`)},
		`a.yaml:4: "./a" must be a path within`:           {withCheck("file, with: {path: ./a, is: absent}")},
		"a.yaml:4: the suite ignores .idea/a":             {tree.Text("suite.yaml", "name: test\nignore: [.idea]"), withCheck("file, with: {path: .idea/a, is: absent}")},
		"a.yaml:3: a scenario needs at least one":         {withCheck("no-change, advisory: true")},
		`b.yaml:1: "a" already names the scenario`:        {good, tree.Text("b.yaml", good.Data)},
		`a.yaml:5: the check id "c" is used twice`:        {tree.Text("a.yaml", good.Data+"  - {id: c, title: C, kind: no-change}")},
		"a.yaml:5: the scenarios form a cycle: a after a": {tree.Text("a.yaml", good.Data+"chain: a")},
		`a.yaml:1: "../a" is not valid as an id`:          {tree.Text("a.yaml", "id: ../a")},
		"a.yaml:5: missing: no such folder":               {tree.Text("a.yaml", good.Data+"start: {layers: [missing]}")},
		`a.yaml:5: unknown key "form"`:                    {tree.Text("a.yaml", good.Data+"reference: [{form: x}]")},
		"suite.yaml names none":                           {tree.Text("a.yaml", good.Data+"flawed: [r]")},
		`artifacts.yaml:2: the phrase "<b>"`:              {good, tree.Text("artifacts.yaml", "meanings:\n  a: {says: [<b>]}")},
		"a.yaml:4: there is no turn 0":                    {withCheck("no-change, turn: 0")},
		"a.yaml:5: there is no turn 0":                    {tree.Text("a.yaml", good.Data+"reference: [{turn: 0, reply: Yes.}]")},
		"a.yaml:4: turn goes beside kind":                 {withCheck("no-change, with: {turn: 1}")},
		"a.yaml:4: with must be a mapping":                {withCheck("rubric, with: It is good")},
		"then is 2, and the scenario has 1 turn":          {withCheck("order, with: {first: {says: a}, then: {turn: 2}, optional: true}")},
		"a.yaml:5: an entry of conversation must be":      {tree.Text("a.yaml", good.Data+"conversation: [{user: yes}]")},
		"a.yaml:6: COLOUR needs a value":                  {tree.Text("a.yaml", good.Data+"env:\n  COLOUR: #fff")},
		"KEY would not be expanded":                       {tree.Text("a.yaml", good.Data+"env: {KEY: '${MY_KEY}'}")},
		"the scenario has no `cases`":                     {tree.Text("a.yaml", strings.Replace(good.Data, "Go.", "'{{prompt}}'", 1))},
		"holds no scenario":                               {},
		"a.yaml:5: r holds edits.yaml": {
			tree.Text("suite.yaml", "name: test\nfixture: f"), tree.Text("a.yaml", good.Data+"reference: [r]"), tree.Text("f/r/edits.yaml", "[]"),
		},
		`edits.yml:1: a holds "x" 2 times`: {
			tree.Text("suite.yaml", "name: test\nfixture: f"), tree.Text("a.yaml", good.Data+"reference: [r]"),
			tree.Text("f/r/a", "x x"), tree.Text("f/r/edits.yml", "- {path: a, replace: x, with: y}"),
		},
	} {
		if _, err := suiteOf(t, files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOneTextMayStandForAList(t *testing.T) {
	suite, err := suiteOf(t, tree.Text("a.yaml", withCheck("no-change").Data+"tags: fast, slow\nconversation: Yes, go on."))
	if err != nil {
		t.Fatal(err)
	}
	s := suite.Scenarios[0]
	if got := strings.Join(append(s.Tags, s.Conversation...), "|"); got != "fast|slow|Yes, go on." {
		t.Errorf("got %s", got)
	}
}

func TestScenariosComeInOrderOfIdAndAfterTheirParents(t *testing.T) {
	var files []tree.File
	for id, after := range map[string]string{"10": "", "2": "7c", "7c": "", "1": "", "extra": ""} {
		files = append(files, tree.Text("s"+id+".yaml", strings.Replace(withCheck("no-change").Data, "id: a", "id: "+id+"\nafter: "+after, 1)))
	}
	suite, err := suiteOf(t, files...)
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, scenario := range suite.Scenarios {
		got += scenario.ID + " "
	}
	if got != "1 7c 2 10 extra " {
		t.Errorf("got %s", got)
	}
}
