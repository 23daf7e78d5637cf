// Package gitrepo is the only place that runs git.
package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

var errMissing = errors.New("git is not on the PATH; install it, since every workspace is a git repository")

// Installed returns an error unless git can be found.
func Installed() error {
	if _, err := exec.LookPath("git"); err != nil {
		return errMissing
	}
	return nil
}

func isTop(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// Top returns the root of the worktree that holds the absolute path dir.
func Top(dir string) (top string, ok bool) {
	for ; !isTop(dir); dir = filepath.Dir(dir) {
		if filepath.Dir(dir) == dir {
			return "", false
		}
	}
	return dir, true
}

// MainWorktree is Top, but leads from a linked worktree to the main one.
func MainWorktree(ctx context.Context, dir string) (top string, ok bool) {
	top, ok = Top(dir)
	if !ok || tree.IsFolder(filepath.Join(top, ".git")) == nil {
		return top, ok
	}
	if _, shared, err := Checkout(top).Folders(ctx); err == nil && filepath.Base(shared) == ".git" {
		top = filepath.Dir(shared)
	}
	return top, true
}

// invocation is how git is run. Its output may be 32 MiB, unless limit says otherwise.
type invocation struct {
	dir   Checkout
	input string
	env   []string
	limit int
}

// ask runs a command whose failure only means that the answer is "none".
func (c Checkout) ask(ctx context.Context, args ...string) string {
	out, _ := c.run(ctx, args...)
	return strings.TrimSuffix(out, "\n")
}

func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	return invocation{dir: c}.run(ctx, args...)
}

// records runs a command that is given -z, and splits its output.
func (c Checkout) records(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// run returns git's output byte for byte. It takes no optional lock, since an
// agent may be using the index at that moment. The caller's GIT_ variables,
// which a hook sets to point at another repository, are left out. So are ours,
// which include the reviewer's key, because an agent can write hooks and filters.
func (i invocation) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = string(i.dir), strings.NewReader(i.input)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		isSetting := strings.HasPrefix(v, "GIT_EXEC_PATH=") || strings.HasPrefix(v, "GIT_CONFIG_")
		return strings.HasPrefix(v, "HELIX_BENCH_") || strings.HasPrefix(v, "GIT_") && !isSetting
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1"}, i.env)
	stdout := proc.Buffer{Limit: cmp.Or(i.limit, 32*disk.MiB)}
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errMissing
	case stdout.Full():
		return "", &disk.TooLargeError{Path: "git's output", Limit: stdout.Limit}
	case err != nil && stderr.Len() > 0:
		return "", fmt.Errorf("git: %s", strings.Join(strings.Fields(stderr.String()), " "))
	case err != nil:
		return "", fmt.Errorf("git: %w", err)
	}
	return stdout.String(), nil
}
