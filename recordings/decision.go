package recordings

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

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

// Signoff is a person's acceptance or rejection of what a cell's runtime wrote and replied.
type Signoff struct {
	Key
	Signature
	// Content is the ContentHash of what was reviewed. The sign-off applies to no other content.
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

// OfParity reports whether the waiver is for parity differences, and not for a failed cell.
func (w Waiver) OfParity() bool { return w.Runtime == "" }

func (w Waiver) String() string { return "waived by " + w.Signature.String() + ": " + w.Reason }

// Decisions are a run's sign-offs and waivers, oldest first.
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

func (f signoffFile) complete() bool {
	namesCell := f.Scenario != "" && f.Runtime != "" && f.Trial > 0 && f.Arm != ""
	return namesCell && f.Content != ""
}

type waiverFile struct {
	header
	Waiver
}

func (f waiverFile) complete() bool { return f.Scenario != "" && strings.TrimSpace(f.Reason) != "" }

// Decisions reads the run's sign-offs and waivers. One that cannot be read is
// an error, since it may be a rejection.
func (r *Recording) Decisions() (Decisions, error) {
	d := Decisions{Signoffs: []Signoff{}, Waivers: []Waiver{}}
	signoffsErr := readNumbered(filepath.Join(r.dir, signoffsDir), func(f signoffFile) { d.Signoffs = append(d.Signoffs, f.Signoff) })
	waiversErr := readNumbered(filepath.Join(r.dir, waiversDir), func(f waiverFile) { d.Waivers = append(d.Waivers, f.Waiver) })
	err := cmp.Or(signoffsErr, waiversErr)
	if err != nil && !isNewerFormat(err) {
		err = fmt.Errorf("%w; restore the file, or remove its folder and decide again", err)
	}
	return d, err
}

// Decide adds sign-offs and waivers after those that the run has. It needs no hold.
func (r *Recording) Decide(d Decisions) error {
	if len(d.Signoffs)+len(d.Waivers) == 0 {
		return nil
	}
	lock := newLock(r.dir, "decisions.lock")
	if err := lock.Lock(); err != nil {
		return r.writeError(err)
	}
	defer lock.Unlock() //nolint:errcheck // the lock ends with the process at the latest
	asSignoffFile := func(s Signoff) signoffFile { return signoffFile{header{Format}, s} }
	asWaiverFile := func(w Waiver) waiverFile { return waiverFile{header{Format}, w} }
	err := writeNumbered(filepath.Join(r.dir, signoffsDir), d.Signoffs, asSignoffFile)
	if err == nil {
		err = writeNumbered(filepath.Join(r.dir, waiversDir), d.Waivers, asWaiverFile)
	}
	if err != nil {
		return r.writeError(err)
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

// numberedPath names a decision by its place in order, which does not depend on any clock.
func numberedPath(dir string, number int) string {
	return filepath.Join(dir, fmt.Sprintf("%08d.json", number))
}

type decisionFile interface {
	version() int
	complete() bool
}

func readNumbered[T decisionFile](dir string, add func(T)) error {
	paths, err := jsonFiles(dir)
	for _, path := range paths {
		file, err := readJSON[T](path)
		if err != nil {
			return err
		}
		if !file.complete() {
			return fmt.Errorf("%s: damaged: it does not say what was decided", path)
		}
		add(file)
	}
	for number := range lastNumber(paths) {
		path := numberedPath(dir, number+1)
		if _, found := slices.BinarySearch(paths, path); !found {
			return disk.PathError(path, fs.ErrNotExist)
		}
	}
	return err
}

func writeNumbered[T any, File decisionFile](dir string, decisions []T, asFile func(T) File) error {
	paths, err := jsonFiles(dir)
	if err != nil {
		return err
	}
	first := lastNumber(paths) + 1
	for i, decision := range decisions {
		if err := writeJSON(numberedPath(dir, first+i), asFile(decision)); err != nil {
			return err
		}
	}
	return nil
}

func lastNumber(paths []string) int {
	last := 0
	for _, path := range paths {
		number, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(path), ".json"))
		last = max(last, number)
	}
	return last
}
