package try

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
)

// The rule for further trials. docs/try.md gives its error rates, which the simulation in this package's tests measures.
const (
	// maxTrials is the most that a side needs of one scenario.
	maxTrials = 9
	// A criterion looks changed when its rate fell by more than minFall, or rose by more than minRise.
	minFall, minRise = 0.34, 0.5
)

// trialsWanted says how many graded trials each side of a scenario should have next, given its
// shifts and how many each has now. It is 0 when nothing looks changed, or a change is certain.
func trialsWanted(shifts []score.Shift, before, after int) int {
	if slices.ContainsFunc(shifts, func(s score.Shift) bool { return s.Regression }) || !slices.ContainsFunc(shifts, looksChanged) {
		return 0
	}
	fewest := min(before, after)
	if fewest >= maxTrials {
		return 0
	}
	// An odd number has no ties, and three a side are the fewest that can show a change.
	return fewest + 1 + fewest%2
}

func looksChanged(shift score.Shift) bool {
	// One unlucky trial of the baseline must not excuse an edit that fails.
	neverPassed := shift.Check == score.Overall && shift.Before.Passed+shift.After.Passed == 0
	if neverPassed && shift.Before.Of < 3 {
		return true
	}
	if shift.Advisory || shift.Trend != score.Inconclusive || shift.Before.Of == 0 {
		return false
	}
	change := shift.After.Rate() - shift.Before.Rate()
	return -change > minFall || change > minRise
}
