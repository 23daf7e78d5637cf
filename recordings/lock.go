package recordings

import (
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
)

// newLock names a lock file. The system releases the locks of a process that dies.
func newLock(dir, name string) *flock.Flock {
	path := filepath.Join(dir, name)
	removeIfFolder(path)
	return flock.New(path)
}

// holdOffPrune takes the lock that all who add to the store share. Prune needs it
// alone, since it must not remove an object that a cell is about to name.
func (s *Store) holdOffPrune() (release func(), err error) {
	if err := datadir.Make(s.dir); err != nil {
		return nil, err
	}
	lock := newLock(s.dir, "lock")
	if err := lock.RLock(); err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Hold makes the caller the only one who adds cells to this recording.
func (r *Recording) Hold() (release func(), err error) {
	releaseStore, err := r.store.holdOffPrune()
	if err != nil {
		return nil, err
	}
	own := newLock(r.dir, "lock")
	release = func() {
		_ = own.Unlock()
		releaseStore()
	}
	held, err := own.TryLock()
	if held {
		return release, nil
	}
	release()
	if err != nil {
		return nil, r.writeError(err)
	}
	return nil, fmt.Errorf("run %s is in use by another helix-bench; wait for it to end", r.ID)
}

func (r *Recording) writeError(err error) error {
	if !exists(r.dir) {
		return fmt.Errorf("run %s has been removed", r.ID)
	}
	return datadir.WriteError(r.store.dir, err)
}
