// Package checkpoint remembers a person's work tree, says what an agent did to
// it, and puts it back. It is held in memory, out of any agent's reach.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// Place is a work tree.
type Place struct {
	// Root is the top of a git worktree, free of links.
	Root string
	// Exempt are files and folders, relative to Root, that change by themselves.
	// They are never judged, and are put back only if they are deleted.
	Exempt []string
	// Undone is the folder in which what a rollback removes is kept, in case it was the user's.
	Undone string
}

// Checkpoint is a work tree at one moment.
type Checkpoint struct {
	place Place
	root  folder
	// listings are by folder: "." and each repository inside it.
	listings map[string]gitrepo.Listing
	// judged are the tracked and unignored files.
	judged files
	spare  files
	dirs   map[string]fs.FileMode
	git    repository
}

// litter is what test runners and desktops leave about, whether or not a project ignores it.
func litter() []string {
	return []string{"__pycache__/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".coverage", ".DS_Store", "*.sw[op]", "*~"}
}

// Take reads the work tree and its repository.
func Take(ctx context.Context, place Place) (*Checkpoint, error) {
	c := &Checkpoint{place: place, root: folder(place.Root), listings: map[string]gitrepo.Listing{}}
	var err error
	if c.git, err = readRepository(ctx, place.Root); err != nil {
		return nil, err
	}
	if err := c.list(ctx, "."); err != nil {
		return nil, err
	}
	if c.judged, err = c.look(ctx); err != nil {
		return nil, err
	}
	c.dirs = c.folders()
	c.spare, err = c.root.read(c.spareNames(), nil)
	return c, err
}

// list records the rules of a repository, and of those inside it.
func (c *Checkpoint) list(ctx context.Context, dir string) error {
	listing, err := gitrepo.Checkout(c.root.join(dir)).List(ctx, litter()...)
	if err != nil {
		return err
	}
	c.listings[dir] = listing
	names, err := listing.Unignored(ctx)
	for _, name := range slices.Concat(names, listing.Tracked) {
		inner := path.Join(dir, name)
		if _, listed := c.listings[inner]; listed || err != nil || c.isExempt(inner) {
			continue
		}
		if _, statErr := os.Lstat(c.root.join(inner + "/.git")); statErr == nil && c.root.isDir(inner, map[string]bool{}) {
			err = c.list(ctx, inner)
		}
	}
	return err
}

func (c *Checkpoint) isExempt(name string) bool {
	return slices.ContainsFunc(c.place.Exempt, func(exempt string) bool { return strings.HasPrefix(name+"/", exempt+"/") })
}

// look reads the files that are judged, by the rules as they stood.
func (c *Checkpoint) look(ctx context.Context) (files, error) {
	names := slices.Collect(maps.Keys(c.judged))
	for dir, listing := range c.listings {
		if !c.root.isDir(dir, map[string]bool{}) {
			continue
		}
		found, err := listing.Unignored(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Concat(found, listing.Tracked) {
			names = append(names, c.within(path.Join(dir, name), strings.HasSuffix(name, "/"))...)
		}
	}
	names = slices.DeleteFunc(names, c.isExempt)
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > tree.MaxFiles {
		return nil, fmt.Errorf("%w: a work tree may hold %d files that git does not ignore", tree.ErrLimit, tree.MaxFiles)
	}
	return c.root.read(names, c.judged)
}

// within is a file itself, or all that a new repository would hide from git.
func (c *Checkpoint) within(name string, isRepository bool) []string {
	if _, known := c.listings[name]; known || !isRepository {
		return []string{name}
	}
	names, _, _ := c.root.walk(name, tree.MaxFiles)
	// A folder of the user's that was made a repository keeps its ignored files.
	return slices.DeleteFunc(names, c.wasIgnored)
}

func (c *Checkpoint) ignored() []string {
	var names []string
	for dir, listing := range c.listings {
		for _, name := range listing.Ignored {
			names = append(names, path.Join(dir, name))
		}
	}
	slices.Sort(names)
	return names
}

func (c *Checkpoint) wasIgnored(name string) bool {
	for dir, listing := range c.listings {
		if slices.ContainsFunc(listing.Ignored, func(ignored string) bool { return strings.HasPrefix(name+"/", path.Join(dir, ignored)+"/") }) {
			return true
		}
	}
	return false
}

// folders are those that git does not ignore, with their permissions.
func (c *Checkpoint) folders() map[string]fs.FileMode {
	dirs, ignored := map[string]fs.FileMode{}, c.ignored()
	_ = filepath.WalkDir(c.place.Root, func(full string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // a folder that cannot be read has nothing to put back
		}
		name, _ := filepath.Rel(c.place.Root, full)
		name = filepath.ToSlash(name)
		if info, err := entry.Info(); err == nil {
			dirs[name] = info.Mode()
		}
		if _, isIgnored := slices.BinarySearch(ignored, name); isIgnored || entry.Name() == ".git" || c.isExempt(name) {
			return fs.SkipDir
		}
		return nil
	})
	return dirs
}

// Changes is what was done since a checkpoint.
type Changes struct {
	Files []tree.Change
	// Git words what was done to the repository, such as a commit. Staging is left out.
	Git []string
}

// Changes compares the work tree with the checkpoint.
func (c *Checkpoint) Changes(ctx context.Context) (Changes, error) {
	now, err := c.look(ctx)
	if err != nil {
		return Changes{}, err
	}
	return Changes{Files: compare(c.judged, now), Git: c.git.changes(ctx)}, nil
}

// Unstage puts the index back, and leaves the files as they are.
func (c *Checkpoint) Unstage() error { return c.git.restoreOwn() }

// Restore puts back the files, the index, HEAD and the refs. It finishes even
// if ctx has ended, and after a fault it still restores all else.
func (c *Checkpoint) Restore(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	err := c.eachFolder(func(name string, mode fs.FileMode) error { return os.Chmod(c.root.join(name), mode|0o700) })
	// Ignored files go first, so that what was built is not newer than its source.
	err = errors.Join(err, c.restoreSpare())
	now, lookErr := c.look(ctx)
	if lookErr != nil {
		// What is new cannot be told, but what was there can still be put back.
		now, _ = c.root.read(slices.Collect(maps.Keys(c.judged)), c.judged)
	}
	err = errors.Join(err, lookErr, c.root.restore(c.judged, now, folder(c.place.Undone)), c.restoreFolders(), c.git.restore(ctx))
	if err != nil {
		return fmt.Errorf("the work tree could not be wholly restored: %w", err)
	}
	return nil
}

// eachFolder visits the checkpoint's folders that are still there, and have other permissions.
func (c *Checkpoint) eachFolder(visit func(string, fs.FileMode) error) (err error) {
	known := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(c.dirs)) {
		if info, statErr := os.Lstat(c.root.join(name)); statErr == nil && info.Mode() != c.dirs[name] && c.root.isDir(name, known) {
			err = errors.Join(err, visit(name, c.dirs[name]))
		}
	}
	return err
}

