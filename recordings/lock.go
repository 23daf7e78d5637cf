package recordings

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
)

// storeLock is shared by all who add to the store. Pruning needs it alone,
// since it must not remove an object that a cell is about to name.
func (s *Store) storeLock() *flock.Flock { return flock.New(filepath.Join(s.dir, "lock")) }

// Hold makes the caller the only one who runs this recording's cells. The
// system lets go for a process that dies.
func (r *Recording) Hold() (release func(), err error) {
	shared, own := r.store.storeLock(), flock.New(filepath.Join(r.dir, "lock"))
	release = func() {
		_ = own.Unlock()
		_ = shared.Unlock()
	}
	held := false
	if err = shared.RLock(); err == nil {
		if err = os.MkdirAll(r.dir, 0o755); err == nil {
			held, err = own.TryLock()
		}
	}
	if held {
		return release, nil
	}
	release()
	if err != nil {
		return nil, datadir.WriteError(r.store.dir, err)
	}
	return nil, fmt.Errorf("run %s is in use by another helix-bench; wait for it to end", r.ID)
}
