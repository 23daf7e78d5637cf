package tree_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestReadPaths(t *testing.T) {
	dir := t.TempDir()
	wanted := tree.New(
		tree.Text("a/one.txt", "one\r\n"),
		tree.Text("long.md", strings.Repeat("x", tree.MaxMarkdown+1)),
		tree.File{Path: "link", Kind: tree.Link, Data: "a"},
		tree.File{Path: "run", Kind: tree.Executable, Data: "exit"},
	)
	if err := wanted.With(tree.Text("unlisted", ""), tree.Text("huge", "")).Write(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(filepath.Join(dir, "huge"), tree.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	got, err := tree.ReadPaths(dir, strings.Fields("run run link link/one.txt a a/one.txt a/one.txt/x gone gone/x huge long.md ../out"))
	if err == nil || errors.Is(err, tree.ErrLimit) {
		t.Errorf("the error should name the first unread path, ../out: %v", err)
	}
	wanted = wanted.With(tree.File{Path: "huge", Kind: tree.Unread}, tree.File{Path: "../out", Kind: tree.Unread})
	if !slices.Equal(got.Files(), wanted.Files()) {
		t.Errorf("got %.40q", got.Files())
	}
}