func (c *Checkpoint) restoreFolders() (err error) {
	now := c.folders()
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(now))) {
		if _, existed := c.dirs[name]; !existed && !c.isExempt(name) {
			removeIfEmpty(c.root.join(name))
		}
	}
	for name := range c.dirs {
		if _, exists := now[name]; !exists && path.Base(name) != ".git" {
			err = errors.Join(err, c.root.makeDir(name, folder(c.place.Undone)))
		}
	}
	return errors.Join(err, c.eachFolder(func(name string, mode fs.FileMode) error { return os.Chmod(c.root.join(name), mode) }))
}

// removeIfEmpty removes a folder that holds nothing but empty folders.
func removeIfEmpty(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			removeIfEmpty(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.Remove(dir) // it fails for a folder that holds something
}

// Replay makes changes again, other than to a file that has since become something else.
func (c *Checkpoint) Replay(changes []tree.Change) error {
	for _, change := range changes {
		found, err := c.root.read([]string{change.Path}, nil)
		current, exists := found[change.Path]
		switch {
		case err != nil:
		case exists && current.asTree(change.Path) != change.Before, !exists && change.Op != tree.Added, change.Op == tree.Deleted:
		default:
			if current.data = []byte(change.After.Data); !exists || change.After.Kind != change.Before.Kind {
				current.mode = map[tree.Kind]fs.FileMode{tree.Regular: 0o644, tree.Executable: 0o755}[change.After.Kind]
			}
			if change.After.Readable() {
				err = c.root.write(change.Path, current, folder(c.place.Undone))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
