// Package parity asks whether runtimes did the same thing. Each cell is
// reduced to a shape when it is graded, and shapes are compared later.
package parity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
)

// Bounds on what one shape holds, however much a runtime wrote.
const (
	maxFacts = 500
	maxFact  = 200
)

// Spec is a scenario file's rule of parity. Without a kind, each criterion's verdict must agree.
type Spec struct {
	Kind string `yaml:"kind"`
	// With holds the arguments of the kind.
	With yaml.Node `yaml:"with"`
	// Overlap is the least Jaccard index that each pair of runtimes must reach; 1 when unset.
	Overlap float64 `yaml:"overlap"`
}

// Rule reduces a scenario's cells to shapes. The zero value compares verdicts.
type Rule struct {
	Overlap float64

	reducer reducer
}

// Compile makes a rule from its entry in a scenario file.
func Compile(file yamlfile.File, spec Spec, suite verify.SuiteData) (Rule, error) {
	if !(spec.Overlap >= 0 && spec.Overlap <= 1) {
		return Rule{}, fmt.Errorf("overlap is %v; it must be above 0 and at most 1", spec.Overlap)
	}
	rule := Rule{Overlap: cmp.Or(spec.Overlap, 1)}
	if spec.Kind == "" {
		return rule, file.DecodeNode(&spec.With, &struct{}{})
	}
	rule.reducer = kinds()[spec.Kind]
	if rule.reducer == nil {
		return Rule{}, suggest.Unknown("kind of parity", spec.Kind, slices.Sorted(maps.Keys(kinds())))
	}
	if err := file.DecodeFilled(&spec.With, rule.reducer); err != nil {
		return Rule{}, err
	}
	return rule, rule.reducer.Prepare(suite)
}

// Shape is a piece of work as two sorted sets of facts, each worded for a
// person, such as `the PRD has the section "Risks"`.
type Shape struct {
	// Must holds the facts on which runtimes must agree.
	Must []string `json:"must,omitempty"`
	// May holds what agents choose freely; a difference here is a deviation.
	May []string `json:"may,omitempty"`
}

func (s *Shape) must(format string, args ...any) { s.Must = append(s.Must, fact(format, args)) }
func (s *Shape) may(format string, args ...any)  { s.May = append(s.May, fact(format, args)) }

func fact(format string, args []any) string {
	return printable.Clip(fmt.Sprintf(format, args...), maxFact)
}

// Shape reduces one graded piece of work.
func (r Rule) Shape(work *verify.Work, results verify.Results) Shape {
	var shape Shape
	if r.reducer != nil {
		r.reducer.reduce(work, &shape)
		return Shape{Must: asSet(shape.Must), May: asSet(shape.May)}
	}
	// A failure is the lack of a fact, so that a pass against a failure is one difference and not two.
	for _, result := range results {
		switch {
		case result.Advisory:
		case result.Status == verify.Pass:
			shape.must("%s (%s) passes", result.ID, result.Title)
		case result.Status == verify.Skip:
			shape.must("%s (%s) is skipped", result.ID, result.Title)
		}
	}
	return Shape{Must: asSet(shape.Must)}
}

func asSet(facts []string) []string {
	facts = sortedSet(facts)
	return slices.Clip(facts[:min(len(facts), maxFacts)])
}

// displayName names an artifact by its type, since agents choose its name.
func displayName(doc *artifact.Document) string {
	if doc.Type == nil {
		return doc.Path
	}
	return "the " + doc.Type.Title
}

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

func sortedSet(facts []string) []string { return slices.Compact(slices.Sorted(slices.Values(facts))) }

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
