package gitrepo

import (
	"cmp"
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
	// Ignored lists a fully ignored folder as one path, which ends in a slash.
	Ignored []string
	tracked []string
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
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory"}
	for _, pattern := range also {
		args = append(args, "--exclude", pattern)
	}
	ignored, err := c.run(ctx, "", args...)
	if err != nil {
		return listing, err
	}
	listing.tracked, listing.Ignored = records(tracked), records(ignored)
	var rules strings.Builder
	exclude := c.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude")
	rules.WriteString(strings.Join(also, "\n") + "\n" + readRules(c.globalRules(ctx)) + readRules(exclude))
	for _, dir := range ruleFolders(slices.Concat(listing.tracked, records(others), listing.Ignored)) {
		for line := range strings.Lines(readRules(filepath.Join(string(c), dir, ".gitignore"))) {
			rules.WriteString(rebase(strings.TrimRight(line, "\r\n"), dir) + "\n")
		}
	}
	listing.rules = rules.String()
	return listing, nil
}

func (c Checkout) globalRules(ctx context.Context) string {
	if file := c.ask(ctx, "config", "--path", "core.excludesFile"); file != "" {
		return file
	}
	dir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
	return filepath.Join(dir, "git", "ignore")
}

func readRules(file string) string {
	data, _ := disk.Read(file, disk.MiB) // git also skips a file that it cannot read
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

// Files lists the files that were tracked, and those now in the worktree that the listing's rules do not
// ignore. A nested repository is one path. Git runs on an empty repository, so changes to the real one have no effect.
func (l Listing) Files(ctx context.Context) ([]string, error) {
	private, err := tempGitDir(tree.Text("rules", l.rules))
	defer os.RemoveAll(private)
	if err != nil {
		return nil, err
	}
	out, err := Checkout(l.dir).run(ctx, "", "--git-dir", private, "--work-tree", l.dir, "-c", "core.precomposeUnicode=true",
		"ls-files", "-z", "--others", "--exclude-from", filepath.Join(private, "rules"))
	return append(records(out), l.tracked...), err
}
