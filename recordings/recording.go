package recordings

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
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

// Recording is a run on disk. Its cells are read when they are asked for, so
// it is never out of date, and its size does not grow with the run's.
type Recording struct {
	Run
	store *Store
	dir   string
}

// Store is the store that holds the recording.
func (r *Recording) Store() *Store { return r.store }

type cellFile struct {
	header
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

func (r *Recording) path(key Key, attempt int) string {
	folder := addedDir
	switch {
	case r.Has(key):
		folder = cellsDir
	case key == r.PreflightKey(key.Runtime):
		folder = preflightDir
	}
	// Escaping keeps the names in a run from another machine inside its folder.
	name := fmt.Sprintf("%s+%s+%s+%d+%d.json", url.PathEscape(key.Scenario), url.PathEscape(key.Runtime), key.Arm, key.Trial, attempt)
	return filepath.Join(r.dir, folder, name)
}

// Cell reads the last attempt at a cell. One that has no file is skipped as
// NotRun, and one whose file cannot be read is an error, so that neither hides the rest.
func (r *Recording) Cell(key Key) Cell {
	attempts := 0
	for exists(r.path(key, attempts+1)) {
		attempts++
	}
	return r.attempt(key, attempts)
}

func (r *Recording) attempt(key Key, number int) Cell {
	runtime, _ := r.Plan.Runtime(key.Runtime)
	cell := Cell{Key: key, Source: runtime.Source, Checks: verify.Results{}, Attempt: number}
	if number == 0 {
		cell.Status, cell.Reason = Skipped, NotRun
		return cell
	}
	file, err := readJSON[cellFile](r.path(key, number))
	if err == nil && (file.Key != key || file.Status == "") {
		err = fmt.Errorf("%s: damaged: it is not the cell that its name says", r.path(key, number))
	}
	if err != nil {
		cell.Status, cell.Cause, cell.Detail = Error, outcome.Crash, err.Error()
		return cell
	}
	file.Cell.Shape, file.objects, file.Attempt = file.Shape, file.Work, number
	return file.Cell
}

// AllKeys yields every cell of the plan, and then those that were added to it.
func (r *Recording) AllKeys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for _, keys := range []iter.Seq[Key]{r.Keys(), slices.Values(r.addedKeys())} {
			for key := range keys {
				if !yield(key) {
					return
				}
			}
		}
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

func (r *Recording) addedKeys() []Key {
	entries, _ := os.ReadDir(filepath.Join(r.dir, addedDir))
	var keys []Key
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "+"); len(parts) == 5 && parts[4] == "1.json" {
			scenario, _ := url.PathUnescape(parts[0])
			runtime, _ := url.PathUnescape(parts[1])
			trial, _ := strconv.Atoi(parts[3])
			keys = append(keys, Key{Scenario: scenario, Runtime: runtime, Trial: trial, Arm: Arm(parts[2])})
		}
	}
	return keys
}

// Preflight returns the last preflight of each runtime that has had one.
func (r *Recording) Preflight() []Cell {
	cells := []Cell{}
	for _, runtime := range r.probed() {
		if cell := r.Cell(r.PreflightKey(runtime)); cell.Ran() {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Add writes a further attempt at a cell or a preflight, and returns it as
// stored. Work is nil when no turn was taken, or when the cell was read from
// this store and keeps the work that it has. The caller holds the recording.
func (r *Recording) Add(cell Cell, work *Work) (Cell, error) {
	var err error
	if work != nil {
		if cell.objects, err = r.store.putWork(*work); err != nil {
			return cell, datadir.WriteError(r.store.dir, err)
		}
	}
	if cell.Checks == nil {
		cell.Checks = verify.Results{}
	}
	for {
		last := r.Cell(cell.Key)
		if cell.Attempt = last.Attempt + 1; last.Ran() {
			cell.EarlierUsage = last.Spent()
		}
		switch err := createJSON(r.path(cell.Key, cell.Attempt), cellFile{header{Format}, cell, cell.Shape, cell.objects}); {
		case err == nil:
			return cell, nil
		case !errors.Is(err, fs.ErrExist):
			return cell, datadir.WriteError(r.store.dir, err)
		}
	}
}

// Copy adds a cell from any store, with its work and its video.
func (r *Recording) Copy(cell Cell, from *Store) error {
	if from.dir != r.store.dir {
		ids, err := from.objectsOf(cell)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := r.store.copyObject(id, from); err != nil {
				return err
			}
		}
		if video := cell.Video(); video != nil {
			if err := r.store.copyVideo(*video, from); err != nil {
				return err
			}
		}
	}
	_, err := r.Add(cell, nil)
	return err
}

// Discard removes a recording that could not be completed. The caller holds it.
func (r *Recording) Discard() error {
	// Without run.json the folder is no run, however far the rest gets.
	if err := os.Remove(filepath.Join(r.dir, "run.json")); err != nil {
		return err
	}
	return os.RemoveAll(r.dir)
}
