package try

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/recordings"
)

// OfRuns answers a try's question from two stored runs, and runs nothing.
func OfRuns(before, after *recordings.Recording) (Result, error) {
	compared, err := compare.Of(compare.SideOf(before), compare.SideOf(after))
	result := Result{Result: compared}
	// A control or a rehearsal does the same every time, so one trial misses nothing.
	varies := slices.ContainsFunc(after.Plan.Runtimes, func(runtime recordings.RuntimeInfo) bool {
		return runtime.Source == agent.FromAgent || runtime.Source == agent.FromPerson
	})
	if err == nil && varies {
		result.noteBlindSpot(compared.Later.Card())
	}
	return result, err
}
