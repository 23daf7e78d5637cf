package try

import (
	"context"
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
)

// rounds is a try that is under way.
type rounds struct {
	*Try
	options       sweep.RunOptions
	before, after side
	// cellsRun counts the cells of both sides that were started.
	cellsRun int
}

// side is one version of the skill. Its run grows by a few cells a round.
type side struct {
	sweep *sweep.Sweep
	// recording is nil until the side has run a cell.
	recording *recordings.Recording
	reused    []recordings.Entry
	made      []recordings.Entry
}

func (s *side) entries() []recordings.Entry { return slices.Concat(s.made, s.reused) }

func (s *side) compared() compare.Side {
	run := s.sweep.Header
	if entries := s.entries(); len(entries) > 0 {
		run.ID = entries[0].Recording.ID
	}
	return compare.Side{Run: run, Cells: slices.Values(s.entries()), Skill: s.sweep.SkillFiles()}
}

func graded(entries []recordings.Entry, scenario string) (count int) {
	for _, entry := range entries {
		if entry.Cell.Scenario == scenario && entry.Cell.Status.Graded() {
			count++
		}
	}
	return count
}

// stored finds the baseline's graded cells that had today's inputs and settings.
func (t *Try) stored(ctx context.Context) (entries []recordings.Entry) {
	runtime := t.baseline.Header.Plan.Runtimes[0]
	configured, _ := t.bench.Runtimes.Get(runtime.Name, t.request.Rehearse)
	settings := configured.Fingerprint()
	filter := history.Filter{Suite: t.bench.Suite.Name, Runtime: runtime.Name, Skill: t.Baseline().Hash, Source: runtime.Source}
	today := func(run *recordings.Recording) *recordings.Recording { return derive.Today(ctx, t.bench, run) }
	for entry := range history.Cells(t.bench.Store, filter, today) {
		cell, plan := entry.Cell, entry.Recording.Plan
		ran, _ := plan.Runtime(runtime.Name)
		// The first release recorded no settings; an agent CLI's version and model stand for them.
		sameSettings := cell.Versions.Settings == settings || cell.Versions.Settings == "" && runtime.Base != registry.Command
		isWanted := slices.Contains(t.scenarios(), cell.Scenario) && cell.Status.Graded() && !plan.Chain
		if isWanted && ran == runtime && sameSettings && derive.HasTodaysInputs(t.bench, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r *rounds) run(ctx context.Context) error {
	stored := r.stored(ctx)
	wanted := map[string]int{}
	for _, id := range r.scenarios() {
		wanted[id] = 1
	}
	if _, err := r.topUp(ctx, &r.after, wanted); err != nil {
		return err
	}
	// Only now are the program's version and the model known.
	for _, screened := range r.after.made {
		now := screened.Cell.Versions
		if !screened.Cell.Status.Graded() {
			delete(wanted, screened.Cell.Scenario)
			continue
		}
		for _, entry := range stored {
			was := entry.Cell.Versions
			if entry.Cell.Scenario == screened.Cell.Scenario && was.Runtime == now.Runtime && was.Model == now.Model {
				r.before.reused = append(r.before.reused, entry)
			}
		}
	}
	for {
		gainedAfter, err := r.topUp(ctx, &r.after, wanted)
		if err != nil {
			return err
		}
		gainedBefore, err := r.topUp(ctx, &r.before, wanted)
		if err != nil {
			return err
		}
		next := r.wanted()
		if len(next) == 0 || !gainedAfter && !gainedBefore && maps.Equal(next, wanted) {
			return nil
		}
		wanted = next
	}
}

// wanted gives the trials that each side should have, for the scenarios that look changed.
func (r *rounds) wanted() map[string]int {
	comparison, _ := score.Compare(r.before.compared().Card(), r.after.compared().Card()) // without shifts, none is wanted
	wanted := map[string]int{}
	for _, id := range r.scenarios() {
		shifts := slices.DeleteFunc(slices.Clone(comparison.Shifts), func(s score.Shift) bool { return s.Scenario != id })
		if trials := trialsWanted(shifts, graded(r.before.entries(), id), graded(r.after.entries(), id)); trials > 0 {
			wanted[id] = trials
		}
	}
	return wanted
}

// topUp runs the cells that a side lacks, as far as the limits allow, and reports whether any was graded.
func (r *rounds) topUp(ctx context.Context, s *side, wanted map[string]int) (gained bool, err error) {
	keys := s.lacking(r.scenarios(), wanted)
	keys = keys[:min(len(keys), r.MaxCells-r.cellsRun)]
	if len(keys) == 0 {
		return false, nil
	}
	s.recording, err = s.sweep.RunMore(ctx, s.recording, keys, r.options)
	if err != nil {
		return false, err
	}
	r.cellsRun += len(keys)
	for _, key := range keys {
		cell := s.recording.Cell(key)
		s.made = append(s.made, recordings.Entry{Recording: s.recording, Cell: cell})
		gained = gained || cell.Status.Graded()
	}
	return gained, nil
}

// lacking names further cells. A scenario that has had a cell which could not be graded gets none, since the next may end alike.
func (s *side) lacking(scenarios []string, wanted map[string]int) (keys []recordings.Key) {
	for _, id := range scenarios {
		made := slices.DeleteFunc(slices.Clone(s.made), func(entry recordings.Entry) bool { return entry.Cell.Scenario != id })
		if graded(made, id) < len(made) {
			continue
		}
		for i := range wanted[id] - graded(s.entries(), id) {
			runtime := s.sweep.Header.Plan.Runtimes[0].Name
			keys = append(keys, recordings.Key{Scenario: id, Runtime: runtime, Trial: len(made) + i + 1, Arm: recordings.WithSkill})
		}
	}
	return keys
}
