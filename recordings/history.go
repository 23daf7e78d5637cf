package recordings

import "iter"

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
		for _, scenario := range scenarios {
			if _, found := last[scenario]; found || recording.Suite.Name != suite {
				continue
			}
			if cell, ok := recording.worst(scenario, runtime); ok {
				last[scenario] = Entry{recording, cell}
			}
		}
		if len(last) == len(scenarios) {
			break
		}
	}
	return last
}

func (r *Recording) worst(scenario, runtime string) (cell Cell, found bool) {
	for key := range r.keysOf(scenario) {
		if key.Arm != WithSkill || runtime != "" && key.Runtime != runtime {
			continue
		}
		if candidate := r.Cell(key); candidate.Status != Skipped || candidate.Reason == NothingApplies {
			if cell, found = candidate, true; cell.Status != Pass && cell.Status != Skipped {
				break
			}
		}
	}
	return cell, found
}

// keysOf yields the cells of one scenario, which may be the preflight.
func (r *Recording) keysOf(scenario string) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for _, runtime := range r.Plan.Runtimes {
			if key := r.PreflightKey(runtime.Name); key.Scenario == scenario && !yield(key) {
				return
			}
		}
		for key := range r.AllKeys() {
			if key.Scenario == scenario && !yield(key) {
				return
			}
		}
	}
}
