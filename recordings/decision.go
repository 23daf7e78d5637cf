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
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The folders of a run that hold what people decided, one numbered file each.
const (
	signoffsDir = "signoffs"
	waiversDir  = "waivers"
)

// Signature says who decided, and when.
type Signature struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

func (s Signature) String() string { return s.By + " on " + s.At.Local().Format(time.DateOnly) }

// Signoff is a person's word on what a cell's runtime wrote and replied.
type Signoff struct {
	Key
	Signature
	// Content is the ContentHash of what was looked at. The sign-off says nothing of any other.
	Content  string `json:"content"`
	Accepted bool   `json:"accepted"`
	Note     string `json:"note,omitempty"`
}

func (s Signoff) String() string {
	text := "rejected by " + s.Signature.String()
	if s.Accepted {
		text = "accepted by " + s.Signature.String()
	}
	if s.Note != "" {
		text += ": " + s.Note
	}
	return text
}

// Waiver accepts, for a release, certain failures of one cell or certain parity differences of one scenario.
type Waiver struct {
	// Key has only its Scenario in a waiver of parity.
	Key
	Signature
	Reason string `json:"reason"`
	// Content is the failed cell's ContentHash.
	Content string `json:"content,omitempty"`
	// Faults are the ids of the failed checks, or the differences.
	Faults []string `json:"faults"`
}

// OfParity tells a waiver of parity from that of a failure.
func (w Waiver) OfParity() bool { return w.Runtime == "" }

func (w Waiver) String() string { return "waived by " + w.Signature.String() + ": " + w.Reason }

// Decisions are all that people said of a run, oldest first.
type Decisions struct {
	Signoffs []Signoff `json:"signoffs"`
	Waivers  []Waiver  `json:"waivers"`
}

// SignoffOf finds the latest sign-off on what a cell holds now.
func (d Decisions) SignoffOf(cell Cell) (Signoff, bool) {
	for _, signoff := range slices.Backward(d.Signoffs) {
		if signoff.Key == cell.Key && cell.HasWork() && signoff.Content == cell.ContentHash() {
			return signoff, true
		}
	}
	return Signoff{}, false
}

// WaiverOf finds the latest waiver that was given for what a cell holds now, and for each check that it fails.
func (d Decisions) WaiverOf(cell Cell) (Waiver, bool) {
	return d.covering(cell.Key, cell.ContentHash(), cell.Faults())
}

// ParityWaiver finds the latest waiver that was given for each of a scenario's differences.
func (d Decisions) ParityWaiver(scenario string, differences []string) (Waiver, bool) {
	return d.covering(Key{Scenario: scenario}, "", differences)
}

func (d Decisions) covering(key Key, content string, faults []string) (Waiver, bool) {
	for _, waiver := range slices.Backward(d.Waivers) {
		uncovered := func(fault string) bool { return !slices.Contains(waiver.Faults, fault) }
		if waiver.Key == key && waiver.Content == content && len(faults) > 0 && !slices.ContainsFunc(faults, uncovered) {
			return waiver, true
		}
	}
	return Waiver{}, false
}

// Faults are the ids of the checks that fail a cell.
func (c Cell) Faults() []string {
	var ids []string
	for _, check := range c.Checks {
		if check.Blocks() {
			ids = append(ids, check.ID)
		}
	}
	return ids
}

type signoffFile struct {
	header
	Signoff
}

type waiverFile struct {
	header
	Waiver
}

// Decisions reads the run's sign-offs and waivers. One that cannot be read is
// an error, since it may be a rejection.
func (r *Recording) Decisions() (Decisions, error) {
	d := Decisions{Signoffs: []Signoff{}, Waivers: []Waiver{}}
	err := readNumbered(filepath.Join(r.dir, signoffsDir), func(file signoffFile) bool {
		d.Signoffs = append(d.Signoffs, file.Signoff)
		return file.Runtime != "" && file.Content != ""
	})
	if err != nil {
		return d, err
	}
	err = readNumbered(filepath.Join(r.dir, waiversDir), func(file waiverFile) bool {
		d.Waivers = append(d.Waivers, file.Waiver)
		return file.Scenario != "" && strings.TrimSpace(file.Reason) != ""
	})
	return d, err
}

// Decide adds sign-offs and waivers after those that the run has. It needs no hold.
func (r *Recording) Decide(d Decisions) error {
	for _, signoff := range d.Signoffs {
		if err := createNumbered(filepath.Join(r.dir, signoffsDir), signoffFile{header{Format}, signoff}); err != nil {
			return datadir.WriteError(r.store.dir, err)
		}
	}
	for _, waiver := range d.Waivers {
		if err := createNumbered(filepath.Join(r.dir, waiversDir), waiverFile{header{Format}, waiver}); err != nil {
			return datadir.WriteError(r.store.dir, err)
		}
	}
	return nil
}

// CopyDecisions adds those of another run.
func (r *Recording) CopyDecisions(from *Recording) error {
	decisions, err := from.Decisions()
	if err != nil {
		return err
	}
	return r.Decide(decisions)
}

// numbered lists a folder's files in the order in which they were added. Clocks do not come into it.
func numbered(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, disk.PathError(dir, err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".json") {
			names = append(names, name)
		}
	}
	return names, nil
}

// readNumbered gives each file to take, which says whether it is whole.
func readNumbered[T any](dir string, take func(T) bool) error {
	names, err := numbered(dir)
	for _, name := range names {
		file, err := readJSON[T](filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if !take(file) {
			return fmt.Errorf("%s: damaged: it does not say what was decided", filepath.Join(dir, name))
		}
	}
	return err
}

func createNumbered[T any](dir string, value T) error {
	names, err := numbered(dir)
	if err != nil {
		return err
	}
	last := 0
	for _, name := range names {
		_, _ = fmt.Sscanf(name, "%d.json", &last)
	}
	for number := last + 1; ; number++ {
		if err := createJSON(filepath.Join(dir, fmt.Sprintf("%08d.json", number)), value); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}
