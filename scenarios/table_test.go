package scenarios_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

const triggerTable = `id: t
title: Triggers
cases: TABLE
prompt: "Please: {{ prompt }}"
checks:
  - {id: a, title: A, kind: skill-used, with: {expected: {{should}}}}
`

func loadTable(t *testing.T, scenario, name, table string) (*scenarios.Suite, error) {
	t.Helper()
	dir := t.TempDir()
	files := tree.New(
		tree.Text("suite.yaml", "name: s\nfixture: f\n"), tree.Text("f/"+name, table),
		tree.Text("t.yaml", strings.Replace(scenario, "TABLE", name, 1)),
	)
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	return scenarios.Load(dir)
}

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	tables := map[string]string{
		"plain.csv":     "prompt,should\n\"Say \"\"{{x}}\"\", café\",true\nnull,false\n",
		"excel.CSV":     "\uFEFFprompt;should;\r\n\"Say \"\"{{x}}\"\", café\";TRUE;\r\nnull;FALSE;\r\n;;\r\n",
		"typed.csv":     "\nprompt , should\n\n\"Say \"\"{{x}}\"\", cafe\u0301\", yes\nnull, no",
		"stated.csv":    "sep=;\nPROMPT;Should\n\"Say \"\"{{x}}\"\", café\";true\nnull;false\n",
		"unquoted.tsv":  "prompt\tshould\nSay \"{{x}}\", café\ttrue\nnull\tfalse\n",
		"tabs.tsv":      "should\tprompt\ntrue\t\"Say \"\"{{x}}\"\", café\"\nfalse\tnull\n",
		"objects.jsonl": `{"prompt": "Say \"{{x}}\", caf\u00e9", "should": true}` + "\r\n\r\n" + `{"should": "false", "prompt": "null", "more": [1]}`,
	}
	for name, table := range tables {
		suite, err := loadTable(t, triggerTable, name, table)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var got []string
		for _, s := range suite.Scenarios {
			expected := map[bool]string{true: "should", false: "should not"}[verify.TriggerOf(s.Checks).Expected]
			got = append(got, s.ID+" of "+s.Table.Title+" "+expected+": "+s.Request)
		}
		want := []string{`t.1 of Triggers should: Please: Say "{{x}}", café`, "t.2 of Triggers should not: Please: null"}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
		for _, control := range suite.Controls(t.Context()) {
			if control.Fault != "" {
				t.Errorf("%s: %s: %s", name, control.Scenario, control.Fault)
			}
		}
	}
}

func TestATablesFaultsNameTheirLine(t *testing.T) {
	cases := []struct{ name, table, want string }{
		{"a.csv", "prompt,shuld\nx,true\n", `t.yaml:6: unknown column "should"; did you mean "shuld"? (for the case at a.csv:2)`},
		{"a.csv", "prompt,should\nx,true\ny,maybe\n", "expected must be true or false, without quotes (for the case at a.csv:3)"},
		{"a.csv", "prompt,should\nx, and y,true\n", `a.csv:2: "true" stands in a column without a name`},
		{"a.csv", "prompt,should\nx\n", `a.csv:2: the row has no value for "should"`},
		{"a.csv", "prompt,should\n\"x,true\ny,true\n", "a.csv:2: extraneous or missing"},
		{"a.csv", "prompt,prompt\nx,y\n", `two columns have the name "prompt"`},
		{"a.csv", "prompt,should\n", "a.csv: holds no case"},
		{"a.csv", "id,prompt,should\na b,x,true\nA-b,y,true\n", `a.csv:3: the id "A-b" is also that of line 2`},
		{"a.csv", "prompt,should\ncaf\xe9,true\n", "a.csv:2: the text is not UTF-8"},
		{"a.jsonl", "[\n{}]", "a.jsonl:1: each line must be one JSON object"},
		{"a.csv", "My cases\nprompt,should\nx,true\n", "(line 1 must name the columns)"},
		{"a.csv", "prompt,should\nx,\n", `the column "should" is empty`},
		{"a.txt", "x", "a table of cases is a .jsonl, .csv or .tsv file"},
	}
	for _, c := range cases {
		if _, err := loadTable(t, triggerTable, c.name, c.table); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.table, err, c.want)
		}
	}
}

