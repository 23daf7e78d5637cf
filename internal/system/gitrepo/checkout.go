package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout is the top folder of a worktree of a person's own repository.
type Checkout string

// Commit returns the full hash of the commit that a name stands for, or "".
func (c Checkout) Commit(ctx context.Context, name string) string {
	return c.ask(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
}

// Tip returns the latest commit of a branch, or "" if there is no such branch.
func (c Checkout) Tip(ctx context.Context, branch string) string {
	return c.Commit(ctx, "refs/heads/"+branch)
}

// Branch returns the branch that is checked out, or "" for a detached HEAD.
func (c Checkout) Branch(ctx context.Context) string {
	return strings.TrimPrefix(c.ask(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

// Holding returns the worktree, of any that the repository has, in which a branch is checked out.
func (c Checkout) Holding(ctx context.Context, branch string) (Checkout, bool) {
	if c.Branch(ctx) == branch {
		return c, true
	}
	dir := c.ask(ctx, "for-each-ref", "--format=%(worktreepath)", "refs/heads/"+branch)
	_, err := os.Stat(dir)
	return Checkout(dir), err == nil
}

// Switch checks out a branch, which it creates at HEAD if there is none.
// Uncommitted work comes along; git refuses the switch where any would be lost.
func (c Checkout) Switch(ctx context.Context, branch string) error {
	args := []string{"switch", "--quiet", "--no-overwrite-ignore", "--no-guess", branch}
	if c.Tip(ctx, branch) == "" {
		args = []string{"switch", "--quiet", "--no-track", "--create", branch}
	}
	// A failing post-checkout hook fails the command, though the switch was made.
	if _, err := c.run(ctx, args...); err != nil && c.Branch(ctx) != branch {
		return err
	}
	return nil
}

// MergeBase returns the latest commit that two commits share, or "".
func (c Checkout) MergeBase(ctx context.Context, a, b string) string {
	return c.ask(ctx, "merge-base", "--end-of-options", a, b)
}

// Reaches reports whether a commit is the given one or comes after it.
func (c Checkout) Reaches(ctx context.Context, later, earlier string) bool {
	_, err := c.run(ctx, "merge-base", "--is-ancestor", "--end-of-options", earlier, later)
	return err == nil
}

// Uncommitted lists the paths that differ from HEAD or are new, less the ignored ones.
func (c Checkout) Uncommitted(ctx context.Context) ([]string, error) {
	paths, err := c.records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	for i, entry := range paths {
		paths[i] = entry[len("XY "):]
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Between lists the paths that differ between two commits.
func (c Checkout) Between(ctx context.Context, from, to string) ([]string, error) {
	return c.records(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to)
}

// Patch returns the unified diff between two commits, of some paths or else of all.
func (c Checkout) Patch(ctx context.Context, from, to string, paths ...string) (string, error) {
	options := []string{"--literal-pathspecs", "-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames"}
	return c.run(ctx, slices.Concat(options, []string{"--end-of-options", from, to, "--"}, paths)...)
}

// BlobOf returns the id under which git would store data at a path, after
// its conversion of line ends and its filters. Nothing is stored.
func (c Checkout) BlobOf(ctx context.Context, path, data string) (string, error) {
	out, err := invocation{dir: c, input: data}.run(ctx, "hash-object", "--stdin", "--path", path)
	return strings.TrimSpace(out), err
}

// Blob returns stored content, exactly as it is stored.
func (c Checkout) Blob(ctx context.Context, id string) (string, error) {
	return c.run(ctx, "cat-file", "blob", id)
}

// Ignores reports whether git would leave a new file out of a commit.
func (c Checkout) Ignores(ctx context.Context, path string) bool {
	_, err := invocation{dir: c, input: "./" + path + "\x00"}.run(ctx, "check-ignore", "-z", "--stdin")
	return err == nil
}

// WorktreesInside lists the repository's other worktrees that lie in this one, relative to it.
func (c Checkout) WorktreesInside(ctx context.Context) (names []string) {
	for _, other := range c.Worktrees(ctx) {
		name, isInside := strings.CutPrefix(filepath.ToSlash(string(other)), filepath.ToSlash(string(c))+"/")
		if isInside && isTop(filepath.Join(string(c), name)) {
			names = append(names, name)
		}
	}
	return names
}
