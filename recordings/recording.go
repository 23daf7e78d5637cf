package recordings

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// The folders of a run.
const (
	cellsDir     = "cells"
	preflightDir = "preflight"
	// addedDir holds cells that were handed in beyond the plan.
	addedDir = "added"
)

func attemptDirs() []string { return []string{cellsDir, addedDir, preflightDir} }

// Recording is a run on disk. Its cells are read when they are asked for, so
// it is never out of date, and its size does not grow with the run's.
type Recording struct {
	Run
	store *Store
	dir   string
	// regrade, unless nil, replaces each cell as it is read.
	regrade func(Cell) Cell
}

// View returns the recording under another header, with each stored cell
// passed through regrade before its rulings and judgements apply. No cell may be added to a view.
func (r *Recording) View(run Run, regrade func(Cell) Cell) *Recording {
	return &Recording{Run: run, store: r.store, dir: r.dir, regrade: regrade}
}

// Store is the store that holds the recording.
func (r *Recording) Store() *Store { return r.store }

type cellFile struct {
	Cell
	Shape parity.Shape `json:"shape,omitzero"`
	Work  *workObjects `json:"work,omitempty"`
}

// PreflightKey names a runtime's preflight.
func (r Run) PreflightKey(runtime string) Key {
	key := Key{Runtime: runtime, Trial: 1, Arm: WithSkill}
	for _, info := range r.Suite.Scenarios {
		if info.Preflight {
			key.Scenario = info.ID
		}
	}
	return key
}

// attemptPrefix is the path of a cell's files, up to the attempt's number.
func (r *Recording) attemptPrefix(key Key) string {
	folder := addedDir
	switch {
	case r.Has(key):
		folder = cellsDir
	case key == r.PreflightKey(key.Runtime):
		folder = preflightDir
	}
	// Escaping keeps the names in a run from another machine inside its folder.
	name := fmt.Sprintf("%s+%s+%s+%d+", url.PathEscape(key.Scenario), url.PathEscape(key.Runtime), key.Arm, key.Trial)
	return filepath.Join(r.dir, folder, name)
}

func attemptPath(prefix string, attempt int) string { return prefix + strconv.Itoa(attempt) + ".json" }

// lastAttempt looks past a few missing files, so that losing one does not bring back an earlier verdict.
// Listing the folder instead would make reading a run quadratic.
func lastAttempt(prefix string) int {
	const maxMissing = 2
	last := 0
	for attempt := 1; attempt <= last+maxMissing+1; attempt++ {
		if exists(attemptPath(prefix, attempt)) {
			last = attempt
		}
	}
	return last
}

// Cell reads the last attempt at a cell, and applies its rulings and judgements. One that has no file is skipped as
// NotRun, and one whose file cannot be read is an error, so that neither hides the rest.
func (r *Recording) Cell(key Key) Cell {
	prefix := r.attemptPrefix(key)
	attempt := lastAttempt(prefix)
	runtime, _ := r.Plan.Runtime(key.Runtime)
	standIn := Cell{Key: key, Source: runtime.Source, Checks: verify.Results{}, Attempt: attempt}
	if attempt == 0 {
		standIn.Status, standIn.Reason = Skipped, NotRun
		return standIn
	}
	path := attemptPath(prefix, attempt)
	cell, err := readCell(path)
	if err == nil && cell.Key != key {
		err = fmt.Errorf("%s: damaged: it is not the cell that its name says", path)
	}
	if err != nil {
		standIn.Status, standIn.Cause, standIn.Detail = Error, outcome.Crash, err.Error()
		standIn.readErr = err
		return standIn
	}
	return r.shown(cell, attempt)
}

func (r *Recording) shown(stored Cell, attempt int) Cell {
	stored.Attempt = attempt
	if r.regrade != nil {
		stored = r.regrade(stored)
	}
	return r.settled(stored)
}

// ReplacedFailures lists the failures that a cell had before its last attempt, oldest first.
// Files that a person handed in again, to add a video or the missing reply, are no earlier work.
func (r *Recording) ReplacedFailures(last Cell) (failures []Cell) {
	noReply := objectID(fmt.Sprintf("%x", sha256.Sum256(nil)))
	later := last
	for attempt := last.Attempt - 1; attempt > 0; attempt-- {
		cell, err := readCell(attemptPath(r.attemptPrefix(last.Key), attempt))
		if err != nil || !cell.HasWork() {
			continue
		}
		sameFiles := later.Submission != nil && later.HasWork() && cell.objects.End == later.objects.End
		wasCompleted := sameFiles && (cell.objects.Reply == noReply || cell.objects.Reply == later.objects.Reply)
		later = cell
		cell = r.shown(cell, attempt)
		if cell.Status == Fail && !wasCompleted {
			cell.replaced = true
			failures = slices.Insert(failures, 0, cell)
		}
	}
	return failures
}

