// Package derive makes a run out of recorded ones, by grading again or by merging shards. It starts no runtime.
package derive

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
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

// copyRun copies a run's preflights, skill and decisions, and passes each cell that has a file to addCell.
func copyRun(ctx context.Context, into, from *recordings.Recording, addCell func(recordings.Cell) error) error {
	for cell := range from.Cells() {
		err := ctx.Err()
		if err == nil && cell.Ran() {
			err = addCell(cell.AsGraded())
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
	if files, err := from.SkillFiles(); err == nil { // without the text, only a diff is lost
		if err := into.KeepSkill(files); err != nil {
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
