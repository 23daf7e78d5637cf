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
		if twin >= 0 {
			return nil, fmt.Errorf("%s and %s both hold %s", dirs[twin], dir, shardName(shards[i].Shard))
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

func shardName(shard recordings.Shard) string {
	if shard.Of == 0 {
		return "the whole run, which was not split with --shard"
	}
	return "shard " + shard.String()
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
