package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// SharedFolder returns the git folder that a repository's worktrees share, if dir is the top of one of them.
func SharedFolder(ctx context.Context, dir string) (shared string, ok bool) {
	if !isTop(dir) {
		return "", false
	}
	shared = filepath.Join(dir, ".git")
	if tree.IsFolder(shared) == nil {
		return shared, true
	}
	_, shared, err := Checkout(dir).Folders(ctx)
	return shared, err == nil
}

// Refs returns the commit of each local and remote branch, by its full name.
func (c Checkout) Refs(ctx context.Context) map[string]string {
	refs := map[string]string{}
	for line := range strings.Lines(c.ask(ctx, "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")) {
		name, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = commit
	}
	return refs
}

// Worktrees lists the repository's worktrees, the main one first.
func (c Checkout) Worktrees(ctx context.Context) (all []Checkout) {
	for line := range strings.SplitSeq(c.ask(ctx, "worktree", "list", "--porcelain"), "\n") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			all = append(all, Checkout(filepath.FromSlash(dir)))
		}
	}
	return all
}

// Latest returns those of the commits that none of the others comes after.
func (c Checkout) Latest(ctx context.Context, commits []string) []string {
	return strings.Fields(c.ask(ctx, append([]string{"merge-base", "--independent", "--end-of-options"}, commits...)...))
}

// Entry is one commit of a log.
type Entry struct {
	Hash  string
	Merge bool
	// Blobs has the object's id for each path that the commit changed. A merge has none.
	Blobs map[string]string
}

// Log lists the commits that tip has and none of the excluded ones has, each after its parents.
func (c Checkout) Log(ctx context.Context, tip string, excluded []string) (log []Entry, err error) {
	revisions := strings.Join(append([]string{tip}, excluded...), "\n^") + "\n"
	hashes, err := invocation{dir: c, input: revisions}.run(ctx, "rev-list", "--topo-order", "--reverse", "--stdin")
	if err != nil || hashes == "" {
		return nil, err
	}
	git := invocation{dir: c, input: hashes}
	out, err := git.run(ctx, "diff-tree", "--stdin", "--always", "--parents", "--root", "-r", "-z", "--no-renames")
	fields := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	for i := 0; i < len(fields); i++ {
		words := strings.Fields(fields[i])
		if !strings.HasPrefix(fields[i], ":") {
			log = append(log, Entry{Hash: words[0], Merge: len(words) > 2, Blobs: map[string]string{}})
			continue
		}
		// A change is ":MODE MODE OLD NEW STATUS", and then its path.
		i++
		log[len(log)-1].Blobs[fields[i]] = words[3]
	}
	return log, err
}

// Edits returns what was added and removed between two commits, in some paths or else in all. It
// leaves out where in a file that was, so it is the same for a branch before and after a clean rebase.
func (c Checkout) Edits(ctx context.Context, from, to string, paths ...string) (string, error) {
	args := []string{"--literal-pathspecs", "diff-tree", "-r", "--patch", "--binary", "--unified=0", "--no-renames"}
	patch, err := c.run(ctx, slices.Concat(args, []string{"--end-of-options", from, to, "--"}, paths)...)
	lines := slices.DeleteFunc(strings.Split(patch, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "index ")
	})
	return strings.Join(lines, "\n"), err
}

// CopyTo writes all the files of a commit to an empty folder, and makes that a new repository.
// It returns the paths of the submodules, which it leaves empty. The checkout is only read.
func (c Checkout) CopyTo(ctx context.Context, commit, dir string) (submodules []string, err error) {
	private, err := os.MkdirTemp("", "helix-bench-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	git := invocation{dir: c, env: []string{"GIT_INDEX_FILE=" + filepath.Join(private, "index"), "GIT_WORK_TREE=" + dir}}
	_, err = git.run(ctx, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
		"read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	folders, err := c.records(ctx, "ls-tree", "-r", "-d", "-z", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	for _, record := range folders {
		if strings.HasPrefix(record, "160000 ") {
			_, path, _ := strings.Cut(record, "\t")
			submodules = append(submodules, path)
		}
	}
	_, err = Checkout(dir).run(ctx, "init", "--quiet", "--template=")
	return submodules, err
}
