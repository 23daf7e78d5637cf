// Package scenarios loads a suite: a graph of scenarios, as data.
package scenarios

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Suite is a set of scenarios with all that they share.
type Suite struct {
	Name, Title string
	// Dir and FixtureDir are the folders that it was read from; they are empty for the built-in suite.
	Dir, FixtureDir string
	// Hash covers the suite's fixture, and its files other than the storyboards.
	Hash  string
	Skill skill.Spec
	// Ignore matches what is in a workspace but no part of the work: the
	// installed skill, and the state of runtimes and editors.
	Ignore tree.Globs
	// Continue is the prompt of each further turn.
	Continue string
	Gaps     []Gap
	Terms    verify.SuiteData
	// Preflight is the scenario that looks at an installation, or nil.
	Preflight *Scenario
	// Scenarios are all the others, each after its parent.
	Scenarios []*Scenario
	// Storyboards cover every one of Scenarios.
	Storyboards []Storyboard

	files tree.Tree
}

// Scenario is a node of the graph.
type Scenario struct {
	ID, Name, Title, Summary string
	// After is the id of its parent in the graph, or "".
	After string
	// Chain is the id of the scenario whose output it starts from in a chained run, or "".
	Chain string
	Start Start
	// Request is what a user would ask. Contract settles paths and formats, and may be empty.
	Request, Contract string
	// Modes are the ones that the skill is expected to use.
	Modes []string
	// Priority orders scenarios by value when a budget may cut a run short; 1 is first.
	Priority int
	// Tokens is a guess at one cell's use, for an estimate before any was measured.
	Tokens int64
	// Turns gives the built-in runtimes that may take more than one turn, with how many.
	Turns   map[string]int
	Answers agent.Answers
	Checks  []verify.Check
	Parity  parity.Rule

	controls []controlCase
}

// Start is the tree that a scenario begins with.
type Start struct {
	// About says what it holds, in a few words.
	About string
	Tree  tree.Tree
}

// Prompt is all that a runtime is told.
func (s *Scenario) Prompt() string {
	return strings.TrimSpace(s.Request+"\n\n"+s.Contract) + "\n"
}

// Label is the id with the title, such as "3 Evolve".
func (s *Scenario) Label() string { return s.ID + " " + s.Title }

// Gap is a failure that is known, and is no fault of the skill.
type Gap = agent.Gap

// All returns the preflight, if there is one, and then the other scenarios.
func (s *Suite) All() []*Scenario {
	if s.Preflight == nil {
		return s.Scenarios
	}
	return append([]*Scenario{s.Preflight}, s.Scenarios...)
}

// Find returns the scenario with the given id or name.
func (s *Suite) Find(name string) (*Scenario, error) {
	var known []string
	for _, scenario := range s.All() {
		if strings.EqualFold(name, scenario.ID) || strings.EqualFold(name, scenario.Name) {
			return scenario, nil
		}
		known = append(known, scenario.ID, scenario.Name)
	}
	return nil, suggest.Unknown("scenario", name, slices.Compact(known))
}

// Select returns the named scenarios, once each and in the suite's order. No
// names select all. The preflight may be named, and is never among the result.
func (s *Suite) Select(names []string) ([]*Scenario, error) {
	if len(names) == 0 {
		return s.Scenarios, nil
	}
	named := map[*Scenario]bool{}
	for _, name := range names {
		scenario, err := s.Find(name)
		if err != nil {
			return nil, err
		}
		named[scenario] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Scenarios), func(scenario *Scenario) bool { return !named[scenario] }), nil
}

// Grade runs a scenario's checks on a piece of work, and reduces it for parity.
func (s *Suite) Grade(scenario *Scenario, in verify.Input, strict bool) (verify.Results, parity.Shape) {
	work := verify.Examine(in, s.Terms)
	results := verify.Grade(scenario.Checks, work, strict)
	return results, scenario.Parity.Shape(work, results)
}
