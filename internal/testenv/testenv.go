// Package testenv gives tests the outside programs and files that they need.
// Without one a test is skipped, or fails where HELIX_BENCH_CI is set.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Tool returns the path of a program in one of the folders that
// HELIX_BENCH_TOOLS lists. The PATH is never searched, so that no test starts
// the developer's own agent CLI with their login.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("HELIX_BENCH_TOOLS")) {
		if program := filepath.Join(dir, name); exists(program) {
			return program
		}
	}
	why := "needs " + name + " in a folder of HELIX_BENCH_TOOLS; .ci/run installs it"
	if os.Getenv("HELIX_BENCH_CI") != "" {
		tb.Fatal(why)
	}
	tb.Skip(why)
	return ""
}

// Corpus returns a path in the folder of other people's files that
// HELIX_BENCH_CORPUS names. That folder is no part of the project, so its
// absence skips a test even in CI.
func Corpus(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("HELIX_BENCH_CORPUS")
	if dir == "" {
		tb.Skip("needs real HELIX projects in HELIX_BENCH_CORPUS")
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if !exists(path) {
		tb.Fatalf("HELIX_BENCH_CORPUS holds no %s", name)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
