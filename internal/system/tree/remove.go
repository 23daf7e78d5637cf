package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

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
