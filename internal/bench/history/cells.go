// Package history reads cells across all runs: those of one scenario, or of one version of the skill.
package history

import (
	"iter"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
)

// Filter chooses cells with the skill. An empty field other than Suite chooses any.
type Filter struct {
	Suite, Scenario, Runtime string
	// Skill is the hash of a version.
	Skill string
	// Source is whose work it is; by default an agent's or a person's.
	Source agent.Source
}

func (f Filter) takes(source agent.Source) bool {
	if f.Source == "" {
		return source == agent.FromAgent || source == agent.FromPerson
	}
	return source == f.Source
}

// mayTake tells from the plan alone whether a cell is worth reading. A person may hand in any version, and beyond the plan.
func (f Filter) mayTake(run recordings.Run, key recordings.Key) bool {
	if !key.Matches(recordings.Key{Scenario: f.Scenario, Runtime: f.Runtime, Arm: recordings.WithSkill}) {
		return false
	}
	runtime, planned := run.Plan.Runtime(key.Runtime)
	if !planned || runtime.Source == agent.FromPerson {
		return f.takes(agent.FromPerson)
	}
	return f.takes(runtime.Source) && (f.Skill == "" || run.Skill != nil && run.Skill.Hash == f.Skill)
}

// Cells yields the chosen cells that have a file, by run from the newest. A regrade or a merge
// copies cells, so each trial comes once, as its newest copy. A failure that a later attempt
// replaced comes too. view, unless nil, says how each run is read.
func Cells(store *recordings.Store, filter Filter, view func(*recordings.Recording) *recordings.Recording) iter.Seq[recordings.Entry] {
	return func(yield func(recordings.Entry) bool) {
		seen := map[trialID]bool{}
		for recording := range store.All() {
			if recording.Suite.Name != filter.Suite {
				continue
			}
			if view != nil {
				recording = view(recording)
			}
			for _, cell := range filter.cellsOf(recording) {
				id := identify(recording, cell)
				if !seen[id] && !yield(recordings.Entry{Recording: recording, Cell: cell}) {
					return
				}
				seen[id] = true
			}
		}
	}
}

// cellsOf lists a run's chosen cells, the later ones first.
func (f Filter) cellsOf(recording *recordings.Recording) (cells []recordings.Cell) {
	for key := range recording.AllKeys() {
		if !f.mayTake(recording.Run, key) {
			continue
		}
		last := recording.Cell(key)
		for _, cell := range append(recording.ReplacedFailures(last), last) {
			// A cell that cannot be read does not say what made it, and may be a failure.
			isOfSkill := f.Skill == "" || cell.Versions.Skill == f.Skill || cell.ReadError() != nil && cell.Versions.Skill == ""
			if cell.Ran() && isOfSkill {
				cells = append(cells, cell)
			}
		}
	}
	slices.Reverse(cells)
	return cells
}

// trialID is the same for all copies of a trial.
type trialID struct {
	key                 recordings.Key
	started             int64
	run, content, skill string
}

func identify(recording *recordings.Recording, cell recordings.Cell) trialID {
	switch {
	case cell.Submission != nil:
		// The same work is one trial, however often it is handed in.
		cell.Trial = 0
		return trialID{key: cell.Key, content: cell.ContentHash(), skill: cell.Versions.Skill}
	case cell.Started.IsZero():
		return trialID{key: cell.Key, run: recording.ID}
	}
	return trialID{key: cell.Key, started: cell.Started.UnixNano()}
}
