// Package delivery reads what a person hands in: a folder, or a zip of one.
// A zip is read in memory, and never unpacked.
package delivery

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Delivery is a workspace as it came back.
type Delivery struct {
	// Files leaves out .git and what was to be ignored.
	Files tree.Tree
	// Peeked holds those of Options.Peek that are there, even among the ignored.
	Peeked tree.Tree
}

// Options say how to read a delivery.
type Options struct {
	Ignore tree.Globs
	// Start is what the workspace began with. Its folders are not taken for a zip's wrapping.
	Start tree.Tree
	// Peek names small files that tell where the workspace came from.
	Peek []string
}

// Read reads a folder or a zip, within the limits of a workspace.
func Read(path string, options Options) (Delivery, error) {
	info, err := os.Stat(path)
	var d Delivery
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such folder or zip")
	case err != nil:
	case info.IsDir():
		d, err = readFolder(path, options)
	case info.Mode().IsRegular():
		d, err = readZip(path, options)
	default:
		err = errors.New("neither a folder nor a zip")
	}
	if err != nil {
		return d, fmt.Errorf("%s: %w", path, cmp.Or(bare(err, path), err))
	}
	return d, nil
}

// bare is the cause of a failed system call on path, or nil.
func bare(err error, path string) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && filepath.Clean(failed.Path) == filepath.Clean(path) {
		return failed.Err
	}
	return nil
}

func readFolder(dir string, options Options) (Delivery, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Delivery{}, err
	}
	defer root.Close()
	files, err := tree.Snapshot(dir, tree.Filter{Ignore: options.Ignore})
	return Delivery{Files: files, Peeked: peek(root.FS(), options.Peek)}, err
}

func peek(fsys fs.FS, names []string) tree.Tree {
	var files []tree.File
	for _, name := range names {
		if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := fsys.Open(name); err == nil {
			data, _ := io.ReadAll(io.LimitReader(file, disk.MiB))
			files = append(files, tree.Text(name, string(data)))
			file.Close()
		}
	}
	return tree.New(files...)
}
