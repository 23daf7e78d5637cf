package scenarios_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const inheritedScenario = `id: "1"
name: greet
prompt_file: ask.md
checks:
  - {id: a, title: A, kind: text, with: {reply: true, contains: hi, lacks: bye}}
  - {id: b, title: B, kind: no-change}
`

// extended describes the first scenario of a suite that adds some files to an inherited one, or gives its fault.
func extended(t *testing.T, files ...tree.File) string {
	t.Helper()
	base := tree.New(
		tree.Text("suite.yaml", "name: base\nfixture: f"), tree.Text("f/ask.md", "Old."), tree.Text("1.yaml", inheritedScenario),
		tree.Text("vocabulary.yaml", "meanings:\n  greeting: {says: [hello]}"),
	)
	suite, err := suiteOf(t, base.Into("base").With(tree.Text("suite.yaml", "extends: base/suite.yaml")).With(files...).Files()...)
	if err != nil {
		return err.Error()
	}
	s := suite.Scenarios[0]
	got := fmt.Sprintf("%s asks %s", s.Name, s.Request)
	for _, check := range s.Checks {
		got += " " + check.ID
	}
	return got + "; " + strings.Join(strings.Fields(s.Checks[0].Explain()), " ") + "."
}

func TestAFileChangesAnInheritedScenarioAsItWasMeantTo(t *testing.T) {
	const (
		withNewCheck = "id: 1\nprompt: New.\nchecks: [{id: c, title: C, kind: no-change}]\n"
		withArgument = "id: 1\nchecks:\n  - id: a\n    with:\n      lacks: "
	)
	cases := []struct{ file, want string }{
		{"id: 1\nprompt: New.", "greet asks New. a b;"},
		{"id: 1\nprompt: New.\nchecks: [{id: a, title: Z}]", "greet asks New. a b;"},
		{"id: 1\nprompt: New.\nchecks: [{id: b, title: B, kind: no-change}, {id: a, title: A, kind: no-change}]", "greet asks New. b a;"},
		{withNewCheck, "greet asks New. c;"},
		{"id: 1\nprompt: New.\nchecks: [..., {id: c, title: C, kind: no-change}]", "greet asks New. a b c;"},
		{withNewCheck + "name: mine", "x.yaml:4: the id 1 is that of the inherited scenario greet"},
		{withArgument + "null", "with: contains: hi reply: true."},
		{withArgument + "## Title", "x.yaml:5: lacks needs a value, or null to remove"},
		{"id: greet\ntitle: Z", "to change it, write `id: 1`"},
		{"name: greet\ntitle: Z", "to change it, write `id: 1`"},
		{"id: 2\ntitle: Z", `unknown inherited scenario "2"; known: 1`},
		{"id: 1\nchecks: [{id: z, advisory: true}]", `unknown inherited check "z"; known: a, b`},
	}
	for _, c := range cases {
		if got := extended(t, tree.Text("x.yaml", c.file)); !strings.Contains(got, c.want) {
			t.Errorf("%q\n got %s\nwant %s", c.file, got, c.want)
		}
	}
}

func TestAnOverrideIsNeverPassedOver(t *testing.T) {
	const amendment = "id: 1\ntitle: Z"
	for want, files := range map[string][]tree.File{
		"y.yaml:1: x.yaml also changes the scenario 1": {tree.Text("x.yaml", amendment), tree.Text("y.yaml", amendment)},
		"x.yaml: would not be read":                    {tree.Text("scenarios/x.yaml", amendment)},
		"name it vocabulary.yaml":                      {tree.Text("vocabulary.yml", "lists: {}")},
		`did you mean "greeting"`:                      {tree.Text("vocabulary.yaml", "meanings:\n  greting: {says: [..., hi]}")},
	} {
		if got := extended(t, files...); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
