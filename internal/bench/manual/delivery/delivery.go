// Package delivery reads what a person hands in: a folder, or a zip of one.
// A zip is read in memory, and never unpacked.
package delivery

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Delivery is a workspace as it came back.
type Delivery struct {
	// Files leaves out .git and what was to be ignored.
	Files tree.Tree
	// Peeked holds those of Options.Peek that are there, even among the ignored.
	Peeked tree.Tree
	// Unread names the first path that is unreadable or past a limit, or is nil. Files lists each as tree.Unread.
	Unread error
}

// Options say how to read a delivery.
type Options struct {
	Ignore tree.Globs
	// Start is what the workspace began with. Its folders are not mistaken for a zip's wrapping folder.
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
		return d, disk.PathError(path, err)
	}
	return d, nil
}

func readFolder(dir string, options Options) (Delivery, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Delivery{}, err
	}
	defer root.Close()
	files, err := tree.Snapshot(dir, tree.Filter{Ignore: options.Ignore})
	if files.Len() == 0 && err != nil {
		return Delivery{}, err
	}
	return Delivery{Files: files, Peeked: peek(root.FS(), options.Peek), Unread: err}, nil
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
