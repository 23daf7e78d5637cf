package gitrepo

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Listing is what git tracks and ignores in a worktree at one moment.
type Listing struct {
	dir string
	// Tracked has a submodule as one path. Ignored has a folder that is
	// wholly ignored as one path, which ends in a slash.
	Tracked, Ignored []string
	// rules are all the ignore rules, as one file at the top would state them.
	rules string
}

// List reads a worktree's index and ignore rules. The patterns in also are ignored too.
func (c Checkout) List(ctx context.Context, also ...string) (Listing, error) {
	listing := Listing{dir: string(c)}
	tracked, err := c.run(ctx, "", "ls-files", "-z", "--cached")
	if err != nil {
		return listing, err
	}
	others, err := c.run(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return listing, err
	}
	ignored, err := c.run(ctx, "", "ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory")
	if err != nil {
		return listing, err
	}
	listing.Tracked, listing.Ignored = records(tracked), records(ignored)
	var rules strings.Builder
	rules.WriteString(strings.Join(also, "\n") + "\n" + readRules(c.globalRules(ctx)) + readRules(c.gitPath(ctx, "info/exclude")))
	for _, dir := range ruleFolders(slices.Concat(listing.Tracked, records(others), listing.Ignored)) {
		for line := range strings.Lines(readRules(filepath.Join(string(c), dir, ".gitignore"))) {
			rules.WriteString(rebase(strings.TrimRight(line, "\r\n"), dir) + "\n")
		}
	}
	listing.rules = rules.String()
	return listing, nil
}

// gitPath is the absolute path of a file of the repository, which a linked worktree may share.
func (c Checkout) gitPath(ctx context.Context, name string) string {
	return c.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

func (c Checkout) globalRules(ctx context.Context) string {
	if file := c.ask(ctx, "config", "--path", "core.excludesFile"); file != "" {
		return file
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", "ignore")
	}
	return filepath.Join(os.Getenv("HOME"), ".config", "git", "ignore")
}

func readRules(file string) string {
	data, _ := disk.Read(file, disk.MiB) // like git, do without a file that cannot be read
	return strings.TrimPrefix(data, "\ufeff") + "\n"
}

// ruleFolders lists the folders that may have a .gitignore, each after those that hold it.
func ruleFolders(paths []string) []string {
	dirs := []string{""}
	for _, name := range paths {
		if dir, file := path.Split(name); file == ".gitignore" || file == "" {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// rebase rewrites a rule of the .gitignore in dir, which ends in a slash, for a file at the top.
func rebase(rule, dir string) string {
	if dir == "" || strings.TrimSpace(rule) == "" || rule[0] == '#' {
		return rule
	}
	pattern := strings.TrimPrefix(rule, "!")
	sign := rule[:len(rule)-len(pattern)]
	if !strings.Contains(strings.TrimRight(pattern, "/ "), "/") {
		pattern = "**/" + pattern
	}
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?")
	return sign + "/" + escape.Replace(dir) + strings.TrimPrefix(pattern, "/")
}

// Unignored lists the files that are in the worktree now, and that the rules
// of the listing do not ignore. A repository inside it is one path. Git runs on
// an empty repository of ours, so that no change to the real one has a say.
func (l Listing) Unignored(ctx context.Context) ([]string, error) {
	private, err := os.MkdirTemp("", "helix-bench-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	skeleton := tree.New(tree.Text("HEAD", "ref: refs/heads/main\n"), tree.Text("objects/.keep", ""), tree.Text("refs/.keep", ""), tree.Text("rules", l.rules))
	if err := skeleton.Write(private); err != nil {
		return nil, err
	}
	out, err := Checkout(l.dir).run(ctx, "", "--git-dir", private, "--work-tree", l.dir, "-c", "core.precomposeUnicode=true",
		"ls-files", "-z", "--others", "--exclude-from", filepath.Join(private, "rules"))
	return records(out), err
}
