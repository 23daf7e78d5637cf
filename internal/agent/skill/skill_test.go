package skill_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

func TestHashCoversWhiteSpaceAndModes(t *testing.T) {
	hashes := map[string]bool{}
	versions := []tree.File{
		tree.Text("SKILL.md", "a b\n"), tree.Text("SKILL.md", "a  b\n"), tree.Text("SKILL.md", "a b\r\n"),
		{Path: "SKILL.md", Kind: tree.Executable, Data: "a b\n"},
	}
	for _, file := range versions {
		dir := t.TempDir()
		if err := tree.New(file).Write(dir); err != nil {
			t.Fatal(err)
		}
		loaded, err := skill.Load(t.Context(), dir, skill.Spec{Name: "s"})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := loaded.Tree.Get("skills/s/SKILL.md"); got.Data != file.Data || got.Kind != file.Kind {
			t.Errorf("got %+v, want %+v", got, file)
		}
		hashes[loaded.Version.Hash] = true
	}
	if len(hashes) != len(versions) {
		t.Errorf("%d versions have %d hashes", len(versions), len(hashes))
	}
}

func TestAnAgentSeesTheCatalogAndNoAnswers(t *testing.T) {
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := tree.New(
		tree.Text("checkout/.claude-plugin/plugin.json", `{"version": "1.2.3"}`), tree.Text("checkout/skills/helix/SKILL.md", "text"),
		tree.Text("checkout/workflows/graph.yml", ""), tree.Text("checkout/tests/fixtures/prd.md", ""),
		tree.Text("checkout/skills/helix/evals/a.json", ""), tree.Text("checkout/docs/helix/plan.md", ""),
		tree.Text("packaged/SKILL.md", "text"), tree.Text("packaged/references/graph.yml", ""),
	).Write(dir); err != nil {
		t.Fatal(err)
	}
	whole := []string{".claude-plugin/plugin.json", "skills/helix/SKILL.md", "workflows/graph.yml"}
	for given, want := range map[string][]string{
		"checkout": whole, "checkout/skills/helix": whole,
		"packaged": {"skills/helix/SKILL.md", "skills/helix/references/graph.yml"},
	} {
		loaded, err := skill.Load(t.Context(), filepath.Join(dir, given), suite.Skill)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, file := range loaded.Tree.Files() {
			got = append(got, file.Path)
		}
		if !slices.Equal(got, want) || loaded.Text() != "text" {
			t.Errorf("%s holds %q", given, got)
		}
	}
}

func TestAPackagedSkillLosesWhatTheSuiteTakesBack(t *testing.T) {
	dir := t.TempDir()
	files := tree.New(tree.Text("SKILL.md", "Text."), tree.Text("guide.md", "Guide."), tree.Text("evals/evals.json", "Answers."))
	if err := files.Write(dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := skill.Load(t.Context(), dir, skill.Spec{Name: "notes", Files: tree.Globs{"docs/**", "!skills/*/evals/**"}})
	if err != nil {
		t.Fatal(err)
	}
	if want := files.Without("evals/evals.json").Into("skills/notes"); loaded.Tree.Hash() != want.Hash() {
		t.Errorf("got %v", loaded.Tree.Files())
	}
}
