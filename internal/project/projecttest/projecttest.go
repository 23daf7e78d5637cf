// Package projecttest makes folders and git repositories for tests.
package projecttest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Folder makes a folder, free of links, with the given files. One that begins with #! is executable.
func Folder(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	Write(tb, dir, files)
	return dir
}

// Write adds files to a folder.
func Write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, text := range files {
		file := tree.Text(name, text)
		if strings.HasPrefix(text, "#!") {
			file.Kind = tree.Executable
		}
		if err := tree.New(file).Write(dir); err != nil {
			tb.Fatal(err)
		}
	}
}

// Repository is Folder with the files committed.
func Repository(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := Folder(tb, files)
	Sh(tb, dir, `git init -qb main && git config user.name t && git config user.email t@example.invalid &&
		git config commit.gpgsign false && git add -A && git commit -qm start --allow-empty`)
	return dir
}

// Sh runs a script that has to succeed, and returns what it printed.
func Sh(tb testing.TB, dir, script string) string {
	tb.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// State describes every path of a repository to the byte, with what git says
// of its index, refs and stash. Top-level names in skip are left out.
func State(tb testing.TB, dir string, skip ...string) string {
	tb.Helper()
	var out strings.Builder
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if info.IsDir() && filepath.Dir(path) == dir && slices.Contains(append(skip, ".git"), info.Name()) {
			return fs.SkipDir
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		fmt.Fprintf(&out, "%q %v %q\n", path[len(dir):], info.Mode(), content)
		return nil
	})
	if err != nil {
		tb.Fatal(err)
	}
	return out.String() + Sh(tb, dir, `git ls-files -sv; git symbolic-ref -q HEAD || git rev-parse HEAD; git for-each-ref; git stash list
		git config --local -l; git --no-optional-locks status --porcelain -uno; ls "$(git rev-parse --git-path hooks)"`)
}
