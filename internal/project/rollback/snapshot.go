// Package rollback takes a snapshot of a user's work tree, lists what an agent changed,
// and restores it. The snapshot is held in memory, where no agent can alter it.
package rollback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// WorkTree says what to take a snapshot of.
type WorkTree struct {
	// Root is the top of a git worktree, free of links.
	Root string
	// Exempt are files and folders, relative to Root, that change by themselves.
	// They are never judged, and are restored only if they are deleted.
	Exempt []string
	// Records are the exempt paths that even an accepted turn may not delete.
	Records []string
	// BackupDir keeps what a rollback removes, in case it was the user's.
	BackupDir string
	// Journal, unless nil, tells the agents' git commands from those in other worktrees.
	Journal *Journal
}

// Snapshot is a work tree at one moment.
type Snapshot struct {
	root            folder
	exempt, records []string
	// worktrees are the other worktrees inside this one, where the user may be at work. Nothing in them is ever written.
	worktrees []string
	// listings has an entry for "." and for each repository inside it.
	listings map[string]gitrepo.Listing
	// ignored are the sorted paths that git ignores.
	ignored []string
	// judged are the tracked and unignored files, and unjudged those of the others that fit in memory.
	judged, unjudged files
	dirs             map[string]fs.FileMode
	git              repository
}

// Take reads the work tree and its repository.
func Take(ctx context.Context, work WorkTree) (*Snapshot, error) {
	git, err := readRepository(ctx, work.Root, work.Journal)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{root: folder{work.Root, work.BackupDir}, exempt: work.Exempt, records: work.Records, git: git}
	s.listings = map[string]gitrepo.Listing{}
	s.findWorktrees(ctx)
	if err := s.list(ctx, "."); err != nil {
		return nil, err
	}
	slices.Sort(s.ignored)
	if s.judged, err = s.readJudged(ctx); err != nil {
		return nil, err
	}
	s.dirs = s.folders()
	s.unjudged, err = s.root.read(s.unjudgedPaths()...)
	return s, err
}

// list records the ignore rules of a repository, and of those inside it.
func (s *Snapshot) list(ctx context.Context, dir string) error {
	listing, err := gitrepo.Checkout(s.root.join(dir)).List(ctx, stack.Litter()...)
	if err != nil {
		return err
	}
	s.listings[dir] = listing
	for _, name := range listing.Ignored {
		s.ignored = append(s.ignored, path.Join(dir, name))
	}
	names, err := listing.Files(ctx)
	for _, name := range names {
		inner := path.Join(dir, name)
		_, listed := s.listings[inner]
		isRepository := s.root.has(inner+"/.git") && s.root.isDir(inner)
		if isRepository && !listed && !s.isExempt(inner) {
			err = errors.Join(err, s.list(ctx, inner))
		}
	}
	return err
}

// findWorktrees adds the worktrees that have been made inside this one, except in the place of judged files.
func (s *Snapshot) findWorktrees(ctx context.Context) {
	for _, dir := range s.git.checkout.WorktreesInside(ctx) {
		hidesFiles := slices.ContainsFunc(s.judged.paths(), func(name string) bool { return strings.HasPrefix(name, dir+"/") })
		if !hidesFiles && !slices.Contains(s.worktrees, dir) {
			s.worktrees = append(s.worktrees, dir)
		}
	}
}

func (s *Snapshot) isExempt(name string) bool {
	return isUnder(name, s.exempt) || isUnder(name, s.worktrees)
}

func isUnder(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(above string) bool { return strings.HasPrefix(name+"/", above+"/") })
}

// readJudged reads the tracked and unignored files, by the ignore rules that the snapshot holds.
func (s *Snapshot) readJudged(ctx context.Context) (files, error) {
	names := s.judged.paths()
	for dir, listing := range s.listings {
		if !s.root.isDir(dir) {
			continue
		}
		found, err := listing.Files(ctx)
		if err != nil {
			return files{}, err
		}
		for _, entry := range found {
			name := path.Join(dir, entry)
			if _, known := s.listings[name]; known || !strings.HasSuffix(entry, "/") {
				names = append(names, name)
				continue
			}
			// A new repository hides its files from git. Those that were ignored before stay ignored.
			hidden, _ := s.root.walk(name, tree.MaxFiles)
			names = append(names, slices.DeleteFunc(hidden, func(name string) bool { return isUnder(name, s.ignored) })...)
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), s.isExempt)
	if len(names) > tree.MaxFiles {
		return files{}, fmt.Errorf("%w: a work tree may hold %d files that git does not ignore", tree.ErrLimit, tree.MaxFiles)
	}
	return s.root.read(names...)
}

// folders returns the folders that git does not ignore, with their permissions.
func (s *Snapshot) folders() map[string]fs.FileMode {
	dirs := map[string]fs.FileMode{}
	_ = filepath.WalkDir(s.root.dir, func(full string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // a folder that cannot be read has nothing to put back
		}
		name, _ := filepath.Rel(s.root.dir, full)
		name = filepath.ToSlash(name)
		if mode := s.root.mode(name); mode.IsDir() {
			dirs[name] = mode
		}
		_, isIgnored := slices.BinarySearch(s.ignored, name)
		if isIgnored || entry.Name() == ".git" || s.isExempt(name) {
			return fs.SkipDir
		}
		return nil
	})
	return dirs
}

// Ignored files are not judged, but one such as .env is still the user's work. The snapshot
// keeps them, smallest first, and leaves out folders as large as a node_modules.
const (
	maxIgnoredFiles = 2000
	maxIgnoredBytes = 128 * disk.MiB
)

func (s *Snapshot) unjudgedPaths() []string {
	type entry struct {
		names []string
		size  int64
	}
	var entries []entry
	for _, name := range slices.Concat(s.ignored, s.exempt, s.worktrees) {
		if names, size := s.root.walk(name, maxIgnoredFiles); len(names) <= maxIgnoredFiles {
			entries = append(entries, entry{names, size})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.size, b.size) })
	var names []string
	var total int64
	for _, e := range entries {
		total += e.size
		if total <= maxIgnoredBytes {
			names = append(names, e.names...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, judged := s.judged.Get(name)
		return judged || tree.Globs{"**/*{-wal,-shm,-journal,.pid,.sock}"}.Match(name)
	})
}
