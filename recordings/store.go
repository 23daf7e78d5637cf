package recordings

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Latest stands for the id of the newest run.
const Latest = "latest"

// Store is the runs of one data folder. Several processes may use it at once.
type Store struct {
	dir string
}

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

var generatedID = regexp.MustCompile(`^\d{8}-\d{6}-\d{3}[a-z2-7]{3}$`)

type runFile struct {
	header
	Run
}

// Create gives a run its id and time, and writes it. The caller holds the
// new recording, and must release it.
func (s *Store) Create(run Run) (recording *Recording, release func(), err error) {
	releaseStore, err := s.holdOffPrune()
	if err != nil {
		return nil, nil, err
	}
	defer releaseStore()
	recording, err = s.Build(run, func(*Recording) error { return nil })
	if err != nil {
		return nil, nil, err
	}
	release, err = recording.Hold()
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
	partial := partialPrefix + run.ID
	if err := os.MkdirAll(s.runDir(partial), 0o755); err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	defer os.RemoveAll(s.runDir(partial))
	if err := fill(&Recording{Run: run, store: s, dir: s.runDir(partial)}); err != nil {
		return nil, err
	}
	err = writeJSON(s.runFile(partial), runFile{header{Format}, run})
	if err == nil {
		err = os.Rename(s.runDir(partial), s.runDir(run.ID))
	}
	if err != nil {
		return nil, datadir.WriteError(s.dir, err)
	}
	return &Recording{Run: run, store: s, dir: s.runDir(run.ID)}, nil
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
	entries, err := os.ReadDir(s.runsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.PathError(s.runsDir(), err)
	}
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if s.isRun(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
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
func (s *Store) attemptFiles(id string) ([]string, error) {
	cells, cellsErr := jsonFiles(filepath.Join(s.runDir(id), cellsDir))
	added, addedErr := jsonFiles(filepath.Join(s.runDir(id), addedDir))
	preflights, preflightsErr := jsonFiles(filepath.Join(s.runDir(id), preflightDir))
	return slices.Concat(cells, added, preflights), cmp.Or(cellsErr, addedErr, preflightsErr)
}

// Find opens a run by its id, by a start or end of it that only one run has, or as Latest.
func (s *Store) Find(name string) (*Recording, error) {
	ids, err := s.IDs()
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("no run %q: %s holds no runs yet", name, s.dir)
	}
	if name == Latest {
		return s.Open(ids[0])
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name) })
	switch {
	case len(ids) == 0, name == "":
		return nil, fmt.Errorf("no run %q in %s; `helix-bench runs` lists them", name, s.dir)
	case len(ids) > 1:
		return nil, fmt.Errorf("%q matches %d runs, such as %s and %s", name, len(ids), ids[0], ids[1])
	}
	return s.Open(ids[0])
}

// Open reads the run with an id from IDs.
func (s *Store) Open(id string) (*Recording, error) {
	file, err := readJSON[runFile](s.runFile(id))
	if err != nil {
		return nil, err
	}
	if file.Created.IsZero() {
		return nil, fmt.Errorf("%s: damaged: it describes no run", s.runFile(id))
	}
	file.ID = id
	return &Recording{Run: file.Run, store: s, dir: s.runDir(id)}, nil
}
