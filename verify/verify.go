// Package verify decides whether a piece of work meets a scenario's criteria.
// A check is a pure function of the start tree and the outcome, so any
// recording can be graded again.
package verify

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Spec is a check as a scenario file gives it.
type Spec struct {
	ID    string `yaml:"id"`
	Title string `yaml:"title"`
	// Advisory checks are shown, and never block.
	Advisory bool   `yaml:"advisory"`
	Kind     string `yaml:"kind"`
	// With holds the arguments of the kind.
	With yaml.Node `yaml:"with"`
}

// SuiteData is what all the checks of a suite share.
type SuiteData struct {
	Catalog    artifact.Catalog
	Vocabulary Vocabulary
	// Fixture holds the files that arguments may name.
	Fixture tree.Tree
	// Skill is the name of the skill under test.
	Skill string
	// Ignore matches the paths of a workspace that no check sees.
	Ignore tree.Globs
}

// rule is one kind of check. Its exported fields are its arguments.
type rule interface {
	// Prepare refuses bad arguments, and takes what it needs from the suite.
	Prepare(suite SuiteData) error
	judge(work *Work, t *tally)
}

// Kinds gives the struct that holds the arguments of each kind of check, for schemas and references.
func Kinds() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for name, kind := range kinds() {
		types[name] = reflect.TypeOf(kind).Elem()
	}
	return types
}

// Check is a criterion that is ready to judge.
type Check struct {
	ID, Title string
	Kind      string
	Advisory  bool
	rule      rule
}

// Compile makes a check from its entry in a scenario file.
func Compile(file yamlfile.File, spec Spec, suite SuiteData) (Check, error) {
	if spec.ID == "" || spec.Title == "" || spec.Kind == "" {
		return Check{}, errors.New("a check needs an id, a title and a kind")
	}
	known := kinds()
	kind, ok := known[spec.Kind]
	if !ok {
		return Check{}, suggest.Unknown("kind of check", spec.Kind, slices.Sorted(maps.Keys(known)))
	}
	if err := file.DecodeFilled(&spec.With, kind); err != nil {
		return Check{}, err
	}
	return Check{ID: spec.ID, Title: spec.Title, Kind: spec.Kind, Advisory: spec.Advisory, rule: kind}, kind.Prepare(suite)
}

// Input is everything that a check may look at.
type Input = outcome.Input

// Grade runs checks on a piece of work. Under strict, a deviation fails.
func Grade(checks []Check, work *Work, strict bool) Results {
	results := make(Results, len(checks))
	for i, check := range checks {
		var t tally
		check.rule.judge(work, &t)
		results[i] = t.result(check, strict)
	}
	return results
}
