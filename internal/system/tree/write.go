package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Write lays the tree out in dir, which it creates. Special and unread files are left out.
func (t Tree) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return disk.PathError(dir, err)
	}
	return Apply(dir, Diff(Tree{}, t))
}

// IsNewOrEmpty returns the error with which Create would refuse a folder, or nil.
func IsNewOrEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case len(entries) > 0:
		return fmt.Errorf("%s: the folder is not empty; give a new or empty one", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return disk.PathError(dir, err)
	}
	return nil
}

// Create makes changes in a folder that must be new or empty. If anything goes
// wrong, the folder is left as it was.
func Create(dir string, changes []Change) error {
	if err := IsNewOrEmpty(dir); err != nil {
		return err
	}
	_, err := os.Stat(dir)
	fresh := errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return disk.PathError(dir, err)
	}
	err = Apply(dir, changes)
	if err == nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		Remove(filepath.Join(dir, entry.Name()))
	}
	if fresh {
		_ = os.Remove(dir)
	}
	return err
}

// Apply makes changes to the files in dir. No path or link takes a write outside it.
func Apply(dir string, changes []Change) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return disk.PathError(dir, err)
	}
	defer root.Close()
	// Removals go first, since a file may take the place of a folder.
	for _, change := range changes {
		if err := removeOld(root, change); err != nil {
			return disk.PathError(filepath.Join(dir, change.Path), err)
		}
	}
	folders := map[string]bool{".": true}
	for _, change := range changes {
		if err := writeNew(root, folders, change.After); err != nil {
			return disk.PathError(filepath.Join(dir, change.Path), err)
		}
	}
	return nil
}

// removeOld also removes the folders that a deletion leaves empty.
func removeOld(root *os.Root, change Change) error {
	if change.Op == Added {
		return nil
	}
	name := filepath.FromSlash(change.Path)
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(name)
	for change.Op == Deleted && parent != "." && root.Remove(parent) == nil {
		parent = filepath.Dir(parent)
	}
	return nil
}

// writeNew writes a file or a link, and adds its folder to those known to exist.
func writeNew(root *os.Root, folders map[string]bool, file File) error {
	if !file.Readable() && file.Kind != Link {
		return nil
	}
	name := filepath.FromSlash(file.Path)
	if dir := filepath.Dir(name); !folders[dir] {
		if err := root.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		folders[dir] = true
	}
	switch file.Kind {
	case Link:
		return root.Symlink(file.Data, name)
	case Executable:
		return root.WriteFile(name, []byte(file.Data), 0o755)
	default:
		return root.WriteFile(name, []byte(file.Data), 0o644)
	}
}

// Remove deletes a temporary folder, even one in which a program left
// read-only folders. It reports whether the folder is gone.
func Remove(dir string) bool {
	err := os.RemoveAll(dir)
	// Removing needs file descriptors too, which other cells may be about to free.
	for try := 0; try < 100 && errors.Is(err, syscall.EMFILE); try++ {
		time.Sleep(50 * time.Millisecond)
		err = os.RemoveAll(dir)
	}
	if err == nil {
		return true
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir) == nil
}
