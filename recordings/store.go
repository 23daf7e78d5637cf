package recordings

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
)

// Latest stands for the id of the newest run.
const Latest = "latest"

// Store is the runs of one data folder. Several processes may use it at once.
type Store struct{ dir string }

// NewStore names a data folder. Nothing is created until a run is.
func NewStore(dir string) *Store { return &Store{dir: dir} }

// Dir is the data folder.
func (s *Store) Dir() string { return s.dir }

func (s *Store) runsDir() string { return filepath.Join(s.dir, "runs") }

func (s *Store) runDir(id string) string { return filepath.Join(s.dir, "runs", id) }

func (s *Store) runFile(id string) string { return filepath.Join(s.dir, "runs", id, "run.json") }

const (
	// partialPrefix starts the name of a run's folder while it is being built or removed.
	partialPrefix = ".partial-"
	// idTime is how an id starts, so that ids sort by time.
	idTime = "20060102-150405"
)

var generatedID = lazy.MustCompile(`^\d{8}-\d{6}-\d{3}[a-z2-7]{3}$`)

// Create gives a run its id and time, and writes it. The caller holds the
// new recording, and must release it.
func (s *Store) Create(run Run) (recording *Recording, release func(), err error) {
	releaseStore, err := s.holdOffPrune()
	if err != nil {
		return nil, nil, err
	}
	defer releaseStore()
	recording, err = s.Build(run, func(*Recording) error { return nil })
	if err == nil {
		release, err = recording.Hold()
	}
	return recording, release, err
}

// Build makes a run that appears all at once, when fill has added its cells and
// decisions. If fill fails or the process is killed, there is no run.
func (s *Store) Build(run Run, fill func(*Recording) error) (*Recording, error) {
	release, err := s.holdOffPrune()
	if err != nil {
		return nil, err
	}
	defer release()
	run.Created = time.Now().UTC().Truncate(time.Millisecond)
	run.ID = fmt.Sprintf("%s-%03d%s", run.Created.Format(idTime), run.Created.Nanosecond()/1e6, strings.ToLower(rand.Text()[:3]))
	recording := &Recording{Run: run, store: s, dir: s.runDir(partialPrefix + run.ID)}
	if err := os.MkdirAll(recording.dir, 0o755); err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	defer os.RemoveAll(recording.dir)
	if err := fill(recording); err != nil {
		return nil, err
	}
	err = writeJSON(s.runFile(partialPrefix+run.ID), run)
	if err == nil {
		err = os.Rename(recording.dir, s.runDir(run.ID))
	}
	if err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	recording.dir = s.runDir(run.ID)
	return recording, nil
}

// remove takes a run out of sight in one step, and then deletes its files.
func (s *Store) remove(id string) error {
	partial := s.runDir(partialPrefix + id)
	if err := os.Rename(s.runDir(id), partial); err != nil {
		return err
	}
	return os.RemoveAll(partial)
}

// IDs lists the runs, newest first.
func (s *Store) IDs() ([]string, error) {
	ids, err := namesIn(s.runsDir(), s.isRun)
	slices.Reverse(ids)
	return ids, err
}

// isRun includes a run that has lost its run.json, so that an older one does not become the latest unnoticed.
func (s *Store) isRun(name string) bool {
	if exists(s.runFile(name)) {
		return !strings.HasPrefix(name, partialPrefix)
	}
	attempts, err := s.attemptFiles(name)
	return generatedID.MatchString(name) && (err != nil || len(attempts) > 0)
}

// attemptFiles lists the paths of every attempt at a cell or a preflight of a run.
func (s *Store) attemptFiles(id string) (paths []string, firstErr error) {
	for _, folder := range attemptDirs() {
		names, err := namesIn(filepath.Join(s.runDir(id), folder), isJSON)
		firstErr = cmp.Or(firstErr, err)
		for _, name := range names {
			paths = append(paths, filepath.Join(s.runDir(id), folder, name))
		}
	}
	return paths, firstErr
}

// Open reads the run with an id from IDs.
func (s *Store) Open(id string) (*Recording, error) {
	run, err := readJSON[Run](s.runFile(id))
	if err != nil {
		return nil, err
	}
	if run.Created.IsZero() {
		return nil, fmt.Errorf("%s: damaged: it describes no run", s.runFile(id))
	}
	run.ID = id
	recording := &Recording{Run: run, store: s, dir: s.runDir(id)}
	recording.readLabel()
	return recording, nil
}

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

// writeError explains a failure to write to the run. It is nil if err is.
func (r *Recording) writeError(err error) error {
	switch {
	case err == nil:
		return nil
	case !exists(r.dir):
		return fmt.Errorf("run %s has been removed", r.ID)
	}
	return datadir.WriteError(r.store.dir, err)
}
