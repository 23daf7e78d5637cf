// Package gitrepo is the only place that runs git.
package gitrepo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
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
	return Checkout(dir).Commit(ctx, "HEAD")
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
	top, ok = Top(dir)
	if !ok {
		return "", false
	}
	if info, err := os.Stat(filepath.Join(top, ".git")); err == nil && info.IsDir() {
		return top, true
	}
	_, common, err := Checkout(top).Folders(ctx)
	if err != nil || filepath.Base(common) != ".git" {
		return top, true
	}
	return filepath.Dir(common), true
}
