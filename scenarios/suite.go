// Package scenarios loads a suite: a graph of scenarios, as data.
package scenarios

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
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

// Inputs identifies all that a runtime is given. Work on other inputs says nothing about this scenario.
func (s *Scenario) Inputs() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %s %v", s.Prompt(), s.Start.Tree.Hash(), s.Turns)))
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

// link checks the edges between scenarios, and puts each after its parents.
func (s *Suite) link(nodes []node) error {
	slices.SortStableFunc(nodes, func(a, b node) int { return compareIDs(a.ID, b.ID) })
	for _, n := range nodes {
		if err := s.add(n); err != nil {
			return err
		}
	}
	for _, n := range nodes {
		if err := s.resolveEdge(n, "after", &n.After); err != nil {
			return err
		}
		if err := s.resolveEdge(n, "chain", &n.Chain); err != nil {
			return err
		}
	}
	s.Scenarios = nil
	placed := map[string]bool{"": true}
	for len(nodes) > 0 {
		i := slices.IndexFunc(nodes, func(n node) bool { return placed[n.After] && placed[n.Chain] })
		if i < 0 {
			return cycle(nodes, placed)
		}
		placed[nodes[i].ID] = true
		if !nodes[i].spec.Preflight {
			s.Scenarios = append(s.Scenarios, nodes[i].Scenario)
		}
		nodes = slices.Delete(nodes, i, i+1)
	}
	return nil
}

// compareIDs orders by the leading number first, so that 10 follows 7c.
func compareIDs(a, b string) int {
	digits := func(id string) int {
		if n := len(id) - len(strings.TrimLeft(id, "0123456789")); n > 0 {
			return n
		}
		return len(a) + len(b)
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a, b))
}

func (s *Suite) add(n node) error {
	for _, name := range []struct{ key, value string }{{"id", n.ID}, {"name", n.Name}} {
		if other, err := s.Find(name.value); err == nil {
			return n.file.At(fmt.Errorf("%q already names the scenario %s", name.value, other.Label()), name.key)
		}
	}
	switch {
	case !n.spec.Preflight:
		s.Scenarios = append(s.Scenarios, n.Scenario)
	case s.Preflight != nil || n.After != "":
		return n.file.At(errors.New("a suite has one preflight, and it comes after nothing"), "preflight")
	default:
		s.Preflight = n.Scenario
	}
	return nil
}

// resolveEdge lets a parent be given by name, and leaves its id in its place.
func (s *Suite) resolveEdge(n node, key string, target *string) error {
	if *target == "" {
		return nil
	}
	parent, err := s.Find(*target)
	if err != nil {
		return n.file.At(err, key)
	}
	if key == "chain" && parent == s.Preflight {
		return n.file.At(errors.New("the preflight leaves no output to start from"), key)
	}
	*target = parent.ID
	return nil
}

// cycle names a loop among the nodes that could not be placed.
func cycle(nodes []node, placed map[string]bool) error {
	var path []string
	for n := nodes[0]; ; {
		key, parent := "after", n.After
		if placed[parent] {
			key, parent = "chain", n.Chain
		}
		if i := slices.Index(path, n.ID); i >= 0 {
			return n.file.At(fmt.Errorf("the scenarios form a cycle: %s", strings.Join(append(path[i:], n.ID), " after ")), key)
		}
		path = append(path, n.ID)
		n = nodes[slices.IndexFunc(nodes, func(other node) bool { return other.ID == parent })]
	}
}

// Children returns the scenarios that come directly after the one with the
// given id. The empty id gives the roots of the graph.
func (s *Suite) Children(id string) []*Scenario {
	return slices.DeleteFunc(slices.Clone(s.All()), func(child *Scenario) bool { return child.After != id })
}
