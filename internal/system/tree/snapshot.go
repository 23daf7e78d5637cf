package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Filter chooses what a snapshot holds. Anything named .git is always left out.
type Filter struct {
	// Ignore leaves out matching files, and matching folders with all that is in them.
	Ignore Globs
	// Only, unless empty, leaves out every file that does not match.
	Only Globs
}

// IsMarkdown reports whether a path names a markdown file.
func IsMarkdown(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md")
}

// Snapshot reads a folder. Links, pipes and devices in it are listed, never followed or read.
// A path that is unreadable or past a limit is listed as Unread: the tree then
// holds everything else, and the error names the first such path.
func Snapshot(dir string, filter Filter) (Tree, error) {
	if err := IsFolder(dir); err != nil {
		return Tree{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Tree{}, disk.PathError(dir, err)
	}
	defer root.Close()
	return FromFS(rawFS{root}, filter)
}

// IsFolder returns nil for a folder, and otherwise says what is wrong with the path.
func IsFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such folder", dir)
	case err != nil:
		return disk.PathError(dir, err)
	case !info.IsDir():
		return fmt.Errorf("%s: not a folder", dir)
	}
	return nil
}

// rawFS is os.Root.FS without its refusal of names that are not UTF-8.
type rawFS struct{ root *os.Root }

func (r rawFS) Open(name string) (fs.File, error) { return r.root.Open(filepath.FromSlash(name)) }

func (r rawFS) Lstat(name string) (fs.FileInfo, error) {
	return r.root.Lstat(filepath.FromSlash(name))
}

func (r rawFS) ReadLink(name string) (string, error) {
	return r.root.Readlink(filepath.FromSlash(name))
}

// FromFS is Snapshot for any file system.
func FromFS(fsys fs.FS, filter Filter) (Tree, error) {
	entries, err := list(fsys, filter)
	if err != nil {
		return Tree{}, err
	}
	return readAll(fsys, limitMarkdown(limitFiles(entries)))
}

func readAll(fsys fs.FS, entries []entry) (Tree, error) {
	var files []File
	var firstErr error
	for _, entry := range limitBytes(entries) {
		file, err := entry.read(fsys)
		if err != nil {
			file = File{Path: entry.path, Kind: Unread}
			firstErr = cmp.Or(firstErr, disk.PathError(entry.path, err))
		}
		files = append(files, file)
	}
	return New(files...), firstErr
}

// entry is a path that has been listed, and not yet read.
type entry struct {
	path string
	size int64
	mode fs.FileMode
	// err says why it will not be read.
	err error
}

func newEntry(name string, info fs.FileInfo, err error) entry {
	if err != nil {
		return entry{path: name, err: err}
	}
	return entry{path: name, size: info.Size(), mode: info.Mode()}
}

func list(fsys fs.FS, filter Filter) ([]entry, error) {
	var entries []entry
	err := fs.WalkDir(fsys, ".", func(name string, found fs.DirEntry, err error) error {
		ignored := path.Base(name) == ".git" || filter.Ignore.Match(name)
		unwanted := len(filter.Only) > 0 && !filter.Only.Match(name)
		switch {
		case name == ".":
			return err
		case len(entries) > maxListed:
			return fs.SkipAll
		case err != nil:
			entries = append(entries, entry{path: name, err: err})
			return fs.SkipDir
		case ignored && found.IsDir():
			return fs.SkipDir
		case ignored, unwanted, found.IsDir():
			return nil
		}
		info, err := found.Info()
		entries = append(entries, newEntry(name, info, err))
		return nil
	})
	if err != nil {
		return nil, disk.PathError(".", err)
	}
	return entries, nil
}

func (e entry) read(fsys fs.FS) (File, error) {
	switch {
	case e.err != nil:
		return File{}, e.err
	case e.mode&fs.ModeSymlink != 0:
		target, err := fs.ReadLink(fsys, e.path)
		return File{Path: e.path, Kind: Link, Data: target}, err
	case !e.mode.IsRegular():
		return File{Path: e.path, Kind: Special}, nil
	}
	opened, err := fsys.Open(e.path)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	var data strings.Builder
	data.Grow(int(e.size))
	_, err = io.Copy(&data, io.LimitReader(opened, e.size))
	file := Text(e.path, data.String())
	if e.mode&0o100 != 0 {
		file.Kind = Executable
	}
	return file, err
}

// ReadPaths is Snapshot for a list of clean, relative paths with forward slashes. It leaves
// out a path that is missing, is a folder, or lies behind a link. Its only limit is MaxBytes.
func ReadPaths(dir string, paths []string) (Tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Tree{}, disk.PathError(dir, err)
	}
	defer root.Close()
	fsys := rawFS{root}
	folders := map[string]bool{".": true}
	var entries []entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		info, err := lstatDirect(fsys, name, folders)
		isLeftOut := errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()
		if !isLeftOut {
			entries = append(entries, newEntry(name, info, err))
		}
	}
	return readAll(fsys, entries)
}

// lstatDirect is Lstat, except that a path behind a link or a file does not exist.
// folders caches the paths that are known to be real folders.
func lstatDirect(fsys rawFS, name string, folders map[string]bool) (fs.FileInfo, error) {
	if parent := path.Dir(name); !folders[parent] && parent != name {
		info, err := lstatDirect(fsys, parent, folders)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			return nil, fs.ErrNotExist
		}
		folders[parent] = true
	}
	return fsys.Lstat(name)
}
