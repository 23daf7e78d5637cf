// Package gitrepo is the only place that runs git.
package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

// ErrMissing means that there is no git to run.
var ErrMissing = errors.New("git is not on the PATH; install it, since every workspace is a git repository")

// Installed returns ErrMissing unless git can be found.
func Installed() error {
	if _, err := exec.LookPath("git"); err != nil {
		return ErrMissing
	}
	return nil
}

// Head returns the commit checked out in the repository whose top is dir, or "".
func Head(ctx context.Context, dir string) string {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		return ""
	}
	commit, _ := git(ctx, dir, nil, "rev-parse", "--verify", "--quiet", "HEAD")
	return commit
}

// Top returns the root of the worktree that holds the absolute path dir.
func Top(dir string) (top string, ok bool) {
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if filepath.Dir(dir) == dir {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}

// MainWorktree is Top, but leads from a linked worktree to the main one.
func MainWorktree(ctx context.Context, dir string) (top string, ok bool) {
	if top, ok = Top(dir); !ok {
		return "", false
	}
	if info, err := os.Stat(filepath.Join(top, ".git")); err == nil && info.IsDir() {
		return top, true
	}
	common, err := git(ctx, top, nil, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil || filepath.Base(common) != ".git" {
		return top, true
	}
	return filepath.Dir(common), true
}

// git runs a command in dir. The caller's GIT_ variables, which a hook sets
// to point at another repository, are left out.
func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_EXEC_PATH=")
	}), env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrMissing
	case err != nil:
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, textfile.Squeeze(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
