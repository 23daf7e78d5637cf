package rollback

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// maxAtomicName is the longest file name that leaves room for the suffix of disk.Write's temporary file.
const maxAtomicName = 240

// files is a tree with the full permissions of each path, of which a tree has only the executable bit.
type files struct {
	tree.Tree
	modes map[string]fs.FileMode
}

func (f files) paths() []string { return slices.Collect(maps.Keys(f.modes)) }

// diff is tree.Diff, plus the files that differ only in their permissions.
func diff(before, after files) []tree.Change {
	changes := tree.Diff(before.Tree, after.Tree)
	for _, file := range after.Files() {
		old, _ := before.Get(file.Path)
		if old == file && before.modes[file.Path] != after.modes[file.Path] {
			changes = append(changes, tree.Change{Path: file.Path, Op: tree.Modified, Before: old, After: file})
		}
	}
	slices.SortFunc(changes, func(a, b tree.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

// folder reads and writes below dir, and never through a link.
type folder struct {
	dir string
	// backupDir, unless empty, gets a copy of whatever is removed or overwritten.
	backupDir string
}

func (d folder) join(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

// mode is the type and permissions of a path, or 0 if it is missing.
func (d folder) mode(name string) fs.FileMode {
	if info, err := os.Lstat(d.join(name)); err == nil {
		return info.Mode()
	}
	return 0
}

func (d folder) has(name string) bool {
	_, err := os.Lstat(d.join(name))
	return err == nil
}

// isDir reports whether a path is a folder that no link leads to.
func (d folder) isDir(name string) bool {
	return name == "." || d.mode(name).IsDir() && d.isDir(path.Dir(name))
}

// read returns those of the paths that are files. An unreadable one is listed as Unread, and is never written back.
func (d folder) read(names ...string) (files, error) {
	read, _ := tree.ReadPaths(d.dir, names) // its limit is checked below
	found := files{read, map[string]fs.FileMode{}}
	var total int64
	for _, file := range read.Files() {
		found.modes[file.Path] = 0
		if info, err := os.Lstat(d.join(file.Path)); err == nil {
			found.modes[file.Path] = info.Mode()
			total += info.Size()
		}
		if total > tree.MaxBytes {
			const message = "%s: %w: a work tree may hold %d MiB that git does not ignore"
			return files{}, fmt.Errorf(message, file.Path, tree.ErrLimit, tree.MaxBytes/disk.MiB)
		}
	}
	return found, nil
}

// walk lists the files at or below a path, and their size. It stops once it has more than limit.
func (d folder) walk(name string, limit int) (names []string, size int64) {
	_ = filepath.WalkDir(d.join(name), func(full string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // a missing folder has no files
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		relative, _ := filepath.Rel(d.dir, full)
		names = append(names, filepath.ToSlash(relative))
		if len(names) > limit {
			return fs.SkipAll
		}
		return nil
	})
	return names, size
}

// write puts a file or link in place, and removes whatever is in its way.
func (d folder) write(file tree.File, mode fs.FileMode) error {
	if !file.Readable() && file.Kind != tree.Link {
		return nil
	}
	if err := d.makeDir(path.Dir(file.Path)); err != nil {
		return err
	}
	if !d.mode(file.Path).IsRegular() {
		if err := d.remove(file.Path); err != nil {
			return err
		}
	}
	if file.Readable() && len(path.Base(file.Path)) <= maxAtomicName {
		return disk.Write(d.join(file.Path), file.Data, mode)
	}
	err := tree.Apply(d.dir, []tree.Change{{Path: file.Path, Op: tree.Modified, After: file}})
	if err != nil || file.Kind == tree.Link {
		return err
	}
	return os.Chmod(d.join(file.Path), mode)
}

// makeDir creates a folder, and removes a file or link that is in its way.
func (d folder) makeDir(name string) error {
	if d.isDir(name) {
		return os.MkdirAll(d.dir, 0o755) // the top may not exist yet
	}
	if err := d.makeDir(path.Dir(name)); err != nil {
		return err
	}
	if err := d.remove(name); err != nil {
		return err
	}
	return os.Mkdir(d.join(name), 0o755)
}

// remove deletes a file or folder, once it has been backed up.
func (d folder) remove(name string) error {
	names, _ := d.walk(name, 10*tree.MaxFiles)
	found, err := d.read(names...)
	for _, file := range found.Files() {
		err = errors.Join(err, d.backUp(file, found.modes[file.Path]))
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(d.join(name))
}

// backUp saves a copy of a file, and numbers it if a different copy has its name.
func (d folder) backUp(file tree.File, mode fs.FileMode) error {
	if d.backupDir == "" {
		return nil
	}
	backups := folder{dir: d.backupDir}
	name := file.Path
	for n := 1; backups.has(file.Path); n++ {
		earlier, _ := backups.read(file.Path) // one that cannot be read counts as different
		if saved, _ := earlier.Get(file.Path); saved == file && earlier.modes[file.Path] == mode {
			return nil
		}
		file.Path = fmt.Sprintf("%s.~%d~", name, n)
	}
	return backups.write(file, mode)
}

// undo reverts changes that were made to the files in before. It carries on after an error.
func (d folder) undo(changes []tree.Change, before files) error {
	var errs []error
	for _, change := range changes {
		switch change.Op {
		case tree.Added:
			errs = append(errs, d.remove(change.Path))
		case tree.Modified:
			errs = append(errs, d.backUp(change.After, d.mode(change.Path)))
		}
	}
	for _, change := range changes {
		errs = append(errs, d.write(change.Before, before.modes[change.Path]))
	}
	return errors.Join(errs...)
}
