package parity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/verify"
)

// Side is one runtime's work on a scenario.
type Side struct {
	Runtime string
	Shape   Shape
}

// Equal reports whether two sides are the same runtime with the same facts.
func (s Side) Equal(other Side) bool {
	return s.Runtime == other.Runtime && slices.Equal(s.Shape.Must, other.Shape.Must) && slices.Equal(s.Shape.May, other.Shape.May)
}

// Comparison says how far runtimes agree.
type Comparison struct {
	Status verify.Status `json:"status"`
	// Score is the lowest Jaccard index of any two runtimes.
	Score float64 `json:"score"`
	// Differences say who has which fact that all should have.
	Differences []string `json:"differences"`
	// Deviations are differences in what agents choose freely.
	Deviations []string `json:"deviations"`
}

// Compare passes when each pair of sides overlaps by at least the given
// Jaccard index, for which 0 means 1. Under strict, a deviation fails.
func Compare(sides []Side, overlap float64, strict bool) Comparison {
	result := Comparison{
		Status: verify.Pass, Score: 1,
		Differences: unshared(sides, func(s Shape) []string { return s.Must }),
		Deviations:  unshared(sides, func(s Shape) []string { return s.May }),
	}
	for i, a := range sides {
		for _, b := range sides[:i] {
			result.Score = min(result.Score, jaccard(a.Shape.Must, b.Shape.Must))
		}
	}
	if result.Score < cmp.Or(overlap, 1) || strict && len(result.Deviations) > 0 {
		result.Status = verify.Fail
	}
	return result
}

func jaccard(a, b []string) float64 {
	inA, inB, union := len(sortedSet(a)), len(sortedSet(b)), len(sortedSet(slices.Concat(a, b)))
	if union == 0 {
		return 1
	}
	return float64(inA+inB-union) / float64(union)
}

func sortedSet(facts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(facts)))
}

// unshared describes each fact that some sides have and others lack.
func unshared(sides []Side, facts func(Shape) []string) []string {
	holders := map[string][]string{}
	for _, side := range sides {
		for _, fact := range facts(side.Shape) {
			if !slices.Contains(holders[fact], side.Runtime) {
				holders[fact] = append(holders[fact], side.Runtime)
			}
		}
	}
	lines := []string{}
	for _, fact := range slices.Sorted(maps.Keys(holders)) {
		var others []string
		for _, side := range sides {
			if !slices.Contains(holders[fact], side.Runtime) {
				others = append(others, side.Runtime)
			}
		}
		if len(others) > 0 {
			have, lack := strings.Join(holders[fact], " and "), strings.Join(others, " or ")
			lines = append(lines, fmt.Sprintf("%s: in %s, not in %s", fact, have, lack))
		}
	}
	return lines
}
