package bench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// TempRoot returns the folder in which workspaces are made. It lies outside
// the user's home and any checkout, since agents read instructions from the
// folders above them.
func TempRoot() (string, error) {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	var usable []string
	for _, dir := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		if dir, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) && tree.IsFolder(dir) == nil {
			usable = append(usable, dir)
		}
	}
	if len(usable) == 0 {
		return "", errors.New("there is no temporary folder to stage workspaces in; set TMPDIR")
	}
	apart := slices.IndexFunc(usable, func(dir string) bool {
		_, inCheckout := gitrepo.Top(dir)
		below, err := filepath.Rel(home, dir)
		return !inCheckout && (err != nil || !filepath.IsLocal(below))
	})
	return usable[max(apart, 0)], nil
}

// Stage writes a git repository whose one commit holds start, and then makes
// the changes in its worktree. The folder must be new or empty, and is left as
// it was if anything goes wrong.
func (b *Bench) Stage(ctx context.Context, dir string, start tree.Tree, changes []tree.Change) error {
	repository, err := gitrepo.Repository(ctx, start, b.Suite.Ignore)
	if err != nil {
		return err
	}
	return tree.Create(dir, append(tree.Diff(tree.Tree{}, repository), changes...))
}

// Checkout writes a copy of recorded work: the start tree is committed, and
// what the runtime did shows in `git status`.
func (b *Bench) Checkout(ctx context.Context, dir string, work recordings.Work) error {
	return b.Stage(ctx, dir, work.Start, tree.Diff(work.Start, work.End))
}
