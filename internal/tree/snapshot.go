package tree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

// The limits of one tree.
const (
	MaxFiles    = 50_000
	MaxBytes    = 512 * textfile.MiB
	MaxMarkdown = 8 * textfile.MiB
)

// ErrLimit marks a refusal to read a folder that is past a limit.
var ErrLimit = errors.New("past a limit")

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
func Snapshot(dir string, filter Filter) (Tree, error) {
	if err := IsFolder(dir); err != nil {
		return Tree{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Tree{}, textfile.PathError(dir, err)
	}
	defer root.Close()
	return FromFS(rawFS{root}, filter)
}

// IsFolder returns nil for a folder, and otherwise says what is wrong with the path.
func IsFolder(dir string) error {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such folder", dir)
	case err != nil:
		return textfile.PathError(dir, err)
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
	listed, err := list(fsys, filter)
	if err != nil {
		return Tree{}, err
	}
	files := make([]File, len(listed))
	for i, entry := range listed {
		if files[i], err = entry.read(fsys); err != nil {
			return Tree{}, textfile.PathError(entry.path, err)
		}
	}
	return New(files...), nil
}

type listing struct {
	path string
	info fs.FileInfo
}

// list finds the files and applies the limits, so that a refusal reads nothing.
func list(fsys fs.FS, filter Filter) ([]listing, error) {
	var listed []listing
	var total int64
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		ignored := name != "." && (path.Base(name) == ".git" || filter.Ignore.Match(name))
		switch {
		case err != nil:
			return textfile.PathError(name, err)
		case ignored && entry.IsDir():
			return fs.SkipDir
		case ignored, entry.IsDir(), len(filter.Only) > 0 && !filter.Only.Match(name):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return textfile.PathError(name, err)
		}
		listed = append(listed, listing{name, info})
		switch total += info.Size(); {
		case IsMarkdown(name) && info.Size() > MaxMarkdown:
			return fmt.Errorf("%s: %w: a markdown file may hold %d MiB", name, ErrLimit, MaxMarkdown/textfile.MiB)
		case len(listed) > MaxFiles:
			return fmt.Errorf("%s: %w: a workspace may hold %d files", name, ErrLimit, MaxFiles)
		case total > MaxBytes:
			return fmt.Errorf("%s: %w: a workspace may hold %d MiB", name, ErrLimit, MaxBytes/textfile.MiB)
		}
		return nil
	})
	return listed, err
}

func (l listing) read(fsys fs.FS) (File, error) {
	switch mode := l.info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		target, err := fs.ReadLink(fsys, l.path)
		return File{Path: l.path, Kind: Link, Data: target}, err
	case !mode.IsRegular():
		return File{Path: l.path, Kind: Special}, nil
	}
	opened, err := fsys.Open(l.path)
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	var data strings.Builder
	data.Grow(int(l.info.Size()))
	_, err = io.Copy(&data, io.LimitReader(opened, l.info.Size()))
	file := Text(l.path, data.String())
	if l.info.Mode()&0o100 != 0 {
		file.Kind = Executable
	}
	return file, err
}
