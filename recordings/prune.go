package recordings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
)

// Retention says which runs a prune keeps: those that meet either condition.
type Retention struct {
	// Newest is how many of the newest runs are kept.
	Newest int
	// Since keeps every run created after it, unless it is zero.
	Since time.Time
}

// Pruned is what a prune removed, or would remove.
type Pruned struct {
	Runs    []string `json:"runs"`
	Objects int      `json:"objects"`
	Bytes   int64    `json:"bytes"`
	// Damaged names the unreadable files of the runs that stay. While there are any, every object stays too.
	Damaged []string `json:"damaged,omitempty"`
}

// Prune removes old runs, what killed processes left, and the objects that no
// remaining run names. It removes nothing when a run that stays has a newer format.
func (s *Store) Prune(keep Retention, dryRun bool) (Pruned, error) {
	pruned := Pruned{Runs: []string{}}
	if !exists(s.runsDir()) {
		return pruned, nil
	}
	lock := newLock(s.dir, "lock")
	held, err := lock.TryLock()
	if err != nil {
		return pruned, datadir.WriteError(s.dir, err)
	}
	if !held {
		return pruned, fmt.Errorf("another helix-bench is writing to %s; prune when it has ended", s.dir)
	}
	defer lock.Unlock() //nolint:errcheck // the lock ends with the process at the latest

	ids, err := s.IDs()
	if err != nil {
		return pruned, err
	}
	needed := map[objectID]bool{}
	for i, id := range ids {
		if i >= keep.Newest && !s.createdSince(id, keep.Since) {
			pruned.Runs = append(pruned.Runs, id)
			continue
		}
		for _, err := range s.markNeeded(id, needed) {
			if isNewerFormat(err) {
				return pruned, fmt.Errorf("nothing was pruned, since a run that stays may need any object: %w", err)
			}
			pruned.Damaged = append(pruned.Damaged, err.Error())
		}
	}
	slices.Sort(pruned.Damaged)
	pruned.Damaged = slices.Compact(pruned.Damaged)
	if !dryRun {
		err = s.removeRuns(pruned.Runs)
	}
	if err == nil {
		err = s.removeObjects(needed, dryRun, &pruned)
	}
	return pruned, err
}

// createdSince falls back on the id for a run that cannot be read.
func (s *Store) createdSince(id string, since time.Time) bool {
	if since.IsZero() {
		return false
	}
	recording, err := s.Open(id)
	if err != nil {
		return !generatedID.MatchString(id) || id > since.UTC().Format(idTime)
	}
	return recording.Created.After(since)
}

// markNeeded adds the objects of every attempt in a run to needed. It returns an error for each
// file that may name further objects and cannot be read. A replaced attempt is never read again, so it needs none.
func (s *Store) markNeeded(id string, needed map[objectID]bool) (errs []error) {
	if _, err := s.Open(id); isNewerFormat(err) {
		return []error{err}
	}
	paths, err := s.attemptFiles(id)
	if err != nil {
		errs = append(errs, err)
	}
	skillObjects, err := s.skillObjects(id)
	if err != nil {
		errs = append(errs, err)
	}
	for _, object := range skillObjects {
		needed[object] = true
	}
	for _, path := range paths {
		cell, cellErr := readCell(path)
		objects, treeErr := s.objectsOf(cell)
		if video := cell.Video(); video != nil {
			objects = append(objects, video.Object)
		}
		for _, object := range objects {
			needed[object] = true
		}
		if err := cmp.Or(cellErr, treeErr); isNewerFormat(err) || err != nil && isLastAttempt(path) {
			errs = append(errs, err)
		}
	}
	return errs
}

func isLastAttempt(path string) bool {
	prefix := path[:strings.LastIndex(path, "+")+1]
	return path == attemptPath(prefix, lastAttempt(prefix))
}

// removeRuns first removes the partial runs and temporary files that killed processes left.
func (s *Store) removeRuns(ids []string) error {
	leftovers, err := namesIn(s.runsDir(), func(name string) bool {
		isPartial := strings.HasPrefix(name, partialPrefix) || generatedID.MatchString(name) && !s.isRun(name)
		return isPartial || strings.HasPrefix(name, indexName) && name != indexName
	})
	for _, name := range leftovers {
		err = errors.Join(err, os.RemoveAll(s.runDir(name)))
	}
	for _, id := range ids {
		err = errors.Join(err, s.remove(id))
	}
	return err
}

func (s *Store) removeObjects(needed map[objectID]bool, dryRun bool, pruned *Pruned) error {
	// The patterns are valid, so there is no error.
	temporary, _ := fs.Glob(os.DirFS(s.objectsDir()), tempPrefix+"*")
	stored, _ := fs.Glob(os.DirFS(s.objectsDir()), "??/*")
	for _, name := range append(temporary, stored...) {
		id := strings.Replace(name, "/", "", 1)
		unneeded := wellFormedID.MatchString(id) && !needed[objectID(id)] && len(pruned.Damaged) == 0
		if !unneeded && !strings.HasPrefix(filepath.Base(name), tempPrefix) {
			continue
		}
		path := filepath.Join(s.objectsDir(), name)
		if info, err := os.Lstat(path); err == nil {
			pruned.Objects++
			pruned.Bytes += info.Size()
		}
		if dryRun {
			continue
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
