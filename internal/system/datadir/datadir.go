// Package datadir finds and creates the folder that holds runs and the board.
package datadir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// Find returns the absolute path of the data folder: the one given, else
// HELIX_BENCH_DATA, else .helix-bench at the root of the repository's main
// worktree or in the current folder. It creates nothing.
func Find(ctx context.Context, given string) (string, error) {
	if dir := cmp.Or(given, os.Getenv("HELIX_BENCH_DATA")); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if top, ok := gitrepo.MainWorktree(ctx, dir); ok {
		dir = top
	}
	return filepath.Join(dir, ".helix-bench"), nil
}

// Reels is the folder of tapes and reels within a data folder.
func Reels(dir string) string { return filepath.Join(dir, "reels") }

// Make creates the data folder, and has git ignore it. A folder that
// holds the user's own files gets no .gitignore, which would hide them too.
func Make(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil && len(entries) == 0 {
		err = os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644)
	}
	if err != nil {
		return WriteError(dir, err)
	}
	return nil
}

// WriteError explains a failure to write to the data folder.
func WriteError(dir string, err error) error {
	return fmt.Errorf("cannot write the data folder %w; choose another with --data-dir", disk.PathError(dir, err))
}
