package rollback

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

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Unstage restores the index and any deleted records, and leaves the other files as they are.
func (s *Snapshot) Unstage(ctx context.Context) error {
	err := errors.Join(s.git.checkout.Unpack(context.WithoutCancel(ctx), s.git.pack), s.git.restoreIndex())
	for _, file := range s.unjudged.Files() {
		if isUnder(file.Path, s.records) && !s.root.has(file.Path) {
			err = errors.Join(err, s.root.write(file, s.unjudged.modes[file.Path]))
		}
	}
	return err
}

// Restore puts back the files, the index, HEAD and the refs. It finishes even
// if ctx has ended, and after an error it still restores everything else.
func (s *Snapshot) Restore(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if s.restore(ctx) == nil {
		return nil
	}
	return s.restore(ctx) // a Ctrl-C at the terminal also ends a git that we are running
}

func (s *Snapshot) restore(ctx context.Context) error {
	s.findWorktrees(ctx)
	// Ignored files go first, so that what was built is not newer than its source.
	err := errors.Join(s.chmodFolders(0o700), s.restoreUnjudged())
	now, readErr := s.readJudged(ctx)
	if readErr != nil {
		// New files cannot be found, but the old ones can still be restored.
		now, _ = s.root.read(s.judged.paths()...)
	}
	err = errors.Join(err, readErr, s.root.undo(diff(s.judged, now), s.judged), s.restoreFolders(), s.git.restore(ctx))
	if err != nil {
		return fmt.Errorf("the work tree could not be fully restored: %w", err)
	}
	return nil
}

// chmodFolders gives each folder whose permissions changed its old ones, plus extra.
func (s *Snapshot) chmodFolders(extra fs.FileMode) (err error) {
	for _, name := range slices.Sorted(maps.Keys(s.dirs)) {
		if s.root.mode(name) != s.dirs[name] && s.root.isDir(name) && !isUnder(name, s.worktrees) {
			err = errors.Join(err, os.Chmod(s.root.join(name), s.dirs[name]|extra))
		}
	}
	return err
}

func (s *Snapshot) restoreFolders() (err error) {
	now := s.folders()
	for name := range now {
		if _, existed := s.dirs[name]; !existed && !s.isExempt(name) {
			removeIfEmpty(s.root.join(name))
		}
	}
	for name := range s.dirs {
		if _, exists := now[name]; !exists && path.Base(name) != ".git" && !isUnder(name, s.worktrees) {
			err = errors.Join(err, s.root.makeDir(name))
		}
	}
	return errors.Join(err, s.chmodFolders(0))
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

// Replay writes added and modified files again. It skips a file that has since changed in another way.
func (s *Snapshot) Replay(changes []tree.Change) error {
	for _, change := range changes {
		found, err := s.root.read(change.Path)
		if err != nil {
			return err
		}
		if current, _ := found.Get(change.Path); current != change.Before || !change.After.Readable() {
			continue
		}
		mode := found.modes[change.Path]
		if change.After.Kind != change.Before.Kind {
			mode = map[tree.Kind]fs.FileMode{tree.Regular: 0o644, tree.Executable: 0o755}[change.After.Kind]
		}
		if err := s.root.write(change.After, mode); err != nil {
			return err
		}
	}
	return nil
}

// BackUpDeleted copies the files that have been deleted, ignored ones too, to the backup
// folder. It is for changes that are kept, since git may have no copy of those files.
func (s *Snapshot) BackUpDeleted() (err error) {
	for _, kept := range []files{s.judged, s.unjudged} {
		for _, file := range kept.Files() {
			if !s.root.has(file.Path) && !s.isExempt(file.Path) {
				err = errors.Join(err, s.root.backUp(file, kept.modes[file.Path]))
			}
		}
	}
	return err
}

// restoreUnjudged leaves alone the files that a running app or editor may have open, unless they were deleted.
// What was deleted in another worktree is only copied to the backup folder.
func (s *Snapshot) restoreUnjudged() error {
	now, err := s.root.read(s.unjudged.paths()...)
	if err != nil {
		return err
	}
	live := tree.Globs{"**/*.{log,db,sqlite,sqlite3,swo,swp}", "**/{log,logs,tmp}/**"}
	var changes []tree.Change
	for _, change := range diff(s.unjudged, now) {
		mayBeOpen := s.isExempt(change.Path) || live.Match(change.Path) || strings.HasPrefix(change.After.Data, "SQLite format 3")
		switch {
		case change.Op == tree.Deleted && isUnder(change.Path, s.worktrees):
			err = errors.Join(err, s.root.backUp(change.Before, s.unjudged.modes[change.Path]))
		case change.Op == tree.Deleted, !mayBeOpen:
			changes = append(changes, change)
		}
	}
	return errors.Join(err, s.root.undo(changes, s.unjudged))
}
