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
	"github.com/helix-bench/helix-bench/internal/system/tree"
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
	files tree.Tree
	// recording is nil until the side has run a cell.
	recording *recordings.Recording
	// stored are its cells from earlier runs, with any program and model. Those with today's move to reused.
	stored []recordings.Entry
	reused []recordings.Entry
	made   []recordings.Entry
}

func newSide(planned *sweep.Sweep) side { return side{sweep: planned, files: planned.SkillFiles()} }

func (s *side) entries() []recordings.Entry { return slices.Concat(s.made, s.reused) }

func (s *side) compared() compare.Side {
	run := s.sweep.Header
	if entries := s.entries(); len(entries) > 0 {
		run.ID = entries[0].Recording.ID
	}
	return compare.Side{Run: run, Cells: slices.Values(s.entries()), Skill: s.files}
}

func graded(entries []recordings.Entry, scenario string) (count int) {
	for _, entry := range entries {
		if entry.Cell.Scenario == scenario && entry.Cell.Status.Graded() {
			count++
		}
	}
	return count
}

// stored finds a version's graded cells that had today's inputs and settings.
func (t *Try) stored(ctx context.Context, of *sweep.Sweep) (entries []recordings.Entry) {
	runtime := t.baseline.Header.Plan.Runtimes[0]
	configured, _ := t.bench.Runtimes.Get(runtime.Name, t.request.Rehearse)
	settings := configured.Fingerprint()
	filter := history.Filter{Suite: t.bench.Suite.Name, Runtime: runtime.Name, Skill: of.Header.Skill.Hash, Source: runtime.Source}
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
	r.tell()
	// The edit's earlier trials count too, so that trying again hides no failure.
	r.before.stored, r.after.stored = r.stored(ctx, r.baseline), r.stored(ctx, r.Screening)
	wanted := map[string]int{}
	for _, id := range r.scenarios() {
		wanted[id] = 1
	}
	if _, err := r.topUp(ctx, &r.after, wanted); err != nil {
		return err
	}
	for _, screened := range r.after.made {
		if !screened.Cell.Status.Graded() {
			delete(wanted, screened.Cell.Scenario)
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
	options := r.options
	options.Observe = func(progress sweep.Progress) {
		if r.options.Observe != nil {
			r.options.Observe(progress)
		}
		if progress.Phase == sweep.Done {
			r.take(s, progress.Recording, progress.Key)
			r.tell()
		}
	}
	earlier := len(s.made)
	s.recording, err = s.sweep.RunMore(ctx, s.recording, keys, options)
	if err != nil {
		return false, err
	}
	r.cellsRun += len(keys)
	// They are taken again, in their order, and with any that ended without a report.
	s.made = s.made[:earlier]
	for _, key := range keys {
		cell := r.take(s, s.recording, key)
		gained = gained || cell.Status.Graded()
	}
	return gained, nil
}

// take adds a cell that has ended to its side. The edit's first trial tells the program's
// version and the model, and so which stored cells can be reused.
func (r *rounds) take(s *side, recording *recordings.Recording, key recordings.Key) recordings.Cell {
	cell := recording.Cell(key)
	s.made = append(s.made, recordings.Entry{Recording: recording, Cell: cell})
	if s != &r.after || key.Trial > 1 || !cell.Status.Graded() {
		return cell
	}
	r.before.reuse(cell)
	r.after.reuse(cell)
	return cell
}

// reuse takes up the stored cells of a scenario that had the same program and model as one of today's.
func (s *side) reuse(like recordings.Cell) {
	s.stored = slices.DeleteFunc(s.stored, func(entry recordings.Entry) bool {
		was, now := entry.Cell.Versions, like.Versions
		isAlike := entry.Cell.Scenario == like.Scenario && was.Runtime == now.Runtime && was.Model == now.Model
		if isAlike {
			s.reused = append(s.reused, entry)
		}
		return isAlike
	})
}

func (r *rounds) tell() {
	if r.Interim != nil {
		r.Interim(r.result())
	}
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
