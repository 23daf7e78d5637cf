// Package derive makes a run out of recorded ones, by grading again or by merging shards. It starts no runtime.
package derive

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Merge puts the latest run of each data folder together as one new run. They
// must be the shards of one plan, each once.
func Merge(ctx context.Context, b *bench.Bench, dirs []string) (*recordings.Recording, error) {
	shards := make([]*recordings.Recording, len(dirs))
	for i, dir := range dirs {
		var err error
		if shards[i], err = latestIn(dir); err != nil {
			return nil, err
		}
		if what := planDifference(shards[0].Run, shards[i].Run); what != "" {
			return nil, fmt.Errorf("the latest runs of %s and %s do not share a plan: they differ in %s", dirs[0], dir, what)
		}
		twin := slices.IndexFunc(shards[:i], func(r *recordings.Recording) bool { return r.Shard == shards[i].Shard })
		switch {
		case twin >= 0 && shards[i].Shard.Of == 0:
			return nil, fmt.Errorf("%s and %s both hold the whole run, which was not split with --shard", dirs[twin], dir)
		case twin >= 0:
			return nil, fmt.Errorf("%s and %s both hold shard %s", dirs[twin], dir, shards[i].Shard)
		}
	}
	run := shards[0].Run
	for index := 1; index <= run.Shard.Of; index++ {
		if !slices.ContainsFunc(shards, func(r *recordings.Recording) bool { return r.Shard.Index == index }) {
			return nil, fmt.Errorf("shard %d/%d is missing; give the data folder of every shard", index, run.Shard.Of)
		}
	}
	run.Shard = recordings.Shard{}
	run.Regrades, run.Merges = "", nil
	for _, shard := range shards {
		run.Merges = append(run.Merges, shard.ID)
	}
	return b.Store.Build(run, func(into *recordings.Recording) error {
		for _, shard := range shards {
			copyCell := func(cell recordings.Cell) error { return into.Copy(cell, shard.Store()) }
			if err := copyRun(ctx, into, shard, copyCell); err != nil {
				return err
			}
		}
		return nil
	})
}

func latestIn(dir string) (*recordings.Recording, error) {
	if err := tree.IsFolder(dir); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return recordings.NewStore(absolute).Find(recordings.Latest)
}

func planDifference(a, b recordings.Run) string {
	noSkill := &recordings.SkillInfo{}
	switch {
	case a.Suite.Hash != b.Suite.Hash:
		return "the suite"
	case cmp.Or(a.Skill, noSkill).Hash != cmp.Or(b.Skill, noSkill).Hash:
		return "the skill"
	case !slices.Equal(a.Plan.Scenarios, b.Plan.Scenarios):
		return "their scenarios"
	case !slices.Equal(a.Plan.Runtimes, b.Plan.Runtimes):
		return "their runtimes"
	case !reflect.DeepEqual(a.Plan, b.Plan):
		return "--trials, --strict, --chain, --rehearse or --without-skill"
	case !reflect.DeepEqual(a.Gaps, b.Gaps):
		return "their known gaps"
	case a.Shard.Of != b.Shard.Of:
		return "the number of shards"
	}
	return ""
}

// copyRun copies a run's preflights and decisions, and passes each cell that has a file to addCell.
func copyRun(ctx context.Context, into, from *recordings.Recording, addCell func(recordings.Cell) error) error {
	for cell := range from.Cells() {
		err := ctx.Err()
		if err == nil && cell.Ran() {
			err = addCell(cell)
		}
		if err != nil {
			return err
		}
	}
	// Each runtime keeps one preflight: of several, the first that failed or is damaged.
	isBad := func(cell recordings.Cell) bool {
		return cell.Status == recordings.Fail || cell.Status == recordings.Error
	}
	for _, cell := range from.Preflight() {
		cell.Key = into.PreflightKey(cell.Runtime)
		if held := into.Cell(cell.Key); held.Ran() && (isBad(held) || !isBad(cell)) {
			continue
		}
		if err := into.Copy(cell, from.Store()); err != nil {
			return err
		}
	}
	if err := into.CopyDecisions(from); err != nil {
		return err
	}
	// A prune removes a run in one step, so one that is still there was whole while it was read.
	_, err := from.Store().Open(from.ID)
	return err
}

