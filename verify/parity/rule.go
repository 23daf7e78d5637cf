// Package parity asks whether runtimes did the same thing. Each cell is
// reduced to a shape when it is graded, and shapes are compared later.
package parity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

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

// reducer is one kind of parity. Its exported fields are its arguments.
type reducer interface {
	Prepare(suite verify.SuiteData) error
	reduce(work *verify.Work, shape *Shape)
}

func kinds() map[string]reducer {
	return map[string]reducer{
		"structure":  &structure{},
		"migration":  &migration{},
		"coverage":   &coverage{},
		"work-items": &workItems{},
		"findings":   &findings{},
	}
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
	known := kinds()
	rule.reducer = known[spec.Kind]
	if rule.reducer == nil {
		return Rule{}, suggest.Unknown("kind of parity", spec.Kind, slices.Sorted(maps.Keys(known)))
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

// note adds a fact to Must if it is required, and else to May.
func (s *Shape) note(required bool, format string, args ...any) {
	fact := printable.Clip(fmt.Sprintf(format, args...), maxFact)
	if required {
		s.Must = append(s.Must, fact)
	} else {
		s.May = append(s.May, fact)
	}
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
			shape.note(true, "%s (%s) passes", result.ID, result.Title)
		case result.Status == verify.Skip:
			shape.note(true, "%s (%s) is skipped", result.ID, result.Title)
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
