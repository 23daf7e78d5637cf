package scenarios

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// withStoryboards loads the starter suite with the given file, or with none for "".
func withStoryboards(t *testing.T, text string) (*Suite, error) {
	t.Helper()
	files, err := tree.Snapshot("starter", tree.Filter{Ignore: tree.Globs{storyboardsFile}})
	if text != "" {
		files = files.With(tree.Text(storyboardsFile, text))
	}
	dir := t.TempDir()
	if err == nil {
		err = files.Write(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

const wholeBeat = "  beats:\n    - caption: All\n      steps:\n        - play: turn\n        - play: verify\n"

func TestEveryScenarioGetsAStoryboardThatLeavesTheHashAlone(t *testing.T) {
	plain, err := withStoryboards(t, "")
	if err != nil {
		t.Fatal(err)
	}
	own, err := withStoryboards(t, "- name: demo\n  scenario: release\n"+wholeBeat)
	if err != nil {
		t.Fatal(err)
	}
	if len(plain.Storyboards) != len(plain.Scenarios) || len(own.Storyboards) != len(own.Scenarios) || own.Hash != plain.Hash {
		t.Errorf("%d and %d storyboards, with hashes %s and %s", len(plain.Storyboards), len(own.Storyboards), plain.Hash, own.Hash)
	}
	if first := own.Storyboards[0]; first.Name != "demo" || first.Beats[0].Scenario != "2" {
		t.Errorf("the first is %+v", first)
	}
}

func TestAFaultyStoryboardIsRefusedAtItsLine(t *testing.T) {
	const head = "- name: release\n" + wholeBeat
	for text, want := range map[string]string{
		"- name: a/b\n":     `:1: "a/b" is not valid`,
		"- name: release\n": ":1: a storyboard needs beats",
		"- name: demo\n  scenario: relese\n" + wholeBeat:              `:2: unknown scenario "relese"`,
		"- name: demo\n  scenario: 0\n" + wholeBeat:                   ":4: scenario 0 has no workspace",
		"- name: unclear\n  scenario: 2\n" + wholeBeat:                ":1: two reels would have the name",
		head + "        - play: turn\n":                               ":7: a scenario's turn is played once",
		head + "        - play: promt\n":                              `:7: unknown part "promt"`,
		head + "        - {run: ls, search: ls}\n":                    ":7: a step needs one of",
		head + "        - {run: ls, lines: 3}\n":                      ":7: sections and lines go with show",
		head + "        - run: cat {{log}}\n":                         `:7: unknown name for files "log"`,
		head + "        - run: \"a\\nb\"\n":                           ":7: a command is one line",
		head + "  files: {log: {change: gone}}\n":                     `:7: unknown change "gone"`,
		strings.Replace(head, "turn", "prompt", 1):                    ":6: `play: verify` needs a `play: turn` before it",
		strings.Replace(head, "verify", "edits", 1):                   ":2: a reel shows the verdict",
		strings.Replace(head, "caption", "captoin", 1):                `did you mean "caption"`,
		head + "        - {show: log, mark: (}\n  files: {log: {}}\n": ":7: error parsing regexp",
	} {
		if _, err := withStoryboards(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant %s", text, err, want)
		}
	}
}

func TestAPortableSuiteLoadsByItself(t *testing.T) {
	builtin, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	files, err := builtin.Portable(tree.Globs{"README.md"})
	if err == nil {
		err = files.Write(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	copied, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	if copied.Terms.Fixture.Hash() != builtin.Terms.Fixture.Without("README.md").Hash() || len(copied.Storyboards) != len(builtin.Storyboards) {
		t.Error("the copy differs from the suite")
	}
}
