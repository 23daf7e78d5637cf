package tdd

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// source is what tests are run on: a commit, with some paths as the working tree has them.
type source struct {
	repo    gitrepo.Checkout
	commit  string
	overlay []string
}

// copyTo fills an empty folder. Of the files that git ignores it takes only the dependencies, as links.
func (s source) copyTo(ctx context.Context, dir string, moreDependencies tree.Globs) error {
	borrowed, err := s.repo.CopyTo(ctx, s.commit, dir)
	if err != nil {
		return err
	}
	committed, errCommitted := tree.ReadPaths(dir, s.overlay)
	present, errPresent := tree.ReadPaths(string(s.repo), s.overlay)
	if err := errors.Join(errCommitted, errPresent); err != nil {
		return err
	}
	if err := tree.Apply(dir, tree.Diff(committed, present)); err != nil {
		return err
	}
	listing, err := s.repo.List(ctx, stack.Litter()...)
	if err != nil {
		return err
	}
	dependencies := append(tree.Globs{"**/{node_modules,.venv,venv,vendor,deps}"}, moreDependencies...)
	for _, name := range listing.Ignored {
		if dependencies.Match(strings.TrimSuffix(name, "/")) {
			borrowed = append(borrowed, strings.TrimSuffix(name, "/"))
		}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range borrowed {
		if err := s.link(root, name); err != nil {
			return err
		}
	}
	return nil
}

// link links a file, or each entry of a folder, so that a runner can still make its caches in that folder.
func (s source) link(root *os.Root, name string) error {
	names := []string{name}
	if entries, err := os.ReadDir(filepath.Join(string(s.repo), name)); err == nil {
		names = nil
		for _, entry := range entries {
			if !slices.Contains([]string{".git", ".cache", ".vite", ".vite-temp"}, entry.Name()) {
				names = append(names, path.Join(name, entry.Name()))
			}
		}
	}
	for _, name := range names {
		err := root.MkdirAll(path.Dir(name), 0o755)
		if err == nil {
			err = root.Symlink(filepath.Join(string(s.repo), name), name)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
