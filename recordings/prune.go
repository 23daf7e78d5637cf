package recordings

import (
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
}

// Prune removes old runs, and the objects that no remaining run names. It
// removes nothing when a run that stays cannot be read in full.
func (s *Store) Prune(keep Retention, dryRun bool) (Pruned, error) {
	pruned := Pruned{Runs: []string{}}
	if !exists(s.runDir("")) {
		return pruned, nil
	}
	lock := s.storeLock()
	if held, err := lock.TryLock(); err != nil {
		return pruned, datadir.WriteError(s.dir, err)
	} else if !held {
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
		} else if err := s.markNeeded(id, needed); err != nil {
			return pruned, fmt.Errorf("nothing was pruned, since a run that stays may need any object: %w", err)
		}
	}
	for _, id := range pruned.Runs {
		if !dryRun {
			err = errors.Join(err, (&Recording{dir: s.runDir(id)}).Discard())
		}
	}
	if err != nil {
		return pruned, err
	}
	return pruned, s.removeObjects(needed, dryRun, &pruned)
}

// createdSince is true of a run whose age cannot be told, so that it is kept.
func (s *Store) createdSince(id string, since time.Time) bool {
	if since.IsZero() {
		return false
	}
	recording, err := s.Open(id)
	return err != nil || recording.Created.After(since)
}

// markNeeded notes the objects of every attempt in a run.
func (s *Store) markNeeded(id string, needed map[objectID]bool) error {
	if _, err := s.Open(id); err != nil {
		return err
	}
	for _, folder := range []string{cellsDir, addedDir, preflightDir} {
		entries, _ := os.ReadDir(filepath.Join(s.runDir(id), folder))
		for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") }) {
			file, err := readJSON[cellFile](filepath.Join(s.runDir(id), folder, entry.Name()))
			if err == nil && file.Work != nil {
				err = s.markWork(*file.Work, needed)
			}
			if err != nil {
				return err
			}
			if video := file.Video(); video != nil {
				needed[video.Object] = true
			}
		}
	}
	return nil
}

func (s *Store) markWork(work workObjects, needed map[objectID]bool) error {
	for _, id := range []objectID{work.Start, work.End} {
		entries, err := getJSON[[]treeEntry](s, id)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			needed[entry.Object] = true
		}
	}
	for _, id := range []objectID{work.Prompt, work.Start, work.End, work.Reply, work.Events, work.Transcript, work.Commands} {
		needed[id] = true
	}
	return nil
}

func (s *Store) removeObjects(needed map[objectID]bool, dryRun bool, pruned *Pruned) error {
	if !exists(s.objectsDir()) {
		return nil
	}
	return filepath.WalkDir(s.objectsDir(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		id := filepath.Base(filepath.Dir(path)) + entry.Name()
		if !wellFormedID.MatchString(id) || needed[objectID(id)] {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			pruned.Objects, pruned.Bytes = pruned.Objects+1, pruned.Bytes+info.Size()
		}
		if dryRun {
			return nil
		}
		return os.Remove(path)
	})
}
