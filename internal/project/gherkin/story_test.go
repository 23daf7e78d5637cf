package gherkin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

const (
	head = "Feature: F\nScenario: S\n"
	body = "When a\nThen b\n"
)

// fence puts gherkin at line 4 of a story.
func fence(gherkin string) string { return "# Title\n\n```gherkin\n" + gherkin + "```\n" }

func TestEachRuleIsReportedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# Title\n\n```go\nx\n```\n":                       "1: rule 3",
		"<!--\n" + fence(head+body) + "-->\n":              "1: rule 3",
		fence(head+body) + "```gerkin\nScenario: T\n```\n": "9: rule 3",
		fence(""):                           "rule 4",
		fence("Scenario: S\n" + body):       "4: rule 4",
		fence(head+body) + fence(head+body): "12: rule 4",
		fence("Feature: E\n" + head + body): "5: rule 4",
		fence("Feature: F\n"):               "4: rule 5",
		fence("Feature: F\nSenario: T\n" + body + "Scenario: S\n" + body): "5: rule 5",
		fence("Feature: F\nScenario T\n" + body + "Scenario: S\n" + body): "5: rule 5",
		fence("Feature: F\nTest: T\n" + body + "Scenario: S\n" + body):    "7: rule 5",
		fence(head + "When a\n"):                                           "5: rule 6",
		fence(head + "When a\nAnd b\n"):                                    "5: rule 6",
		fence(head + "Given a\nThen b\n"):                                  "5: rule 6",
		fence(head + "And c\n" + body):                                     "6: rule 7",
		fence("Feature: F\nScenario Outline: S\n" + body):                  "5: rule 8",
		fence(head + body + "Examples:\n| x |\n"):                          "8: rule 8",
		fence(head + body + "Examples:\n| x |\n| 1 |\nExamples:\n| x |\n"): "11: rule 8",
		fence(head + "When <y>\nThen b\nExamples:\n| x |\n| 1 |\n"):        "6: rule 8",
		fence(head + body + "Examples:\n| x |\n| 1 | 2 |\n"):               "10: rule 8",
		fence(head + "When a\n  and so on\nThen b\n"):                      "7: rule 9",
		fence(head + body + "Adn c\n"):                                     "8: rule 9",
		fence(head + "Gvien c\n" + body):                                   "6: rule 9",
		fence(head + "A note.\n\ngiven c\n" + body):                        "8: rule 9",
		fence(head + "Given: c\n" + body):                                  "6: rule 9",
		fence(head + "When " + strings.Repeat("a", 1<<17) + "\nThen b\n"):  "6: rule 9",
		fence("Feature: F\nBackground:\nWhen z\nScenario: S\n" + body):     "6: rule 10",
	} {
		if _, err := Parse("s.md", text); err == nil || !strings.Contains(strings.Split(err.Error(), "\n")[0], want) {
			t.Errorf("%.200s\nwant %s, got %v", text, want, err)
		}
	}
}

const sample = `Feature: F
  When I cook, I want amounts.
  Background:
    Given z
  Scenario Outline: S
    The cook is hungry.
    When a <x>
      """
      <p><x></p>
      """
    Then b
    But c
      | <x> |
    Examples:
      | x |
      | 1 |
      | 1 |
`

func TestAnOutlineExpands(t *testing.T) {
	got, err := Parse("s.md", fence(sample)+"Prose.\n\n~~~Gherkin\nScenario: T\n"+body+"~~~\n")
	if err != nil {
		t.Fatal(err)
	}
	want := Scenario{Story: "s.md", Name: "S [1]", Number: 1, Line: 19, Golden: true, Steps: []Step{
		{Keyword: "Given", Kind: Given, Text: "z", Line: 7},
		{Keyword: "When", Kind: When, Text: "a 1", Line: 10, Doc: new("<p>1</p>")},
		{Keyword: "Then", Kind: Then, Text: "b", Line: 14},
		{Keyword: "But", Kind: Then, Text: "c", Line: 15, Table: [][]string{{"1"}}},
	}}
	if len(got.Scenarios) != 3 || !reflect.DeepEqual(got.Scenarios[0], want) {
		t.Fatalf("%+v", got)
	}
	if second, last := got.Scenarios[1], got.Scenarios[2]; second.Name != "S [1] (2)" || last.Golden || last.Line != 25 {
		t.Errorf("%+v\n%+v", second, last)
	}
}

