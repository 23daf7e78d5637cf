package rollback

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// file is a path's content, or a link's target, with all its permissions.
// tree.File would not do: it knows only whether a file is executable.
type file struct {
	mode     fs.FileMode
	data     []byte
	modified time.Time
}

func (f file) same(other file) bool { return f.mode == other.mode && bytes.Equal(f.data, other.data) }

func (f file) asTree(name string) tree.File {
	kind := tree.Regular
	switch {
	case f.mode&fs.ModeSymlink != 0:
		kind = tree.Link
	case !f.mode.IsRegular():
		kind = tree.Special
	case f.mode&0o100 != 0:
		kind = tree.Executable
	}
	return tree.File{Path: name, Kind: kind, Data: string(f.data)}
}

// files are by their paths in a folder.
type files map[string]file

// folder reads and writes below a path, and never through a link.
type folder string

func (d folder) join(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// isDir reports whether a path and all that leads to it are real folders.
func (d folder) isDir(name string, known map[string]bool) bool {
	if is, ok := known[name]; ok || name == "." {
		return is || name == "."
	}
	info, err := os.Lstat(d.join(name))
	known[name] = err == nil && info.IsDir() && d.isDir(path.Dir(name), known)
	return known[name]
}

// read returns those of the paths that exist and are not folders. What is
// the same as in before shares its memory.
func (d folder) read(names []string, before files) (files, error) {
	found, dirs := files{}, map[string]bool{}
	var total int64
	for _, name := range names {
		info, err := os.Lstat(d.join(name))
		if _, twice := found[name]; twice || err != nil || info.IsDir() || !d.isDir(path.Dir(name), dirs) {
			continue
		}
		if total += info.Size(); total > tree.MaxBytes {
			return nil, fmt.Errorf("%s: %w: a work tree may hold %d MiB that git does not ignore", name, tree.ErrLimit, tree.MaxBytes/disk.MiB)
		}
		if found[name] = d.readOne(name, info); found[name].same(before[name]) {
			found[name] = before[name]
		}
	}
	return found, nil
}

// readOne marks what it cannot read as irregular, which is never written back.
func (d folder) readOne(name string, info fs.FileInfo) file {
	f := file{mode: info.Mode(), modified: info.ModTime()}
	var err error
	if info.Mode()&fs.ModeSymlink != 0 {
		var target string
		target, err = os.Readlink(d.join(name))
		f.data = []byte(target)
	} else if info.Mode().IsRegular() {
		f.data, err = os.ReadFile(d.join(name))
	}
	if err != nil {
		f.mode |= fs.ModeIrregular
	}
	return f
}

// walk lists the files at or below a path, unless there are more than limit.
func (d folder) walk(name string, limit int) (names []string, size int64, ok bool) {
	err := filepath.WalkDir(d.join(name), func(full string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // what is not there has no files
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		relative, _ := filepath.Rel(string(d), full)
		if names = append(names, filepath.ToSlash(relative)); len(names) > limit {
			return tree.ErrLimit
		}
		return nil
	})
	return names, size, err == nil
}

// write puts a file in place at a stroke. Whatever is in its way is moved to aside.
func (d folder) write(name string, f file, aside folder) error {
	if !f.mode.IsRegular() && f.mode.Type() != fs.ModeSymlink {
		return nil
	}
	if err := d.makeDir(path.Dir(name), aside); err != nil {
		return err
	}
	target := d.join(name)
	if info, err := os.Lstat(target); err == nil && info.IsDir() {
		if err := d.remove(name, aside); err != nil {
			return err
		}
	}
	temp := filepath.Join(filepath.Dir(target), ".helix-bench-"+rand.Text())
	defer os.RemoveAll(temp)
	var err error
	if f.mode.IsRegular() {
		err = errors.Join(os.WriteFile(temp, f.data, 0o600), os.Chmod(temp, f.mode))
	} else {
		err = os.Symlink(string(f.data), temp)
	}
	if err != nil {
		return err
	}
	return os.Rename(temp, target)
}

func (d folder) makeDir(name string, aside folder) error {
	if name == "." {
		return os.MkdirAll(string(d), 0o755)
	}
	if err := d.makeDir(path.Dir(name), aside); err != nil {
		return err
	}
	if info, err := os.Lstat(d.join(name)); err == nil && info.IsDir() {
		return nil
	}
	if err := d.remove(name, aside); err != nil {
		return err
	}
	return os.Mkdir(d.join(name), 0o755)
}

// remove deletes a file or folder, once it has been copied to aside.
func (d folder) remove(name string, aside folder) error {
	if err := d.copyTo(aside, name); err != nil {
		return err
	}
	return os.RemoveAll(d.join(name))
}

// copyTo does nothing if there is nowhere to copy to.
func (d folder) copyTo(aside folder, name string) error {
	if aside == "" {
		return nil
	}
	names, _, _ := d.walk(name, 10*tree.MaxFiles)
	found, err := d.read(names, nil)
	for name, f := range found {
		err = errors.Join(err, aside.keep(name, f))
	}
	return err
}

// keep adds a copy, and numbers it if an earlier and different one has its name.
func (d folder) keep(name string, f file) error {
	for n, free := 1, name; ; n++ {
		info, err := os.Lstat(d.join(free))
		if err != nil {
			return d.write(free, f, "")
		} else if d.readOne(free, info).same(f) {
			return nil
		}
		free = fmt.Sprintf("%s.~%d~", name, n)
	}
}

// restore makes the files of now be those of was. One fault does not stop the rest.
func (d folder) restore(was, now files, aside folder) error {
	var faults []error
	note := func(name string, err error) {
		if err != nil {
			faults = append(faults, disk.PathError(d.join(name), err))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old, existed := was[name]; !existed {
			note(name, d.remove(name, aside))
		} else if !old.same(now[name]) {
			note(name, d.copyTo(aside, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if current, exists := now[name]; !exists || !current.same(was[name]) {
			note(name, d.write(name, was[name], aside))
		}
	}
	return errors.Join(faults...)
}

// compare is tree.Diff, but to the byte and with permissions.
func compare(was, now files) []tree.Change {
	var changes []tree.Change
	for name, f := range now {
		if old, existed := was[name]; !existed {
			changes = append(changes, tree.Change{Path: name, Op: tree.Added, After: f.asTree(name)})
		} else if !old.same(f) {
			changes = append(changes, tree.Change{Path: name, Op: tree.Modified, Before: old.asTree(name), After: f.asTree(name)})
		}
	}
	for name, old := range was {
		if _, kept := now[name]; !kept {
			changes = append(changes, tree.Change{Path: name, Op: tree.Deleted, Before: old.asTree(name)})
		}
	}
	slices.SortFunc(changes, func(a, b tree.Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
