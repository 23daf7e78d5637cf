package scenarios_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func withArguments(kind, arguments string) tree.File {
	return tree.Text("a.yaml", "id: a\nprompt: Go.\nchecks:\n- id: c\n  title: C\n  kind: "+kind+"\n  with:\n    "+arguments+"\n")
}

func TestEveryArgumentOfEveryCheckNeedsAValue(t *testing.T) {
	for kind, arguments := range verify.Kinds() {
		for _, field := range reflect.VisibleFields(arguments) {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if name == "" {
				continue
			}
			for _, value := range []string{"## Title", "~", `""`} {
				_, err := suiteOf(t, withArguments(kind, name+": "+value))
				if err == nil || !strings.Contains(err.Error(), "a.yaml:8: "+name) {
					t.Errorf("%s with %s: %s gives %v", kind, name, value, err)
				}
			}
		}
	}
}

func TestEmptyValuesAreRefusedAtAnyDepth(t *testing.T) {
	for _, c := range [][3]string{
		{"text", "contains:\n    - a\n    - ## Title", "a.yaml:10: an entry of contains needs a value; quote one that begins with #"},
		{"text", "lacks: a\n    contains: []", "a.yaml:9: contains cannot be empty"},
		{"text", "section: ' '", "a.yaml:8: section cannot be empty"},
		{"text", "<<: {lacks: [a, '']}", "a.yaml:8: an entry of lacks cannot be empty"},
		{"decides", "records: {void: [a, null]}", "a.yaml:8: an entry of void needs a value"},
		{"frontmatter", "values: {prd: {ddx.id: }}", "a.yaml:8: ddx.id needs a value"},
		{"skill-catalog", "each: []", "a.yaml:8: each cannot be empty"},
		{"text", "{path: a, avoids: ['  ', \"\\t\"], matches: \"\\t\"}", "<nil>"},
		{"no-change", "{}", "<nil>"},
		{"no-change", "", "<nil>"},
		{"skill-modes", "{modes: [a], section: A, files: []}", "<nil>"},
	} {
		if _, err := suiteOf(t, withArguments(c[0], c[1])); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func withLayers(files ...tree.File) []tree.File {
	scenario := withCheck("no-change").Data + "start: {layers: [s]}\nreference: [r]\n"
	return append(files, tree.Text("suite.yaml", "name: test\nfixture: f"), tree.Text("a.yaml", scenario))
}

func TestAnswersAreExact(t *testing.T) {
	executable := func(path, data string) tree.File { return tree.File{Path: path, Kind: tree.Executable, Data: data} }
	suite, err := suiteOf(t, withLayers(
		tree.Text("f/s/indent.py", "a\n  b\n"), tree.Text("f/r/indent.py", "a\nb\n"),
		tree.Text("f/s/mode.sh", "a"), executable("f/r/mode.sh", "a"),
		tree.Text("f/s/crlf.txt", "\ufeffa\r\nb\r\n"), tree.Text("f/s/latin.txt", "caf\xe9 a"), executable("f/s/whole.sh", "a"),
		tree.Text("f/r/edits.yml", `[{path: crlf.txt, replace: "a\n", with: "c\nd\n"}, {path: latin.txt, replace: " a", with: " b"},
  {path: whole.sh, with: b}]`),
	)...)
	if err != nil {
		t.Fatal(err)
	}
	want := tree.New(tree.Text("indent.py", "a\nb\n"), executable("mode.sh", "a"), executable("whole.sh", "b"),
		tree.Text("crlf.txt", "\ufeffc\r\nd\r\nb\r\n"), tree.Text("latin.txt", "caf\xe9 b"))
	scenario := suite.Scenarios[0]
	if diff := tree.Diff(want, scenario.Start.Tree.Changed(scenario.Answers.Reference.Changes)); len(diff) > 0 {
		t.Errorf("the answer differs: %#v", diff)
	}
}

func TestAFaultInALayerNamesItsLine(t *testing.T) {
	for want, file := range map[string]tree.File{
		"reply.md:2: the text is not UTF-8":  tree.Text("f/r/reply.md", "a\ncaf\xe9"),
		"edits.yml:1: the text is not UTF-8": tree.Text("f/r/edits.yml", "- {path: caf\xe9}"),
		"edits.yml:2: replace needs a value": tree.Text("f/r/edits.yml", "- path: a\n  replace: ## Title\n  with: b"),
	} {
		if _, err := suiteOf(t, withLayers(tree.Text("f/s/a", "a"), file)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
