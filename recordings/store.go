package recordings

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

func (s *Store) runDir(id string) string { return filepath.Join(s.dir, "runs", id) }

type runFile struct {
	header
	Run
}

// Create gives a run its id and time, and writes it. The caller holds the
// new recording, and must release it.
func (s *Store) Create(run Run) (recording *Recording, release func(), err error) {
	if err := datadir.Make(s.dir); err != nil {
		return nil, nil, err
	}
	run.Created = time.Now().UTC().Truncate(time.Millisecond)
	run.ID = newID(run.Created)
	recording = &Recording{Run: run, store: s, dir: s.runDir(run.ID)}
	if release, err = recording.Hold(); err != nil {
		return nil, nil, err
	}
	if err := createJSON(filepath.Join(recording.dir, "run.json"), runFile{header{Format}, run}); err != nil {
		release()
		_ = os.RemoveAll(recording.dir)
		return nil, nil, datadir.WriteError(s.dir, err)
	}
	return recording, release, nil
}

// newID sorts by time, to the millisecond.
func newID(now time.Time) string {
	return fmt.Sprintf("%s-%03d%s", now.Format("20060102-150405"), now.Nanosecond()/1e6, strings.ToLower(rand.Text()[:3]))
}

// IDs lists the runs, newest first.
func (s *Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(s.runDir(""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.PathError(s.runDir(""), err)
	}
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if exists(filepath.Join(s.runDir(entry.Name()), "run.json")) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, nil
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
		return nil, fmt.Errorf("%q fits %d runs, such as %s and %s", name, len(ids), ids[0], ids[1])
	}
	return s.Open(ids[0])
}

// Open reads the run with an id from IDs.
func (s *Store) Open(id string) (*Recording, error) {
	file, err := readJSON[runFile](filepath.Join(s.runDir(id), "run.json"))
	if err != nil {
		return nil, err
	}
	file.ID = id
	return &Recording{Run: file.Run, store: s, dir: s.runDir(id)}, nil
}
