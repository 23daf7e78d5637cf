package gitrepo

import (
	"context"
	"fmt"
	"os"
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

// Holding returns the worktree, of any that the repository has, in which a
// branch is checked out.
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
	_, err := c.run(ctx, "", args...)
	// A failing post-checkout hook fails the command, though the switch was made.
	if err != nil && c.Branch(ctx) != branch {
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
	_, err := c.run(ctx, "", "merge-base", "--is-ancestor", "--end-of-options", earlier, later)
	return err == nil
}

// Uncommitted lists the paths that differ from HEAD or are new, less the ignored ones.
func (c Checkout) Uncommitted(ctx context.Context) ([]string, error) {
	out, err := c.run(ctx, "", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	paths := records(out)
	for i, entry := range paths {
		paths[i] = entry[len("XY "):]
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Between lists the paths that differ between two commits.
func (c Checkout) Between(ctx context.Context, from, to string) ([]string, error) {
	out, err := c.run(ctx, "", "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--end-of-options", from, to)
	return records(out), err
}

// Patch returns the unified diff between two commits.
func (c Checkout) Patch(ctx context.Context, from, to string) (string, error) {
	return c.run(ctx, "", "-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", "--end-of-options", from, to)
}

// BlobOf returns the id under which git would store data at a path, after
// its conversion of line ends and its filters. Nothing is stored.
func (c Checkout) BlobOf(ctx context.Context, path, data string) (string, error) {
	out, err := c.run(ctx, data, "hash-object", "--stdin", "--path", path)
	return strings.TrimSpace(out), err
}

// Blob returns stored content, exactly as it is stored.
func (c Checkout) Blob(ctx context.Context, id string) (string, error) {
	return c.run(ctx, "", "cat-file", "blob", id)
}

// Entry is a path as a commit holds it.
type Entry struct {
	Blob string
	// Regular is false for a link, a folder and a submodule.
	Regular bool
}

// Entries returns those of the paths that a commit holds.
func (c Checkout) Entries(ctx context.Context, commit string, paths []string) (map[string]Entry, error) {
	out, err := c.run(ctx, "", append([]string{"--literal-pathspecs", "ls-tree", "-z", commit, "--"}, paths...)...)
	entries := map[string]Entry{}
	for _, record := range records(out) {
		about, path, _ := strings.Cut(record, "\t")
		var mode, kind, id string
		if _, err := fmt.Sscan(about, &mode, &kind, &id); err != nil {
			return nil, fmt.Errorf("git ls-tree: cannot read %q", record)
		}
		entries[path] = Entry{Blob: id, Regular: strings.HasPrefix(mode, "100")}
	}
	return entries, err
}

// Ignores reports whether git would leave a new file out of a commit.
func (c Checkout) Ignores(ctx context.Context, path string) bool {
	_, err := c.run(ctx, "./"+path+"\x00", "check-ignore", "-z", "--stdin")
	return err == nil
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
