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
	a, b := s.Shape, other.Shape
	return s.Runtime == other.Runtime && slices.Equal(a.Must, b.Must) && slices.Equal(a.May, b.May) && slices.Equal(a.Open, b.Open)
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
		Status: verify.Pass, Score: lowestOverlap(sides, mustFacts), Differences: unshared(sides, mustFacts), Deviations: deviations(sides),
	}
	if result.Score < cmp.Or(overlap, 1) || strict && len(result.Deviations) > 0 {
		result.Status = verify.Fail
	}
	return result
}

// Score is the lowest Jaccard index of any two sides, as in a Comparison.
func Score(sides []Side) float64 { return lowestOverlap(sides, mustFacts) }

func mustFacts(s Shape) []string { return s.Must }
func mayFacts(s Shape) []string  { return s.May }

func deviations(sides []Side) []string {
	if len(sides) == 0 || sides[0].Shape.MayOverlap == 0 {
		return unshared(sides, mayFacts)
	}
	overlap, enough := lowestOverlap(sides, mayFacts), sides[0].Shape.MayOverlap
	if overlap >= enough {
		return []string{}
	}
	summary := fmt.Sprintf("their own choices overlap by %.2f, which is less than %v", overlap, enough)
	return append([]string{summary}, unshared(sides, mayFacts)...)
}

func lowestOverlap(sides []Side, facts func(Shape) []string) float64 {
	lowest := 1.0
	for i, a := range sides {
		for _, b := range sides[:i] {
			isOpen := func(fact string) bool { return a.Shape.isOpen(fact) || b.Shape.isOpen(fact) }
			inA := slices.DeleteFunc(added(facts(a.Shape)), isOpen)
			inB := slices.DeleteFunc(added(facts(b.Shape)), isOpen)
			if union := len(added(inA, inB...)); union > 0 {
				lowest = min(lowest, float64(len(inA)+len(inB)-union)/float64(union))
			}
		}
	}
	return lowest
}

// unshared describes each fact that some sides have and others lack.
func unshared(sides []Side, facts func(Shape) []string) []string {
	holders := map[string][]string{}
	for _, side := range sides {
		for _, fact := range facts(side.Shape) {
			if !side.Shape.isOpen(fact) && !slices.Contains(holders[fact], side.Runtime) {
				holders[fact] = append(holders[fact], side.Runtime)
			}
		}
	}
	lines := []string{}
	for _, fact := range slices.Sorted(maps.Keys(holders)) {
		var others []string
		for _, side := range sides {
			if !side.Shape.isOpen(fact) && !slices.Contains(holders[fact], side.Runtime) {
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
