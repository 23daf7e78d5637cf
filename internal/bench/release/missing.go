package release

import (
	"context"
	"errors"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// ErrNothingMissing means that a program has nothing left to run for a candidate.
var ErrNothingMissing = errors.New("no cell that a program can run is missing")

// PlanMissing plans a run of what the candidate lacks. The request's scenarios and runtimes, if it has any, narrow that.
func (c Candidate) PlanMissing(ctx context.Context, b *bench.Bench, request sweep.Request) (*sweep.Sweep, error) {
	chosen, err := b.Suite.Select(request.Scenarios)
	if err == nil {
		chosen, err = b.Suite.Tagged(chosen, request.Tags)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range request.Runtimes {
		if _, err := b.Runtimes.Get(name, false); err != nil {
			return nil, err
		}
	}
	missing := slices.DeleteFunc(slices.Clone(c.Missing), func(pair recordings.Pair) bool {
		isChosen := slices.ContainsFunc(chosen, func(s *scenarios.Scenario) bool { return s.ID == pair.Scenario })
		return !isChosen || len(request.Runtimes) > 0 && !slices.Contains(request.Runtimes, pair.Runtime)
	})
	if len(missing) == 0 {
		return nil, ErrNothingMissing
	}
	request.Scenarios, request.Runtimes = nil, nil
	request.Skill, request.SkillRef = c.Run.Skill.Dir, c.Run.Skill.Ref
	for _, pair := range missing {
		request.Scenarios = append(request.Scenarios, pair.Scenario)
		request.Runtimes = append(request.Runtimes, pair.Runtime)
	}
	planned, err := sweep.Plan(ctx, b, request)
	if err == nil {
		planned.Only(missing)
	}
	return planned, err
}
