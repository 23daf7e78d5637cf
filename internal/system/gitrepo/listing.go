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
	dir Checkout
	// Ignored lists a fully ignored folder as one path, which ends in a slash.
	Ignored []string
	tracked []string
	// rules are all the ignore rules, as one file at the top would state them.
	rules string
}

// List reads a worktree's index and ignore rules. The patterns in also are ignored too.
func (c Checkout) List(ctx context.Context, also ...string) (Listing, error) {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	others, othersErr := c.records(ctx, args...)
	for _, pattern := range also {
		args = append(args, "--exclude", pattern)
	}
	ignored, ignoredErr := c.records(ctx, append(args, "--ignored", "--directory")...)
	tracked, trackedErr := c.records(ctx, "ls-files", "-z", "--cached")
	configDir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
	global := cmp.Or(c.ask(ctx, "config", "--path", "core.excludesFile"), filepath.Join(configDir, "git", "ignore"))
	exclude := c.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude")
	rules := slices.Concat(also, []string{readRules(global), readRules(exclude)})
	for _, dir := range ruleFolders(slices.Concat(tracked, others, ignored)) {
		for line := range strings.Lines(readRules(filepath.Join(string(c), dir, ".gitignore"))) {
			rules = append(rules, rebase(strings.TrimRight(line, "\r\n"), dir))
		}
	}
	return Listing{c, ignored, tracked, strings.Join(rules, "\n") + "\n"}, cmp.Or(trackedErr, othersErr, ignoredErr)
}

func readRules(file string) string {
	data, _ := disk.Read(file, disk.MiB) // git also skips a file that it cannot read
	return strings.TrimPrefix(data, "\ufeff")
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
	names, err := l.dir.records(ctx, "--git-dir", private, "--work-tree", string(l.dir), "-c", "core.precomposeUnicode=true",
		"ls-files", "-z", "--others", "--exclude-from", filepath.Join(private, "rules"))
	return append(names, l.tracked...), err
}
