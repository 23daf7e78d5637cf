// Package parity asks whether runtimes did the same thing. Each cell is
// reduced to a shape when it is graded, and shapes are compared later.
package parity

import (
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
)

// Spec is a scenario file's rule of parity. Without a kind, each criterion's verdict must agree.
type Spec struct {
	Kind string `yaml:"kind"`
	// With holds the arguments of the kind.
	With yaml.Node `yaml:"with"`
	// Overlap is the least Jaccard index that each pair of runtimes must reach; 1 when unset.
	Overlap float64 `yaml:"overlap"`
}

// Rule reduces a scenario's cells to shapes.
type Rule struct {
	Overlap float64
}

// Compile makes a rule from its entry in a scenario file.
func Compile(_ yamlfile.File, spec Spec, _ verify.Terms) (Rule, error) {
	return Rule{Overlap: spec.Overlap}, nil
}

// Shape is a piece of work as two sets of facts, each worded for a person,
// such as `the PRD has the heading "Risks"`.
type Shape struct {
	// Must holds the facts on which runtimes must agree.
	Must []string `json:"must,omitempty"`
	// May holds what agents choose freely; a difference here is a deviation.
	May []string `json:"may,omitempty"`
}

// Shape reduces one graded piece of work.
func (r Rule) Shape(_ *verify.Work, results verify.Results) Shape {
	var shape Shape
	for _, result := range results {
		if !result.Advisory {
			shape.Must = append(shape.Must, result.ID+" "+string(result.Status))
		}
	}
	return shape
}
