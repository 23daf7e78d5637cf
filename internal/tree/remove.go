package tree

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Remove deletes a temporary folder, even one in which a program left
// read-only folders. What cannot be deleted stays.
func Remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
