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

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Unstage puts back the index and any of the records that are gone, and leaves the other files as they are.
func (c *Checkpoint) Unstage(ctx context.Context) error {
	err := errors.Join(c.git.checkout.Unpack(context.WithoutCancel(ctx), c.git.objects), c.git.restoreOwn())
	for name, f := range c.spare {
		if _, statErr := os.Lstat(c.root.join(name)); statErr != nil && isUnder(name, c.place.Records) {
			err = errors.Join(err, c.root.write(name, f, folder(c.place.Undone)))
		}
	}
	return err
}

// Restore puts back the files, the index, HEAD and the refs. It finishes even
// if ctx has ended, and after a fault it still restores all else.
func (c *Checkpoint) Restore(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if c.restore(ctx) == nil {
		return nil
	}
	return c.restore(ctx) // a Ctrl-C at the terminal also ends a git that we are running
}

func (c *Checkpoint) restore(ctx context.Context) error {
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

// KeepDeleted copies the files that are gone, ignored ones too, to the folder
// of undone work. It is for changes that stay, since git may have no copy.
func (c *Checkpoint) KeepDeleted() (err error) {
	for _, kept := range []files{c.judged, c.spare} {
		for name, f := range kept {
			if _, statErr := os.Lstat(c.root.join(name)); statErr != nil && !c.isExempt(name) {
				err = errors.Join(err, folder(c.place.Undone).keep(name, f))
			}
		}
	}
	return err
}
