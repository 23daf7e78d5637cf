package sweep

import (
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Only narrows a sweep that has not begun to some of its scenarios on some of its runtimes.
func (s *Sweep) Only(pairs []recordings.Pair) {
	s.Header.Plan.Only = pairs
	s.Pending = slices.DeleteFunc(s.Pending, func(key recordings.Key) bool { return !s.Header.Has(key) })
}

// RunMore runs some cells, which may lie beyond the plan. They are added to the recording
// that an earlier call returned or, if that is nil, begin a run whose plan is narrowed to them.
func (s *Sweep) RunMore(ctx context.Context, into *recordings.Recording, keys []recordings.Key, options RunOptions) (*recordings.Recording, error) {
	if into == nil {
		s.Header.Plan.Scenarios = slices.DeleteFunc(slices.Clone(s.Header.Plan.Scenarios), func(id string) bool {
			return !slices.ContainsFunc(keys, func(key recordings.Key) bool { return key.Scenario == id })
		})
	}
	s.resumed = into
	s.Pending = slices.Clone(keys)
	return s.Run(ctx, options)
}

// SharingBudget returns options under which all runs draw on one budget.
func (o RunOptions) SharingBudget(budget Budget) RunOptions {
	o.budget = newBudgetTracker(budget)
	return o
}

// SkillFiles is the text of the skill under test, as it may be stored or shown. It is empty if there is none.
func (s *Sweep) SkillFiles() tree.Tree {
	if s.skill == nil {
		return tree.Tree{}
	}
	return outcome.Outcome{End: s.skill.Tree}.Redacted(s.bench.Secrets).End
}