func readCell(path string) (Cell, error) {
	file, err := readJSON[cellFile](path)
	if err != nil {
		return Cell{}, err
	}
	cell := file.Cell
	cell.Shape, cell.objects = file.Shape, file.Work
	hasStatus := cell.Status.Graded() || slices.Contains([]Status{Error, Blocked, Awaiting, Skipped}, cell.Status)
	passesDespiteChecks := cell.Status == Pass && len(cell.Faults()) > 0
	if !hasStatus || cell.Checks == nil || passesDespiteChecks {
		return Cell{}, fmt.Errorf("%s: damaged: it holds no valid result", path)
	}
	return cell, nil
}

// HasFile reports whether any attempt at a cell is stored.
func (r *Recording) HasFile(key Key) bool { return lastAttempt(r.attemptPrefix(key)) > 0 }

// AllKeys yields every cell of the plan, and then those that were added to it.
func (r *Recording) AllKeys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for key := range r.Keys() {
			if !yield(key) {
				return
			}
		}
		slices.Values(r.keysIn(addedDir))(yield)
	}
}

// Cells reads the cells that AllKeys names, one at a time.
func (r *Recording) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for key := range r.AllKeys() {
			if !yield(r.Cell(key)) {
				return
			}
		}
	}
}

// keysIn lists the cells that have files in one of the run's folders.
func (r *Recording) keysIn(folder string) (keys []Key) {
	names, _ := namesIn(filepath.Join(r.dir, folder), isJSON)
	for _, name := range names {
		if parts := strings.Split(name, "+"); len(parts) == 5 {
			scenario, _ := url.PathUnescape(parts[0])
			runtime, _ := url.PathUnescape(parts[1])
			trial, _ := strconv.Atoi(parts[3])
			keys = append(keys, Key{Scenario: scenario, Runtime: runtime, Trial: trial, Arm: Arm(parts[2])})
		}
	}
	return slices.Compact(keys)
}

// Preflight returns the last preflight of each runtime that has had one, in the plan or handed in beyond it.
func (r *Recording) Preflight() []Cell {
	runtimes := r.Plan.RuntimeNames()
	for _, key := range r.keysIn(preflightDir) {
		if !slices.Contains(runtimes, key.Runtime) {
			runtimes = append(runtimes, key.Runtime)
		}
	}
	cells := []Cell{}
	for _, runtime := range runtimes {
		if cell := r.Cell(r.PreflightKey(runtime)); cell.Ran() {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Add writes a further attempt at a cell or a preflight, and returns it as
// Cell would. Work is nil when no turn was taken, or when the cell was read from this store and keeps
// the work that it has. Rulings and judgements are not stored with it. The caller holds the recording.
func (r *Recording) Add(cell Cell, work *Work) (stored Cell, err error) {
	cell = cell.AsGraded()
	last := r.Cell(cell.Key).AsGraded()
	for _, err := range []error{cell.readErr, last.readErr} {
		if isNewerFormat(err) {
			return cell, err
		}
	}
	if work != nil {
		if cell.objects, err = r.store.putWork(*work); err != nil {
			return cell, r.writeError(err)
		}
	}
	if cell.Checks == nil {
		cell.Checks = verify.Results{}
	}
	cell.Attempt = last.Attempt + 1
	if last.Ran() {
		cell.EarlierUsage = last.Spent()
	}
	path := attemptPath(r.attemptPrefix(cell.Key), cell.Attempt)
	write := writeJSON[cellFile]
	if work != nil && cell.isQuickToRepeat() {
		write = writeUnsynced[cellFile]
	}
	if err := write(path, cellFile{cell, cell.Shape, cell.objects}); err != nil {
		return cell, r.writeError(err)
	}
	return r.settled(cell), nil
}

// isQuickToRepeat reports whether a cell is not worth a sync, since a resume would run it again in no time and for nothing.
func (c Cell) isQuickToRepeat() bool {
	const quick = 100 * time.Millisecond
	return c.Attempt == 1 && c.Submission == nil && c.Usage == nil && c.Duration() < quick
}

// Copy adds a cell from any store, with its work and its video.
func (r *Recording) Copy(cell Cell, from *Store) error {
	if from.dir != r.store.dir {
		if err := r.store.copyWork(cell, from); err != nil {
			return err
		}
	}
	_, err := r.Add(cell, nil)
	return err
}

// Discard removes a recording that could not be completed. The caller holds it.
func (r *Recording) Discard() error { return r.store.remove(r.ID) }
