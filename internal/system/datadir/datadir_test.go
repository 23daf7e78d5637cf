package datadir_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestWorktreesShareADataFolder(t *testing.T) {
	repository, err := gitrepo.Repository(t.Context(), tree.New(tree.Text("a", "")), nil)
	if err != nil {
		t.Fatal(err)
	}
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	if err := repository.Into("main").Write(dir); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("git", "-C", filepath.Join(dir, "main"), "worktree", "add", "../linked").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	t.Setenv("HELIX_BENCH_DATA", "")
	t.Chdir(filepath.Join(dir, "linked"))
	got, err := datadir.Find(t.Context(), "")
	if _, statErr := os.Stat(got); err != nil || got != filepath.Join(dir, "main", ".helix-bench") || statErr == nil {
		t.Errorf("got %s, %v; it exists: %v", got, err, statErr == nil)
	}
}
