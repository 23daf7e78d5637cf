// Package scenarios loads a suite: a graph of scenarios, as data.
package scenarios

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Suite is a set of scenarios with all that they share.
type Suite struct {
	Name, Title string
	// Dir and FixtureDir are the folders that it was read from; they are empty for a built-in suite.
	Dir, FixtureDir string
	// Hash covers the suite's fixture, its files other than the storyboards, and the suite that it extends.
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
	// Storyboards cover every one of Scenarios, or of a table at least one case.
	Storyboards []Storyboard

	source *source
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
	// Conversation is the user's further messages.
	Conversation []string
	// Cwd is the folder of the workspace in which a runtime starts, or "". Env are its further variables, as NAME=value.
	Cwd string
	Env []string
	// Table is the zero value unless the scenario is one of its cases.
	Table Table
	Tags  []string
	// NeedsSkill makes a pass without the skill fail a run.
	NeedsSkill bool
	// Modes are the ones that the skill is expected to use, and Sections the headings of its SKILL.md that the scenario aims at.
	Modes, Sections []string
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
	inputs := fmt.Appendf(nil, "%q %s %v", s.Prompt(), s.Start.Tree.Hash(), s.Turns)
	if len(s.Conversation)+len(s.Cwd)+len(s.Env) > 0 {
		inputs = fmt.Appendf(inputs, " %q %q %q", s.Conversation, s.Cwd, s.Env)
	}
	if s.IsOnlyTrigger() {
		inputs = append(inputs, " may end early"...)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(inputs))
}

// IsOnlyTrigger reports whether the scenario asks nothing but whether the skill is loaded.
func (s *Scenario) IsOnlyTrigger() bool {
	return len(s.Checks) == 1 && len(s.Conversation) == 0 && verify.TriggerOf(s.Checks).Check != ""
}

// IsDecidedBy reports whether nothing can change the scenario's verdict, once this call has succeeded.
func (s *Scenario) IsDecidedBy(call outcome.Event) bool {
	return s.IsOnlyTrigger() && s.Checks[0].IsDecidedBy(call)
}

// Label is the id with the title, such as "3 Evolve".
func (s *Scenario) Label() string { return strings.TrimSpace(s.ID + " " + s.Title) }

// Gap is a failure that is known, and is no fault of the skill.
type Gap = agent.Gap

// All returns the preflight, if there is one, and then the other scenarios.
func (s *Suite) All() []*Scenario {
	if s.Preflight == nil {
		return s.Scenarios
	}
	return append([]*Scenario{s.Preflight}, s.Scenarios...)
}

// Argument is what --suite needs to load this suite. It is empty for the default one.
func (s *Suite) Argument() string {
	if s.Dir == "" && s.Name != defaultSuite {
		return s.Name
	}
	return s.Dir
}

// Folders lists those of this machine from which the suite was read, and so which hold its answers.
func (s *Suite) Folders() (folders []string) {
	for _, from := range s.source.lineage() {
		folders = append(folders, from.absolute, from.fixtureAbsolute)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// Variables lists all that its scenarios set, as NAME=value.
func (s *Suite) Variables() (variables []string) {
	for _, scenario := range s.Scenarios {
		variables = append(variables, scenario.Env...)
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

// Grade runs a scenario's checks on a piece of work, and reduces it for parity.
func (s *Suite) Grade(scenario *Scenario, in verify.Input, strict bool) (verify.Results, parity.Shape) {
	work := verify.Examine(in, s.Terms)
	results := verify.Grade(scenario.Checks, work, strict)
	return results, scenario.Parity.Shape(work, results)
}

// DoubtOtherInputs returns the results with each pass unsure, if their work answered other inputs than the scenario gives today.
// The inputs of old work are not known, and are "".
func (s *Suite) DoubtOtherInputs(scenarioID, inputs string, results verify.Results) verify.Results {
	if scenario, err := s.Find(scenarioID); err != nil || inputs == "" || inputs == scenario.Inputs() {
		return results
	}
	doubted := slices.Clone(results)
	for i, result := range doubted {
		if result.Status == verify.Pass {
			doubted[i].Unsure, doubted[i].Doubt = true, "the scenario's prompt, messages or start have changed since this work was done"
		}
	}
	return doubted
}

// Children returns the scenarios that come directly after the one with the
// given id. The empty id gives the roots of the graph.
func (s *Suite) Children(id string) []*Scenario {
	return slices.DeleteFunc(slices.Clone(s.All()), func(child *Scenario) bool { return child.After != id })
}
