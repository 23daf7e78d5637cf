package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

// Write lays the tree out in dir, which it creates. Pipes and devices are left out.
func (t Tree) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return textfile.PathError(dir, err)
	}
	return Apply(dir, Diff(Tree{}, t))
}

// Create makes changes in a folder that must be new or empty. If anything goes
// wrong, the folder is left as it was.
func Create(dir string, changes []Change) error {
	entries, err := os.ReadDir(dir)
	fresh := errors.Is(err, fs.ErrNotExist)
	switch {
	case fresh:
		err = os.MkdirAll(dir, 0o755)
	case len(entries) > 0:
		return fmt.Errorf("%s: the folder is not empty; give a new or empty one", dir)
	}
	if err != nil {
		return textfile.PathError(dir, err)
	}
	if err = Apply(dir, changes); err == nil {
		return nil
	}
	entries, _ = os.ReadDir(dir)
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
		return textfile.PathError(dir, err)
	}
	defer root.Close()
	made := map[string]bool{".": true}
	for _, change := range changes {
		if err := apply(root, made, change); err != nil {
			return textfile.PathError(filepath.Join(dir, change.Path), err)
		}
	}
	return nil
}

// apply notes in made the folders that are known to exist.
func apply(root *os.Root, made map[string]bool, change Change) error {
	name := filepath.FromSlash(change.Path)
	if change.Op != Added {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if change.Op == Deleted || change.After.Kind == Special {
		return nil
	}
	if dir := filepath.Dir(name); !made[dir] {
		if err := root.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		made[dir] = true
	}
	switch file := change.After; file.Kind {
	case Link:
		return root.Symlink(file.Data, name)
	case Executable:
		return root.WriteFile(name, []byte(file.Data), 0o755)
	default:
		return root.WriteFile(name, []byte(file.Data), 0o644)
	}
}
