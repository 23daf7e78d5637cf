// Package gherkin reads and writes user stories: markdown files whose gherkin
// fences hold the scenarios.
package gherkin

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/hint"
)

// Story is one file.
type Story struct {
	// Path is relative to the project's root, with forward slashes.
	Path      string
	Feature   string
	Scenarios []Scenario
}

// Scenario is a scenario, or one row of an outline, with its background.
type Scenario struct {
	// Story is the path of its file.
	Story string
	// Name is unique in the story, and stays the same when lines move.
	Name string
	// Number is its place in the story, from 1.
	Number, Line int
	// Golden marks the first scenario of a story: the path that most users take.
	Golden bool
	// Tags are its own and those of its feature, rule and examples, each with its @.
	Tags  []string
	Steps []Step
}

// Kind is what a step is for. And, But and * take the kind of the step above.
type Kind string

// The kinds of step.
const (
	Given Kind = "Given"
	When  Kind = "When"
	Then  Kind = "Then"
)

// Step is one line of a scenario, with what is attached below it.
type Step struct {
	// Keyword is as written, in the story's language.
	Keyword string
	Kind    Kind
	Text    string
	Line    int
	// Doc is nil when the step has no doc string.
	Doc   *string
	Table [][]string
}

// Attachment is the step's doc string and table, as Gherkin writes them.
func (s Step) Attachment() string {
	var lines []string
	if s.Doc != nil {
		lines = append(lines, `"""`, *s.Doc, `"""`)
	}
	for _, row := range s.Table {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

// Rule is the number of a reason to refuse a story.
type Rule int

// The ten rules.
const (
	Unreadable Rule = iota + 1
	Misplaced
	NoFence
	OneFeature
	NoScenario
	WhenAndThen
	LeadingAnd
	Examples
	OneLine
	Background
)

// Finding is a reason why a story, or a scenario of it, cannot run.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Rule is 0 for a finding that breaks no rule, such as an undefined step.
	Rule Rule   `json:"rule,omitempty"`
	Text string `json:"text"`
}

func (f Finding) String() string {
	if f.Rule == 0 {
		return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Text)
	}
	return fmt.Sprintf("%s:%d: rule %d: %s", f.Path, f.Line, f.Rule, f.Text)
}

// Findings is the error for a story that breaks rules.
type Findings []Finding

func (all Findings) Error() string {
	if len(all) == 1 {
		return all[0].String()
	}
	return fmt.Sprintf("%s (and %d more)", all[0], len(all)-1)
}

// Hint implements hint.Hinted, for the findings that Error leaves out.
func (all Findings) Hint() hint.Hint {
	if len(all) == 1 {
		return hint.Hint{}
	}
	return hint.New("to see them all", "qa lint")
}

func reject(path string, line int, rule Rule, format string, args ...any) Findings {
	return Findings{{Path: path, Line: max(line, 1), Rule: rule, Text: fmt.Sprintf(format, args...)}}
}
