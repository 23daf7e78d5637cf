package tree

import (
	"cmp"
	"errors"
	"fmt"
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
	var files []File
	var total int64
	var firstErr error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		info, err := lstatDirect(fsys, name, folders)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			continue
		}
		found := entry{path: name, err: err}
		switch {
		case err != nil:
		case total+info.Size() > MaxBytes:
			found.err = fmt.Errorf("%w: the files may hold %d MiB in all", ErrLimit, MaxBytes/disk.MiB)
		default:
			found = entry{path: name, size: info.Size(), mode: info.Mode()}
			total += info.Size()
		}
		file, err := found.read(fsys)
		if err != nil {
			file = File{Path: name, Kind: Unread}
			firstErr = cmp.Or(firstErr, disk.PathError(name, err))
		}
		files = append(files, file)
	}
	return Tree{files}, firstErr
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
