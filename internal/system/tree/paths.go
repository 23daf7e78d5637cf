package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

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
