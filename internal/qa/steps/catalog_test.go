package steps

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
)

func TestEachExampleIsAStepOfItsOwnKind(t *testing.T) {
	c := Builtin()
	for _, entry := range c.Entries() {
		step := gherkin.Step{Kind: gherkin.Given, Text: entry.Example}
		if entry.Check {
			step.Kind = gherkin.Then
		}
		scene := Scene{page: entry.Driver != HTTP, response: entry.Driver != Browser, command: true}
		if strings.HasSuffix(step.Text, ":") {
			step.Table = [][]string{{"a", "b"}, {"c", "d"}}
		}
		calls, err := c.Resolve(scene, step)
		if err != nil || entry.Driver != Predicate && calls[0].definition.example != entry.Example {
			t.Errorf("%s: %v", entry.Example, err)
		}
	}
}

func TestWhatIsOfferedIsKnown(t *testing.T) {
	c := Builtin()
	for _, kind := range []gherkin.Kind{gherkin.Given, gherkin.When, gherkin.Then} {
		for _, text := range Offers(kind) {
			if _, err := c.Resolve(AnyScene(), gherkin.Step{Kind: kind, Text: text}); err != nil {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
}

func meaning(calls []Call) string {
	var words []string
	for _, c := range calls {
		not := map[bool]string{true: " not"}[c.negated]
		words = append(words, strings.Join(strings.Fields(fmt.Sprint(c.Driver(), not, " ", c.test, " ", c.text("value"))), " "))
	}
	return strings.Join(words, "; ")
}

func TestTheCommonPhrasingsAreKnownWithAnySubject(t *testing.T) {
	c := Builtin()
	for text, want := range map[string]string{
		`I should see "X"`:                                       "browser contain X",
		`they see “X”.`:                                          "browser contain X",
		`The logged-in user sees 'X' within "#a"`:                "browser contain X",
		`Ann can see "X"`:                                        "browser contain X",
		`I should not see "X"`:                                   "browser not contain X",
		`the user doesn’t see "X"`:                               "browser not contain X",
		`she no longer sees "X"`:                                 "browser not contain X",
		`a guest cannot see "X"`:                                 "browser not contain X",
		`I see "you should not "quote" me"`:                      "",
		`I see "you should not \"quote\" me"`:                    `browser contain you should not "quote" me`,
		`I see "{"a":1}"`:                                        `browser contain {"a":1}`,
		`I am not on "/a"`:                                       "browser not be /a",
		`the URL stays on /cart`:                                 "browser be /cart",
		`the "F" field should contain "V"`:                       "browser contain V",
		`the response status code should be 200`:                 "http be 200",
		`the response code isn't 500`:                            "http not be 500",
		`the JSON node "a.b" should be equal to "V"`:             "http be V",
		`the JSON node "a" should not exist`:                     "http not exist",
		`the JSON node "a" should have 2 elements`:               "http number 2",
		`the /p endpoint returns 201`:                            "http be 201",
		`STDOUT should be "x"`:                                   "command be x",
		`the exit status should be 1`:                            "command be 1",
		`the return code should be 1`:                            "command be 1",
		`the request logs show "X"`:                              "log contain X",
		`the table "t" should be empty`:                          "sql be empty",
		"the user tries `ls`":                                    "command",
		`save STDOUT as {VAR}`:                                   "command",
		`they fill in "F" with "V"`:                              "browser V",
		`the storefront is running at http://a.invalid`:          "setup",
		`I should be on the home page`:                           "browser hold",
		`"X" should not be visible`:                              "browser not contain X",
		`there should be a file named "f" containing "X"`:        "file contain X",
		`the "f" file should exist`:                              "file exist",
		`the response should have status 200`:                    "http be 200",
		`I should receive a 404 status code`:                     "http be 404",
		`the response field "a" should be equal to the number 7`: "http be 7",
		`I should see "X" in the output`:                         "command contain X",
		`the admin can click "X"`:                                "browser",
		`the admin DELETE /a`:                                    "http",
		`the JSON response should have "a" equal to "V"`:         "http be V",
		`the response body should be 200`:                        "http be 200",
		// These would act, where a check is meant.
		`the logs show GET /a`: "", `the log shows the request "/a"`: "", `the API rejects DELETE /a`: "", `a guest can open "/admin"`: "", `I can run "ls"`: "", `the database should be "a.db"`: "",
		// None of these may be taken for a known step with another meaning.
		`nobody sees "X"`: "", `no one should see "X"`: "", `I shuold not see "X"`: "", `I should nto see "X"`: "", `the user shouldnt see "X"`: "",
		`the user should nto see "X"`: "", `the user fails to see "X"`: "", `I might see "X"`: "", `I do not click "X"`: "",
		`the response should not be slow`: "", `the response should not not contain "x"`: "", `the response status should be 200 or so`: "",
		// And none of these could fail.
		`the response should not be 500`: "", `the order has status 200`: "", `I should see ""`: "", `I am not on "Home"`: "", `I run ""`: "", `the exit code should not be "zero"`: "", `the output should contain " "`: "", `the output should match ".*"`: "", `the output should be`: "",
		`the JSON node "a[*].b" should not exist`: "", `the query "delete from t" returns nothing`: "", `the table t should not be "x"`: "",
	} {
		calls, err := c.Resolve(AnyScene(), gherkin.Step{Kind: gherkin.Then, Text: text})
		if want == "" && err == nil || want != "" && (err != nil || meaning(calls) != want) {
			t.Errorf("%s: %q, %v", text, meaning(calls), err)
		}
	}
}

func TestNothingBelowAStepIsIgnored(t *testing.T) {
	c := Builtin()
	for _, step := range []gherkin.Step{
		{Text: "the response status should be 200", Doc: new("x")}, {Text: "the output should be:", Table: [][]string{{"x"}}},
		{Text: "I send a POST request to /a with body:"}, {Text: "the t table contains these rows:", Table: [][]string{{"only a header"}}},
	} {
		if _, err := c.Resolve(AnyScene(), step); err == nil {
			t.Errorf("%s was taken", step.Text)
		}
	}
}

func TestASuggestionIsNearOrLeftOut(t *testing.T) {
	c := Builtin()
	for text, want := range map[string]string{
		`the respnse status should be 404`:  `the response status should be 404`,
		`I should sea "Tea"`:                `I should see "Tea"`,
		`I clcik the "Save" button`:         `I click the "Save" button`,
		`I should not see Buy milk`:         `I should not see "Buy milk"`,
		`I pick "Tea"`:                      "",
		`I drag "Tea" to "Milk"`:            "",
		`the order is shipped within a day`: "",
		`I should not only see "Tea"`:       "",
	} {
		_, err := c.Resolve(AnyScene(), gherkin.Step{Kind: gherkin.Then, Text: text})
		if _, got, _ := strings.Cut(fmt.Sprint(err), "did you mean: "); err == nil || got != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAProjectDefinesStepsFromOthers(t *testing.T) {
	c, err := Load(projecttest.Folder(t, map[string]string{OwnFile: `
- step: I am logged in as "{name}"
  do:
    - When I fill in "Email" with "{name}@example.com"
    - I am greeted as {name}
- step: I am still logged in as "{name}"
  do: ['I see "{name}"']
- step: I am greeted as {name}
  do:
    - I should see "Hello: dear {name}"
    - the output should be: |
        {name}
`}))
	if err != nil {
		t.Fatal(err)
	}
	calls, err := c.Resolve(AnyScene(), gherkin.Step{Kind: gherkin.Given, Text: `the cook is logged in as 'a" within "b'`})
	if got := meaning(calls); err != nil || got != `browser a" within "b@example.com; browser contain Hello: dear a" within "b; command be a" within "b` {
		t.Error(got, err)
	}
	if _, err := c.Resolve(AnyScene(), gherkin.Step{Text: `I am not logged in as "a"`}); err == nil {
		t.Error("a denial was taken for the step itself")
	}
}

func TestAFaultInTheStepsFileNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"- step: a\n  do: []":                                                              ":1: each entry needs",
		"- step: a\n  does: [I go back]":                                                   `:2: unknown key "does"`,
		"- step: a\n  do:\n  - I go bakc":                                                  ":3: I go bakc: no step has this wording; did you mean: I go back",
		"- step: a\n  do: [b]\n- step: b\n  do: [a]":                                       "by way of itself",
		"- step: a {x}\n  do: [I go back]":                                                 ":1: {x} is never used",
		"- step: a\n  do:\n  - I should not see \"{nmae}\"":                                ":3: {nmae} is not a slot",
		"- step: a {x}\n  check: return true":                                              ":1: the code never uses args.x",
		"- step: a\n  do: [I go back]\n  browser: x()":                                     ":1: each entry needs",
		"- step: a (b\n  do: [I go back]":                                                  ":1: \"a (b\": its brackets",
		"- {step: a, do: [I go back]}\n- {step: a, do: [I go back]}\n- {step: b, do: [a]}": "both line 1 and line 2",
	} {
		if _, err := Load(projecttest.Folder(t, map[string]string{OwnFile: text})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzResolve(f *testing.F) {
	c := Builtin()
	for _, entry := range c.Entries() {
		f.Add(entry.Example)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if calls, err := c.Resolve(AnyScene(), gherkin.Step{Kind: gherkin.Then, Text: text}); err == nil && len(calls) == 0 {
			t.Errorf("%d calls", len(calls))
		}
	})
}
