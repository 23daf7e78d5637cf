package sweep

import (
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestCopiesOfSkill(t *testing.T) {
	const named = "\ufeff---\r\nname: \"notes\"\r\n---\r\n"
	copies := tree.New(
		tree.Text(".claude/skills/notes/SKILL.md", "no frontmatter"),
		tree.Text(".claude/skills/old-notes/SKILL.md", named),
		tree.Text(".claude/commands/notes.md", "a command"),
		tree.Text("web/.claude/skills/notes/SKILL.md", named),
		tree.Text("shared/skills/notes/SKILL.md", named),
		tree.File{Path: "api/.claude/skills/notes", Kind: tree.Link, Data: "../../../vendor/notes"},
	)
	workspace := copies.With(
		tree.File{Path: ".agents", Kind: tree.Link, Data: "shared"},
		tree.Text(".claude/skills/other/SKILL.md", "---\nname: other\n---\n"),
		tree.Text(".claude/skills/other/notes.md", "a reference"),
		tree.Text(".github/skills/notes/SKILL.md", named),
		tree.Text("docs/notes/SKILL.md", named),
	)
	var want []string
	for _, file := range copies.Files() {
		want = append(want, file.Path)
	}
	got := copiesOfSkill(workspace, []string{".claude/skills", ".claude/commands", ".agents/skills"}, "notes")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
