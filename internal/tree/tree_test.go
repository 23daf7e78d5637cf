package tree_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/tree"
)

func trees() *rapid.Generator[tree.Tree] {
	file := rapid.Custom(func(t *rapid.T) tree.File {
		return tree.File{
			Path: rapid.StringMatching(`([ab]/){0,2}[xyz]\.md`).Draw(t, "path"),
			Kind: rapid.SampledFrom([]tree.Kind{tree.Regular, tree.Link}).Draw(t, "kind"),
			Data: rapid.StringMatching(`[a-c]{1,2}`).Draw(t, "data"),
		}
	})
	return rapid.Map(rapid.SliceOf(file), func(files []tree.File) tree.Tree { return tree.New(files...) })
}

func TestApplyingADiffGivesTheOtherTree(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		before, after, dir := trees().Draw(rt, "before"), trees().Draw(rt, "after"), t.TempDir()
		if err := errors.Join(before.Write(dir), tree.Apply(dir, tree.Diff(before, after))); err != nil {
			rt.Fatal(err)
		}
		if got, err := tree.Snapshot(dir, tree.Filter{}); err != nil || got.Hash() != after.Hash() {
			rt.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestWhiteSpaceIsNoEdit(t *testing.T) {
	before := tree.New(tree.Text("a.md", "one two\n"), tree.Text("b.md", "one two\n"))
	changes := tree.Diff(before, before.With(tree.Text("a.md", "one  two\r\n\r\n"), tree.Text("b.md", "one, two\n")))
	if len(changes) != 1 || changes[0].Path != "b.md" || changes[0].Op != tree.Modified {
		t.Errorf("got %+v", changes)
	}
}

func TestIgnoringAgreesWithASnapshotThatIgnores(t *testing.T) {
	ignore, dir := tree.Globs{".tool", ".state/*", "!.state/kept", "**/*~"}, t.TempDir()
	all := tree.New(tree.Text(".tool/a/b", ""), tree.Text(".state/gone/c", ""), tree.Text(".state/kept", ""), tree.Text("d/e~", ""), tree.Text("d/e", ""))
	if err := all.With(tree.Text(".git/HEAD", "")).Write(dir); err != nil {
		t.Fatal(err)
	}
	want := tree.New(tree.Text(".state/kept", ""), tree.Text("d/e", ""))
	if got, err := tree.Snapshot(dir, tree.Filter{Ignore: ignore}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the snapshot is %v, %v", got, err)
	}
	if got := all.Ignoring(ignore); !reflect.DeepEqual(got, want) {
		t.Errorf("Ignoring gives %v", got)
	}
}

func TestLinksAreListedAndNeverFollowed(t *testing.T) {
	outside, dir := t.TempDir(), t.TempDir()
	links := tree.New(tree.File{Path: "loop", Kind: tree.Link, Data: "loop"}, tree.File{Path: "out", Kind: tree.Link, Data: outside})
	if err := errors.Join(links.Write(dir), tree.New(tree.Text("secret", "x")).Write(outside)); err != nil {
		t.Fatal(err)
	}
	if got, err := tree.Snapshot(dir, tree.Filter{}); err != nil || !reflect.DeepEqual(got, links) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, path := range []string{"out/new", "../new"} {
		if err := tree.New(tree.Text(path, "x")).Write(dir); err == nil {
			t.Errorf("%s was written outside the folder", path)
		}
	}
}

func TestLimitsNameTheFile(t *testing.T) {
	for name, size := range map[string]int64{"long.md": 100 << 20, "video.bin": tree.MaxBytes + 1} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, size)); err != nil {
			t.Fatal(err)
		}
		if _, err := tree.Snapshot(dir, tree.Filter{}); !errors.Is(err, tree.ErrLimit) || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCreateLeavesNothingHalfWritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	err := tree.Create(dir, tree.Diff(tree.Tree{}, tree.New(tree.Text("a", ""), tree.Text("a/b", ""))))
	if _, statErr := os.Stat(dir); err == nil || statErr == nil {
		t.Errorf("got %v, and the folder: %v", err, statErr)
	}
}