func TestTheFormOfTheFileChangesNothing(t *testing.T) {
	text := fence(sample)
	want, _ := Parse("s.md", text)
	var utf16 strings.Builder
	for _, r := range "\ufeff" + text {
		utf16.Write([]byte{byte(r), byte(r >> 8)})
	}
	for _, variant := range []string{
		strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + text, utf16.String(), strings.ReplaceAll(text, "```", "~~~"),
		strings.Replace(text, "gherkin", "Gherkin", 1), strings.Replace(text, "gherkin", " gherkin title=x", 1), strings.TrimSuffix(text, "```\n"),
	} {
		if got, err := Parse("s.md", variant); err != nil || len(got.Scenarios) != 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", variant, got, err)
		}
	}
}

func project(t *testing.T, files ...tree.File) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = tree.New(files...).Write(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestOnlyTheFolderOfStoriesIsRead(t *testing.T) {
	good := fence(head + body)
	root := project(t,
		tree.Text("outside.md", good), tree.Text("more/a.md", good), tree.Text("docs/user-stories-old/a.md", good),
		tree.Text(Folder+"/a.md", good), tree.Text(Folder+"/a.feature", good), tree.Text(Folder+"/README.md", ""),
		tree.Text(Folder+"/editor/a.md", good), tree.Text(Folder+"/cook/a.md", good), tree.Text(Folder+"/editor/deep/a.md", good),
		tree.File{Path: Folder + "/out.md", Kind: tree.Link, Data: "../../outside.md"},
		tree.File{Path: Folder + "/in.md", Kind: tree.Link, Data: "a.md"},
		tree.File{Path: Folder + "/owner", Kind: tree.Link, Data: "../../more"},
	)
	for name, want := range map[string]Rule{
		"a.md": 0, "editor/a.md": 0, "in.md": 0, "none.md": Unreadable, "../../outside.md": Misplaced, "../user-stories-old/a.md": Misplaced,
		"a.feature": Misplaced, "cook/a.md": Misplaced, "editor/deep/a.md": Misplaced, "out.md": Misplaced, "owner/a.md": Misplaced,
	} {
		_, err := Read(root, filepath.Join(root, Folder, name))
		if found := append(findings(err), Finding{}); found[0].Rule != want || want == 0 && err != nil {
			t.Errorf("%s: want rule %d, got %v", name, want, err)
		}
	}
	if paths, _ := Find(root); len(paths) != 7 {
		t.Errorf("found %q", paths)
	}
	root = project(t, tree.Text(Folder+"/cook/a.md", good), tree.Text(personasFile, "[personas.cook]\nname = 1\n"))
	if _, err := Read(root, filepath.Join(root, Folder, "cook/a.md")); err != nil {
		t.Error(err)
	}
}

func TestADraftIsWrittenOnceAndOnlyIfItIsSound(t *testing.T) {
	root := project(t)
	draft := Draft{Slug: "scale-it", Title: "Scale\n```", When: []string{"When a\nAnd b"}, Then: []string{"c"}}
	if written, err := draft.Write(root); err != nil || len(written.Scenarios[0].Steps) != 3 {
		t.Fatalf("%+v, %v", written, err)
	}
	for why, bad := range map[string]Draft{
		"exists already": draft, "kebab-case slug": {Slug: "../x"}, "kebab-case persona": {Slug: "x", Persona: ".."},
		"unknown persona": {Slug: "x", Persona: "cook"}, "rule 6": {Slug: "x", When: []string{"a"}},
	} {
		if _, err := bad.Write(root); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("want %s, got %v", why, err)
		}
	}
	if paths, _ := Find(root); len(paths) != 1 {
		t.Errorf("found %q", paths)
	}
}