func TestAValueStaysTextInACommandAndInAPattern(t *testing.T) {
	const scenario = `id: t
cases: TABLE
prompt: Go.
checks:
  - {id: a, title: A, kind: text, with: {reply: true, matches: "^{{word}}$"}}
  - id: b
    title: B
    kind: command
    with:
      run: printf '%s|' {{word}} "<{{word}}>" '<{{word}}>'
`
	const word = `it's "$(echo x)" a.b \ *`
	suite, err := loadTable(t, scenario, "a.jsonl", `{"word": "it's \"$(echo x)\" a.b \\ *"}`)
	if err != nil {
		t.Fatal(err)
	}
	s := suite.Scenarios[0]
	for reply, want := range map[string]verify.Status{word: verify.Pass, strings.Replace(word, ".", "x", 1): verify.Fail} {
		if results, _ := suite.Grade(s, outcome.Outcome{Reply: reply}.Input(), false); results[0].Status != want {
			t.Errorf("%q: got %s", reply, results[0].Status)
		}
	}
	printed, err := exec.CommandContext(t.Context(), "sh", "-c", verify.Commands(s.Checks)[0].Run).Output()
	if want := word + "|<" + word + ">|<" + word + ">|"; err != nil || string(printed) != want {
		t.Errorf("got %q, %v", printed, err)
	}
}

func tableWithCheck(check string) string {
	return "id: t\ncases: TABLE\nprompt: Go {{extra}}\nchecks:\n  - {id: a, title: A, kind: " + check + "}\n"
}

func TestAValueStaysTextAnywhereInACommand(t *testing.T) {
	const word = `it's "$(echo x)" *`
	commands := map[string]string{
		`printf %s "$(printf %s {{word}})"`:        "",
		`printf %s "$(printf %s "{{word}}")"`:      "",
		"# don't\nprintf %s {{word}}":              "",
		"v={{word}}\ncat <<E | tr -d '\\n'\n$v\nE": "",
		"cat <<E\n{{word}}\nE":                     "cannot be quoted",
		"echo `echo {{word}}`":                     "cannot be quoted",
		"true # {{word}}":                          "cannot be quoted",
		`echo "${v:-{{word}}}"`:                    "cannot be quoted",
		`echo "{{word}}`:                           "the command cannot be read",
	}
	for command, fault := range commands {
		scenario := tableWithCheck("command, with: {run: " + strconv.Quote(command) + "}")
		suite, err := loadTable(t, scenario, "a.jsonl", `{"extra": "", "word": `+strconv.Quote(word)+"}")
		if fault != "" || err != nil {
			if fault == "" || err == nil || !strings.Contains(err.Error(), fault) {
				t.Errorf("%q: got %v, want %q", command, err, fault)
			}
			continue
		}
		printed, err := exec.CommandContext(t.Context(), "sh", "-c", verify.Commands(suite.Scenarios[0].Checks)[0].Run).Output()
		if err != nil || string(printed) != word {
			t.Errorf("%q: got %q, %v", command, printed, err)
		}
	}
}

func TestAValueNeverWeakensACheck(t *testing.T) {
	work := outcome.Outcome{Reply: "a/b 😀", End: tree.New(tree.Text("app/[id].md", ""), tree.Text("lib/i.md", ""))}
	cases := []struct{ check, value, want string }{
		{`text, with: {reply: true, matches: "(?i){{v}}"}`, `""`, `the column "v" is empty`},
		{`text, with: {reply: true, contains: "a/{{v}}"}`, `null`, `the column "v" is empty`},
		{`text, with: {reply: true, contains: "{{v}}"}`, `["a\/b", "\ud83d\ude00"]`, "pass"},
		{`file, with: {path: "lib/{{v}}.md"}`, `"[id]"`, "fail"},
		{`file, with: {path: "app/{{v}}.md"}`, `"[id]"`, "pass"},
		{`file, with: {path: "{{v}}", is: absent}`, `"app/[id].md"`, "fail"},
		{`file, with: {path: "{{v}}"}`, `"lib/*.md"`, "pass"},
		{`scope, with: {within: "{{v}}"}`, `["lib/**", "app/[id].md"]`, "pass"},
	}
	for _, c := range cases {
		suite, err := loadTable(t, tableWithCheck(c.check), "a.jsonl", `{"extra": "", "v": `+c.value+"}")
		got := fmt.Sprint(err)
		if err == nil {
			results, _ := suite.Grade(suite.Scenarios[0], work.Input(), false)
			got = string(results.Status())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %s: got %s, want %s", c.check, c.value, got, c.want)
		}
	}
}

func TestATableIsSelectedWholeAndKeepsItsOrder(t *testing.T) {
	suite, err := loadTable(t, triggerTable, "a.csv", "prompt,should\n"+strings.Repeat("x,true\n", 500))
	if err != nil {
		t.Fatal(err)
	}
	selected, err := suite.Select([]string{"t"})
	if err != nil || len(selected) != 500 || selected[9].ID != "t.10" {
		t.Errorf("got %d cases, %v", len(selected), err)
	}
	if _, err := suite.Find("t"); err == nil || !strings.Contains(err.Error(), "name one, such as t.1") {
		t.Errorf("got %v", err)
	}
}
