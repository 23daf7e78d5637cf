package manual

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// entry is stored as it is. Its header may be made to lie.
type entry struct {
	name, data string
	alter      func(*zip.FileHeader)
}

func read(t *testing.T, entries ...entry) (Received, error) {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, e := range entries {
		size := uint64(len(e.data))
		header := &zip.FileHeader{Name: e.name, CRC32: crc32.ChecksumIEEE([]byte(e.data)), CompressedSize64: size, UncompressedSize64: size}
		if e.alter != nil {
			e.alter(header)
		}
		file, err := writer.CreateRaw(header)
		if err == nil {
			_, err = file.Write([]byte(e.data))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "export.zip")
	if err := writer.Close(); err != nil || os.WriteFile(path, archive.Bytes(), 0o644) != nil {
		t.Fatal("cannot write the zip")
	}
	start := tree.New(tree.Text(".marker", "on"), tree.Text("docs/.keep", ""))
	return readDelivery(path, tree.Filter{Ignore: tree.Globs{".editor"}}, start, ".git/HEAD")
}

func link(header *zip.FileHeader) { header.SetMode(fs.ModeSymlink | 0o777) }

func claims(size uint64) func(*zip.FileHeader) {
	return func(header *zip.FileHeader) { header.UncompressedSize64 = size }
}

func TestEachKindOfExportGivesTheSameFiles(t *testing.T) {
	for name, paths := range map[string]string{
		"bare":             ".marker docs/é.md",
		"wrapped":          "work/ work/.marker work/docs/ work/docs/é.md",
		"with ./":          "./ ./.marker ./docs/é.md",
		"from Windows":     `work\ work\.marker work\docs\ work\docs\é.md work\docs\Thumbs.db`,
		"from macOS":       "work/.marker work/docs/e\u0301.md __MACOSX/work/._.marker .DS_Store",
		"in code page 437": ".marker docs/\x82.md",
		"wrapped as docs":  "docs/.marker docs/docs/é.md",
		"with its tooling": "work/.marker work/docs/é.md work/.git/HEAD work/.editor/state",
	} {
		var entries []entry
		for path := range strings.FieldsSeq(paths) {
			entries = append(entries, entry{name: path, data: map[bool]string{false: "text"}[strings.ContainsAny(path[len(path)-1:], `/\`)]})
		}
		got, err := read(t, entries...)
		if want := tree.New(tree.Text(".marker", "text"), tree.Text("docs/é.md", "text")); err != nil || got.Files.Hash() != want.Hash() {
			t.Errorf("%s: got %v, %v", name, got.Files, err)
		}
		if peeked := got.peeked.Len() == 1; peeked != strings.Contains(paths, ".git") {
			t.Errorf("%s: peeked at %v", name, got.peeked)
		}
	}
}

func TestAWorkspacesOwnFolderIsNoWrappingAndALinkIsOnlyListed(t *testing.T) {
	got, err := read(t, entry{name: "docs/a.md", data: "text"}, entry{"docs/out", "../../secret", link})
	want := tree.New(tree.Text("docs/a.md", "text"), tree.File{Path: "docs/out", Kind: tree.Link, Data: "../../secret"})
	if err != nil || got.Files.Hash() != want.Hash() {
		t.Errorf("got %v, %v", got.Files, err)
	}
}

func TestABadZipIsRefusedWithTheCause(t *testing.T) {
	for want, cases := range map[string][][]entry{
		"escapes the zip's folder": {
			{{name: "../a"}}, {{name: "docs/../../a"}}, {{name: `docs\..\..\a`}}, {{name: "/tmp/a"}}, {{name: `C:\a`}}, {{name: `\\host\share\a`}},
			{{name: "__MACOSX/../../a"}}, {{name: "../folder/"}}, {{"out", "..", link}, {name: "out/a"}},
		},
		"is there twice":               {{{name: "a"}, {name: "./a"}}},
		"is encrypted":                 {{{"a", "x", func(h *zip.FileHeader) { h.Flags = encrypted }}}},
		"a workspace may hold 512 MiB": {{{"a", "x", claims(1 << 63)}}},
		"is damaged": {
			{{"a", "more than it claims", claims(4)}}, {{"a", "less", claims(40)}}, {{"a", "x", func(h *zip.FileHeader) { h.CRC32++ }}},
			{{"a", "x", func(h *zip.FileHeader) { h.Method = 77 }}},
			{{"a.md", "x", claims(tree.MaxMarkdown + 1)}, {"b", "x", claims(tree.MaxMarkdown + 2)}},
		},
		"no usable name": {{{name: strings.Repeat("a/", maxName) + "a"}}},
	} {
		for _, entries := range cases {
			if _, err := read(t, append(entries, entry{name: ".marker"})...); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q: got %.200v, want %q", entries[0].name, err, want)
			}
		}
	}
}

func TestAnOversizeEntryCostsOnlyItself(t *testing.T) {
	for _, large := range []entry{{"log.md", "x", claims(tree.MaxMarkdown + 1)}, {"dump", "x", claims(tree.MaxBytes + 1)}} {
		got, err := read(t, large, entry{name: "prd.md", data: "work"})
		want := tree.New(tree.File{Path: large.name, Kind: tree.Unread}, tree.Text("prd.md", "work"))
		if err != nil || got.Files.Hash() != want.Hash() {
			t.Errorf("%s: got %v, %v", large.name, got.Files, err)
		}
		if !errors.Is(got.Unread, tree.ErrLimit) || !strings.HasPrefix(got.Unread.Error(), large.name) {
			t.Errorf("%s: got %v", large.name, got.Unread)
		}
	}
}
