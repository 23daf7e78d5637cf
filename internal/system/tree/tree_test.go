package tree_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// trees draws from few names and little text, so that two trees often differ in
// white space, line ends or the executable bit alone, or have a file where the other has a folder.
func trees() *rapid.Generator[tree.Tree] {
	file := rapid.Custom(func(t *rapid.T) tree.File {
		file := tree.File{
			Path: rapid.StringMatching(`([ab]/){0,2}(a|b|x\.md)`).Draw(t, "path"),
			Kind: rapid.SampledFrom([]tree.Kind{tree.Regular, tree.Executable, tree.Link}).Draw(t, "kind"),
			Data: rapid.StringMatching("\ufeff?[ \t]?a?(\n|\r\n| )?(\u00e9|e\u0301|\x00)?").Draw(t, "data"),
		}
		if file.Kind == tree.Link {
			file.Data = rapid.SampledFrom([]string{"a", "a ", "../b"}).Draw(t, "target")
		}
		return file
	})
	return rapid.Map(rapid.SliceOf(file), func(files []tree.File) tree.Tree {
		all := tree.New(files...)
		isFolder := func(f tree.File) bool { return all.Under(f.Path).Len() > 0 }
		return tree.New(slices.DeleteFunc(files, isFolder)...)
	})
}

func TestApplyingADiffGivesTheOtherTree(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		before, after, dir := trees().Draw(rt, "before"), trees().Draw(rt, "after"), t.TempDir()
		changes := tree.Diff(before, after)
		if err := errors.Join(before.Write(dir), tree.Apply(dir, changes)); err != nil {
			rt.Fatal(err)
		}
		if got, err := tree.Snapshot(dir, tree.Filter{}); err != nil || got.Hash() != after.Hash() {
			rt.Fatalf("on disk: got %q, %v", got.Files(), err)
		}
		if got := before.Changed(changes); got.Hash() != after.Hash() {
			rt.Fatalf("in memory: got %q", got.Files())
		}
	})
}

func TestEveryByteAndTheExecutableBitAreEdits(t *testing.T) {
	before := tree.Text("a.py", "if a:\n    b()\n")
	for _, after := range []tree.File{
		tree.Text("a.py", "if a:\nb()\n"),
		tree.Text("a.py", "if a:\r\n    b()\r\n"),
		tree.Text("a.py", "if a:\n    b()"),
		{Path: "a.py", Kind: tree.Executable, Data: before.Data},
	} {
		if changes := tree.Diff(tree.New(before), tree.New(after)); len(changes) != 1 || changes[0].Op != tree.Modified {
			t.Errorf("%q: got %+v", after, changes)
		}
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

func TestAnOversizeFileCostsOnlyItself(t *testing.T) {
	for name, size := range map[string]int64{"long.md": 100 << 20, "video.bin": tree.MaxBytes + 1} {
		dir, rest := t.TempDir(), tree.New(tree.Text("a.md", "first"), tree.Text("z/z.md", "last"))
		if err := errors.Join(rest.With(tree.Text(name, "")).Write(dir), os.Truncate(filepath.Join(dir, name), size)); err != nil {
			t.Fatal(err)
		}
		got, err := tree.Snapshot(dir, tree.Filter{})
		if !errors.Is(err, tree.ErrLimit) || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		if want := rest.With(tree.File{Path: name, Kind: tree.Unread}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestACrowdedFolderCostsOnlyItself(t *testing.T) {
	files := fstest.MapFS{"app/main.js": {}, "docs/prd.md": {}}
	for i := range tree.MaxFiles {
		files[fmt.Sprintf("app/node_modules/%d.js", i)] = &fstest.MapFile{}
	}
	got, err := tree.FromFS(files, tree.Filter{})
	want := tree.New(tree.Text("app/main.js", ""), tree.Text("docs/prd.md", ""), tree.File{Path: "app/node_modules", Kind: tree.Unread})
	if !errors.Is(err, tree.ErrLimit) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d files, %v", got.Len(), err)
	}
}

// deniedFS stands in for permissions, which do not stop root.
type deniedFS struct{ files fstest.MapFS }

func (d deniedFS) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name, "denied") {
		return nil, fs.ErrPermission
	}
	return d.files.Open(name)
}

func TestAnUnreadablePathCostsOnlyItself(t *testing.T) {
	got, err := tree.FromFS(deniedFS{fstest.MapFS{"denied.md": {}, "denied/a.md": {}, "prd.md": {}}}, tree.Filter{})
	want := tree.New(tree.File{Path: "denied", Kind: tree.Unread}, tree.File{Path: "denied.md", Kind: tree.Unread}, tree.Text("prd.md", ""))
	if !errors.Is(err, fs.ErrPermission) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCreateLeavesNothingHalfWritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	err := tree.Create(dir, tree.Diff(tree.Tree{}, tree.New(tree.Text("a", ""), tree.Text("a/b", ""))))
	if _, statErr := os.Stat(dir); err == nil || statErr == nil {
		t.Errorf("got %v, and the folder: %v", err, statErr)
	}
}
