package scenarios_test

import (
	"os/exec"
	"slices"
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
		{"a.txt", "x", "a table of cases is a .jsonl or a .csv file"},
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
