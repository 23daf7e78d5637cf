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
	// Titles are those of the failed checks, where they were recorded. An id may come to stand for another criterion.
	Titles []string `json:"titles,omitempty"`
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
	waiver, found := d.covering(cell.Key, cell.ContentHash(), cell.Faults())
	isOther := func(title string) bool { return !slices.Contains(waiver.Titles, title) }
	if len(waiver.Titles) > 0 && slices.ContainsFunc(cell.FaultTitles(), isOther) {
		return Waiver{}, false
	}
	return waiver, found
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

func (s Signoff) complete() bool {
	namesCell := s.Scenario != "" && s.Runtime != "" && s.Trial > 0 && s.Arm != ""
	return namesCell && s.Content != ""
}

func (w Waiver) complete() bool { return w.Scenario != "" && strings.TrimSpace(w.Reason) != "" }

// Decisions reads the run's sign-offs and waivers. One that cannot be read is
// an error, since it may be a rejection.
func (r *Recording) Decisions() (Decisions, error) {
	signoffs, signoffsErr := readNumbered[Signoff](filepath.Join(r.dir, signoffsDir))
	waivers, waiversErr := readNumbered[Waiver](filepath.Join(r.dir, waiversDir))
	err := cmp.Or(signoffsErr, waiversErr)
	if err != nil && !isNewerFormat(err) {
		err = fmt.Errorf("%w; restore the file, or remove its folder and decide again", err)
	}
	return Decisions{signoffs, waivers}, err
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
	err := writeNumbered(filepath.Join(r.dir, signoffsDir), d.Signoffs)
	if err == nil {
		err = writeNumbered(filepath.Join(r.dir, waiversDir), d.Waivers)
	}
	return r.writeError(err)
}

// CopyDecisions adds those of another run, with its judgements and its store's rulings.
func (r *Recording) CopyDecisions(from *Recording) error {
	decisions, err := from.Decisions()
	if err == nil {
		err = r.Decide(decisions)
	}
	if err != nil {
		return err
	}
	return r.copySettlements(from)
}

// numberedName names a decision by its place in order, which does not depend on any clock.
func numberedName(number int) string { return fmt.Sprintf("%08d.json", number) }

func readNumbered[T interface{ complete() bool }](dir string) ([]T, error) {
	decisions := []T{}
	names, err := namesIn(dir, isJSON)
	for _, name := range names {
		decision, err := readDecision[T](filepath.Join(dir, name))
		if err != nil {
			return decisions, err
		}
		decisions = append(decisions, decision)
	}
	for i := range lastNumber(names) {
		if _, found := slices.BinarySearch(names, numberedName(i+1)); !found {
			return decisions, disk.PathError(filepath.Join(dir, numberedName(i+1)), fs.ErrNotExist)
		}
	}
	return decisions, err
}

func readDecision[T interface{ complete() bool }](path string) (T, error) {
	decision, err := readJSON[T](path)
	if err == nil && !decision.complete() {
		err = fmt.Errorf("%s: damaged: it does not say what was decided", path)
	}
	return decision, err
}

func writeNumbered[T Signoff | Waiver](dir string, decisions []T) error {
	names, err := namesIn(dir, isJSON)
	first := lastNumber(names) + 1
	for i := 0; i < len(decisions) && err == nil; i++ {
		err = writeJSON(filepath.Join(dir, numberedName(first+i)), decisions[i])
	}
	return err
}

func lastNumber(names []string) (last int) {
	for _, name := range names {
		number, _ := strconv.Atoi(strings.TrimSuffix(name, ".json"))
		last = max(last, number)
	}
	return last
}