func TestGherkinsOwnFilesExpandOrAreRefusedByRule(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, "gherkin"), "*", "*.feature"))
	tally := map[Rule]int{}
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		got, err := Parse("s.md", "~~~~~gherkin\n"+string(data)+"\n~~~~~\n")
		pickles, noPickles := os.ReadFile(path + ".pickles.ndjson")
		if found := findings(err); len(found) > 0 {
			tally[found[0].Rule]++
			continue
		} else if err != nil || noPickles != nil {
			t.Errorf("%s is not refused by a rule: %v", path, err)
			continue
		}
		tally[0]++
		var have, want []string
		for _, scenario := range got.Scenarios {
			for _, step := range scenario.Steps {
				have = append(have, fmt.Sprint(scenario.Line-1, step.Text))
			}
		}
		for line := range strings.Lines(string(pickles)) {
			var entry struct {
				Pickle struct {
					Location struct{ Line int }
					Steps    []struct{ Text string }
				}
			}
			_ = json.Unmarshal([]byte(line), &entry)
			for _, step := range entry.Pickle.Steps {
				want = append(want, fmt.Sprint(entry.Pickle.Location.Line, step.Text))
			}
		}
		if len(have) == 0 || !slices.Equal(have, want) {
			t.Errorf("%s:\n%q\n%q", path, have, want)
		}
	}
	if t.Logf("%d files; by rule, with 0 for those that expand: %v", len(paths), tally); tally[0] == 0 {
		t.Error("no file expanded")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fence(sample))
	f.Add("> ```gherkin\n> # language: fr\n> Fonctionnalité: F\n> Règle: R\n>  x\n>  Scénario: S\n> Quand a\n> Alors b\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Parse("s.md", text)
		if err == nil && len(got.Scenarios) == 0 {
			t.Error("a story with no scenario was taken")
		}
		for _, scenario := range got.Scenarios {
			if !slices.ContainsFunc(scenario.Steps, func(s Step) bool { return s.Kind == Then }) {
				t.Error("a scenario with no Then was taken")
			}
		}
	})
}

func TestAFenceThatWouldNotRunIsRefused(t *testing.T) {
	const more = "Scenario: T\n" + body + "```\n"
	for after, want := range map[string]string{
		"```feature\n" + more:               "s.md:9: rule 3",
		"```{.gherkin}\n" + more:            "s.md:9: rule 3",
		"<details>\n```gherkin\n" + more:    "s.md:10: rule 3",
		"\n    ```gherkin\n    Scenario: T": "s.md:10: rule 3",
		"<details>\n\n```gherkin\n" + more:  "<nil>",
		"<!--\n```gherkin\n" + more + "-->": "<nil>",
		"````markdown\n```gherkin\n" + more: "<nil>",
	} {
		if _, err := Parse("s.md", fence(head+body)+after); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s\nwant %s, got %v", after, want, err)
		}
	}
}

func TestNoTwoScenariosShareAnIssue(t *testing.T) {
	text := "Feature: F\n"
	for _, name := range []string{"a b", "a  b", "a b (2)", "a b"} {
		text += "Scenario: " + name + "\n" + body
	}
	got, err := Parse("s.md", fence(text+"Scenario: add <x>\nWhen <x>\nThen <y>\nExamples:\n|x|y|\n|1|2|\n|1|3|\n|4|5|\n"))
	var names []string
	for _, scenario := range got.Scenarios {
		names = append(names, scenario.Name)
	}
	if err != nil || !slices.Equal(names, []string{"a b", "a  b (2)", "a b (2) (2)", "a b (3)", "add 1 [1, 2]", "add 1 [1, 3]", "add 4"}) {
		t.Errorf("%q, %v", names, err)
	}
}

func TestAFileInAnotherEncodingIsRefusedAtItsLine(t *testing.T) {
	_, err := Parse("a.md", fence("Feature: F\nScenario: S\nWhen I order\nThen I see \"caf\xe9\"\n"))
	if err == nil || err.Error() != "a.md:7: rule 1: "+textfile.OtherEncoding {
		t.Errorf("got %v", err)
	}
	draft := Draft{Slug: "x", When: []string{"I order"}, Then: []string{"I see \"caf\xe9\""}}
	if _, err := draft.Write(project(t)); err == nil || !strings.Contains(err.Error(), textfile.OtherEncoding) {
		t.Errorf("the draft: %v", err)
	}
}

func TestPersonasAreReadAsTOML(t *testing.T) {
	for personas, want := range map[string]string{
		"[personas]\ncook = {name = 'Ann'}":    "",
		"note = '''\n[personas.cook]\n'''":     `unknown persona "cook"`,
		"[personas.cook]\nname = Ann":          personasFile + ":2: ",
		"[personas.cook]\nname = 'Andr\xe9'\n": personasFile + ":2: " + textfile.OtherEncoding,
	} {
		_, err := Draft{Slug: "a", Persona: "cook"}.Place(project(t, tree.Text(personasFile, personas)))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", personas, err)
		}
	}
}

func findings(err error) Findings {
	found, _ := errors.AsType[Findings](err)
	return found
}
