package recordings

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Find opens a run by its id, by a start or end of it that only one run has, or as Latest.
func (s *Store) Find(name string) (*Recording, error) {
	ids, err := s.IDs()
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0:
		return nil, fmt.Errorf("no run %q: %s holds no runs yet", name, s.dir)
	case name == Latest:
		return s.Open(ids[0])
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, name) && !strings.HasSuffix(id, name) })
	switch {
	case len(ids) == 0, name == "":
		return nil, hint.New("to list the runs", "runs").After(fmt.Errorf("no run %q in %s", name, s.dir))
	case len(ids) > 1:
		return nil, fmt.Errorf("%q matches %d runs, such as %s and %s", name, len(ids), ids[0], ids[1])
	}
	return s.Open(ids[0])
}

// All yields the runs, newest first. One that cannot be read is left out;
// Open says why.
func (s *Store) All() iter.Seq[*Recording] {
	return func(yield func(*Recording) bool) {
		// Unlike IDs, this opens each folder only when it gets there, since most callers want only the newest.
		names, _ := namesIn(s.runsDir(), func(name string) bool { return !strings.HasPrefix(name, partialPrefix) })
		for _, id := range slices.Backward(names) {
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

// Skill is the version that the cell was made with, or nil.
func (e Entry) Skill() *skill.Version {
	switch {
	case e.Cell.Submission != nil:
		return e.Cell.Submission.Skill
	case e.Recording.Skill != nil && e.Cell.Versions.Skill != "":
		return &e.Recording.Skill.Version
	}
	return nil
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
		for _, key := range recording.keysWithPreflights() {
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

// keysWithPreflights lists the preflight of each of the plan's runtimes, and then AllKeys.
func (r *Recording) keysWithPreflights() (keys []Key) {
	for _, runtime := range r.Plan.Runtimes {
		keys = append(keys, r.PreflightKey(runtime.Name))
	}
	return slices.AppendSeq(keys, r.AllKeys())
}

// Pick finds the cell that a user means. The scenario may be given by name.
// The runtime may be left out when only one has that scenario, and the trial
// and arm for the first of them.
func (r *Recording) Pick(want Key) (Cell, error) {
	info, known := r.Suite.Scenario(want.Scenario)
	if !known {
		var names []string
		for _, s := range r.Suite.Scenarios {
			names = append(names, s.ID, s.Name)
		}
		return Cell{}, suggest.Unknown("scenario", want.Scenario, names)
	}
	want.Scenario = info.ID
	var runtimes []string
	var fits []Key
	for _, key := range r.keysWithPreflights() {
		if key.Scenario != info.ID {
			continue
		}
		if !slices.Contains(runtimes, key.Runtime) {
			runtimes = append(runtimes, key.Runtime)
		}
		if key.Matches(want) {
			fits = append(fits, key)
		}
	}
	switch {
	case len(runtimes) == 0:
		return Cell{}, fmt.Errorf("run %s has no cell for scenario %s", r.ID, info.Label())
	case want.Runtime == "" && len(runtimes) > 1:
		return Cell{}, fmt.Errorf("run %s has scenario %s on %s; choose one with --runtime", r.ID, info.ID, strings.Join(runtimes, " and "))
	case want.Runtime != "" && !slices.Contains(runtimes, want.Runtime):
		return Cell{}, fmt.Errorf("run %s has scenario %s on %s, not on %s", r.ID, info.ID, strings.Join(runtimes, " and "), want.Runtime)
	case len(fits) == 0:
		return Cell{}, fmt.Errorf("run %s has no such trial or arm of scenario %s", r.ID, info.ID)
	}
	return r.Cell(fits[0]), nil
}
