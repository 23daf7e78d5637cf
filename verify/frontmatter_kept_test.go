package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func TestFrontmatterKeptComparesKeysAsWritten(t *testing.T) {
	const before = "---\nddx:\n  id: a\n  status: draft\n  links:\n  - b\n\n  - c\nx-one: 'no' # why\nx-two: 2\n---\n\n# Title\n"
	const check = "kind: frontmatter-kept, with: {path: '*.md', keys: [x-two, x-one, ddx.links, ddx.id]}"
	start := tree.New(tree.Text("a.md", before))
	for _, edit := range []struct{ old, new, want string }{
		{"# Title", "# Other", "pass"},
		{"\n", "\r\n", "pass"},
		{"draft", "accepted", "pass"},
		{"x-two: 2\n", "\n# new\nx-new: 1\nx-two: 2\n", "pass"},
		{"  - c\n", "  - c\n  - d\n", "fail a.md:5: ddx.links was rewritten"},
		{"  - c\n", "", "fail a.md:5: ddx.links was rewritten"},
		{"'no'", `"no"`, "fail a.md:9: x-one was rewritten"},
		{" # why", "", "fail a.md:9: x-one was rewritten"},
		{"x-two: 2\n", "", "fail a.md:1: x-two is gone"},
		{"x-one: 'no' # why\nx-two: 2\n", "x-two: 2\nx-one: 'no' # why\n", "fail a.md:9: x-two was moved above x-one"},
		{"2\n---", "2", "fail a.md:1: the frontmatter is never closed"},
		{before, "# Title\n", "fail a.md:1: ddx.id is gone"},
	} {
		end := tree.New(tree.Text("a.md", strings.ReplaceAll(before, edit.old, edit.new)))
		if got := verdictOf(t, check, verify.Input{Start: start, Outcome: outcome.Outcome{End: end}}); !strings.HasPrefix(got, edit.want) {
			t.Errorf("%q to %q\n got %s\nwant %s", edit.old, edit.new, got, edit.want)
		}
	}
	if got := verdictOf(t, check, verify.Input{Start: start}); got != "fail a.md: the file is gone" {
		t.Errorf("a deleted file: got %s", got)
	}
	untouched := verify.Input{Start: start, Outcome: outcome.Outcome{End: start}}
	for _, misspelt := range []string{"{path: b.md, keys: [x-one]}", "{path: a.md, keys: [x-won]}"} {
		if got := verdictOf(t, "kind: frontmatter-kept, with: "+misspelt, untouched); !strings.Contains(got, "the start tree, so there is no") {
			t.Errorf("%s: got %s", misspelt, got)
		}
	}
}
