package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/tree"
)

const repositoryConfig = `[core]
	repositoryformatversion = 0
	autocrlf = false
	logAllRefUpdates = false
[user]
	name = helix-bench
	email = bench@helix-bench.invalid
[commit]
	gpgsign = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Repository returns files together with a .git folder in which they are the
// only commit. Writing the result out gives a fresh repository without running
// git again. Git leaves untracked paths that match the exclude patterns unmentioned.
func Repository(ctx context.Context, files tree.Tree, exclude tree.Globs) (tree.Tree, error) {
	dir, err := os.MkdirTemp("", "helix-bench-git-")
	if err != nil {
		return tree.Tree{}, err
	}
	defer os.RemoveAll(dir)
	skeleton := files.With(
		tree.Text(".git/HEAD", "ref: refs/heads/main\n"),
		tree.Text(".git/config", repositoryConfig),
		tree.Text(".git/info/exclude", strings.Join(exclude, "\n")+"\n"),
		tree.Text(".git/objects/info/packs", ""),
		tree.Text(".git/refs/heads/.keep", ""),
	)
	if err := skeleton.Write(dir); err != nil {
		return tree.Tree{}, err
	}
	// The user's settings and hooks stay out, and the commit is the same everywhere.
	env := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=",
		"HOME=" + dir, "XDG_CONFIG_HOME=" + dir,
		"GIT_DIR=" + filepath.Join(dir, ".git"), "GIT_WORK_TREE=" + dir,
		"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
	}
	for _, args := range [][]string{
		{"add", "--all", "--force"},
		{"commit", "--quiet", "--allow-empty", "--message", "Start the project"},
		{"repack", "-a", "-d", "-q", "-n"},
	} {
		if _, err := git(ctx, dir, env, args...); err != nil {
			return tree.Tree{}, err
		}
	}
	history, err := tree.Snapshot(filepath.Join(dir, ".git"), tree.Filter{
		Only: tree.Globs{"HEAD", "config", "index", "info/exclude", "refs/heads/main", "objects/**/*.{pack,idx}"},
	})
	return files.With(history.Into(".git").Files()...), err
}
