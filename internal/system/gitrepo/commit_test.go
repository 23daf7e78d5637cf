package gitrepo_test

import (
	"os/exec"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestARepositoryIsCleanAndTakesFurtherCommits(t *testing.T) {
	odd := tree.New(
		tree.Text("a \"quoted\"\\\nnaïve 名.md", "data 3\r\n"), tree.Text(".gitignore", "*.log"), tree.Text("kept.log", ""),
		tree.File{Path: "bin/run", Kind: tree.Executable, Data: "#!/bin/sh"}, tree.File{Path: "link", Kind: tree.Link, Data: "bin/run"},
	)
	for want, files := range map[string]tree.Tree{"1\n0\n2\n": {}, "1\n5\n2\n": odd} {
		dir := t.TempDir()
		repository, err := gitrepo.Repository(t.Context(), files, tree.Globs{".state"})
		if err == nil {
			err = repository.With(tree.Text(".state/x", "")).Write(dir)
		}
		if err != nil {
			t.Fatal(err)
		}
		script := exec.Command("sh", "-ec", `git fsck --no-dangling; git status --porcelain; git rev-list --count --all
			git ls-files | wc -l | tr -d ' '; git commit -q --allow-empty -m next; git rev-list --count HEAD`)
		script.Dir = dir
		if got, err := script.CombinedOutput(); err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
