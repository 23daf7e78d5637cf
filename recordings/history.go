package recordings

import (
	"iter"
	"slices"
)

// All yields the runs, newest first. One that cannot be read is left out;
// Open says why.
func (s *Store) All() iter.Seq[*Recording] {
	return func(yield func(*Recording) bool) {
		ids, _ := s.IDs()
		for _, id := range ids {
			if recording, err := s.Open(id); err == nil && !yield(recording) {
				return
			}
		}
	}
}

// Entry is a cell together with the run that holds it.
type Entry struct {
	Recording *Recording
	Cell      Cell
}

// LastResults finds, for each of the given scenarios of a suite, its newest
// cell that was not skipped. An empty runtime stands for any. Where a run has several such
// cells, one that did not pass is chosen before one that did.
func (s *Store) LastResults(suite string, scenarios []string, runtime string) map[string]Entry {
	last := map[string]Entry{}
	for recording := range s.All() {
		if recording.Suite.Name != suite {
			continue
		}
		for key := range recording.keysWithPreflights() {
			wanted := key.Matches(Key{Runtime: runtime, Arm: WithSkill}) && slices.Contains(scenarios, key.Scenario)
			held, found := last[key.Scenario]
			replaceable := held.Recording == recording && (held.Cell.Status == Pass || held.Cell.Status == Skipped)
			if !wanted || found && !replaceable {
				continue
			}
			if cell := recording.Cell(key); cell.Status != Skipped || cell.Reason == NothingApplies {
				last[key.Scenario] = Entry{recording, cell}
			}
		}
		if len(last) == len(scenarios) {
			break
		}
	}
	return last
}

// keysWithPreflights yields the preflight of each of the plan's runtimes, and then AllKeys.
func (r *Recording) keysWithPreflights() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for _, runtime := range r.Plan.Runtimes {
			if !yield(r.PreflightKey(runtime.Name)) {
				return
			}
		}
		r.AllKeys()(yield)
	}
}