// Regrade applies today's checks and known gaps to a run's stored work, as a
// new run. No runtime is started. Cells that were never graded are carried over as they are.
func Regrade(ctx context.Context, b *bench.Bench, from *recordings.Recording, strict bool) (*recordings.Recording, error) {
	if err := b.SameSuite(from.Run); err != nil {
		return nil, err
	}
	run := from.Run
	run.Bench = b.Version
	run.Suite, run.Gaps = b.SuiteInfo(), b.Gaps
	run.Plan.Strict = strict
	run.Regrades, run.Merges = from.ID, nil
	return b.Store.Build(run, func(into *recordings.Recording) error {
		return copyRun(ctx, into, from, func(cell recordings.Cell) error { return regradeCell(ctx, b, into, cell) })
	})
}

func regradeCell(ctx context.Context, b *bench.Bench, into *recordings.Recording, cell recordings.Cell) error {
	if !cell.HasWork() || cell.Status == recordings.Error {
		return into.Copy(cell, b.Store)
	}
	scenario, err := b.Workable(cell.Scenario)
	if err != nil {
		return fmt.Errorf("cannot regrade with today's suite: %w", err)
	}
	work, err := b.Store.WorkWithoutTranscript(cell)
	if err != nil {
		cell.Status, cell.Cause, cell.Detail = recordings.Error, outcome.Crash, err.Error()
		cell.Tag, cell.Reason = "", ""
		cell.Checks, cell.Struck = nil, nil
		return into.Copy(cell, b.Store)
	}
	work.End = b.Visible(work.End, work.Start)
	graded, err := b.Grade(ctx, scenario, work, into.Plan.Strict)
	if err != nil {
		return err
	}
	if len(cell.Struck) > 0 || work.HasRedactions() {
		graded = keepStruckVerdicts(graded, cell, into.Plan.Strict, cell.Versions.Suite == b.Suite.Hash)
	}
	cell.Versions.Suite = b.Suite.Hash
	// Files and reply stay as they were, since sign-offs and waivers are bound to them.
	if cell, err = b.Store.WithCommands(cell, graded.Outcome.Commands); err != nil {
		return err
	}
	_, err = into.Add(graded.Cell(into.Run, cell), nil)
	return err
}

// keepStruckVerdicts is for work in which secrets were struck out. It carries over the verdicts
// that rested on them, and lets no failure become a pass, since what failed may be among them.
func keepStruckVerdicts(graded bench.Graded, was recordings.Cell, strict, sameSuite bool) bench.Graded {
	for _, earlier := range was.Checks {
		// In another suite, the id of a check that passed may stand for another rule.
		struck := slices.Contains(was.Struck, earlier.ID) && (sameSuite || earlier.Status == verify.Fail)
		i := slices.IndexFunc(graded.Checks, func(now verify.Result) bool { return now.ID == earlier.ID })
		failedOutright := earlier.Status == verify.Fail && len(earlier.Deviations) == 0
		failureVanished := failedOutright && i >= 0 && graded.Checks[i].Status != verify.Fail
		if strict && len(earlier.Deviations) > 0 {
			earlier.Status = verify.Fail
		}
		switch {
		case i >= 0 && (struck || failureVanished):
			earlier.Advisory = graded.Checks[i].Advisory
			graded.Checks[i] = earlier
		case struck && earlier.Blocks():
			// The check may only have been renamed.
			graded.Checks = append(graded.Checks, earlier)
		default:
			continue
		}
		if !slices.Contains(graded.Struck, earlier.ID) {
			graded.Struck = append(graded.Struck, earlier.ID)
		}
	}
	graded.Warnings = append(graded.Warnings, "secrets were struck out of the stored work, so this regrade cannot see all of it")
	if len(graded.Struck) > 0 {
		graded.Shape = was.Shape
		graded.Warnings = append(graded.Warnings, "the first verdict stands for "+strings.Join(graded.Struck, ", "))
	}
	return graded
}
