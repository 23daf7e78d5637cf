// Package rollback remembers a person's work tree, says what an agent did to
// it, and puts it back. It is held in memory, out of any agent's reach.
package rollback

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Place is a work tree.
type Place struct {
	// Root is the top of a git worktree, free of links.
	Root string
	// Exempt are files and folders, relative to Root, that change by themselves.
	// They are never judged, and are put back only if they are deleted.
	Exempt []string
	// Records are those of Exempt that not even a turn which is accepted may delete.
	Records []string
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
	c.place.Exempt = slices.Concat(place.Exempt, c.git.worktreesInside())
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

func (c *Checkpoint) isExempt(name string) bool { return isUnder(name, c.place.Exempt) }

func isUnder(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(above string) bool { return strings.HasPrefix(name+"/", above+"/") })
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

// Judges reports whether a path, after some changes, is a regular file whose every change would be seen.
func (c *Checkpoint) Judges(name string, after Changes) bool {
	if i := slices.IndexFunc(after.Files, func(change tree.Change) bool { return change.Path == name }); i >= 0 {
		return after.Files[i].Op != tree.Deleted && after.Files[i].After.Readable()
	}
	f, ok := c.judged[name]
	return ok && f.mode.IsRegular()
}
