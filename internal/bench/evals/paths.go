package evals

import (
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func isFolder(path string) bool { return tree.IsFolder(path) == nil }

// absolute also resolves the links of the working folder.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	return filepath.Join(dir, path)
}

func folderName(dir string) string { return filepath.Base(absolute(dir)) }

// within gives a path relative to dir, with forward slashes, and reports whether it lies there.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(absolute(dir), absolute(path))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
