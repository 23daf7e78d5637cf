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
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
)

// Spec is a scenario file's rule of parity. Without a kind, each criterion's verdict must agree.
type Spec struct {
	Kind string `yaml:"kind"`
	// With holds the arguments of the kind.
	With yaml.Node `yaml:"with"`
	// Overlap is the least Jaccard index that each pair of runtimes must reach; 1 when unset.
	// For findings with planted defects, which must all agree, it is the index below which the others deviate.
	Overlap float64 `yaml:"overlap"`
}

// Rule reduces a scenario's cells to shapes. The zero value compares verdicts.
type Rule struct {
	Overlap float64

	mayOverlap float64
	reducer    reducer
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
	if kind, ok := rule.reducer.(*findings); ok && kind.hasDefects() {
		rule.mayOverlap, rule.Overlap = rule.Overlap, 1
	}
	return rule, rule.reducer.Prepare(suite)
}

// Shape reduces one graded piece of work.
func (r Rule) Shape(work *verify.Work, results verify.Results) Shape {
	shape := &draft{results: results}
	shape.MayOverlap = r.mayOverlap
	if r.reducer != nil {
		r.reducer.reduce(work, shape)
		return shape.finish()
	}
	for _, result := range results {
		switch {
		case result.Advisory:
		case result.Status == verify.Pass:
			shape.Must = append(shape.Must, verdictFact(result))
		case result.Status == verify.Skip:
			shape.Open = added(shape.Open, verdictTopic(result.ID))
		default:
			shape.cause(result.ID, verdictTopic(result.ID))
		}
	}
	return shape.finish()
}

// displayName names an artifact by its type, since agents choose its name.
func displayName(doc *artifact.Document) string {
	if doc.Type == nil {
		return doc.Path
	}
	return "the " + doc.Type.Title
}
