// Package gherkin reads and writes user stories: markdown files whose gherkin
// fences hold the scenarios.
package gherkin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	Steps  []Step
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

// Rejection is a broken rule, at a line of the markdown.
type Rejection struct {
	Path string
	Line int
	Rule Rule
	Text string
}

func (r *Rejection) Error() string {
	return fmt.Sprintf("%s:%d: rule %d: %s", r.Path, r.Line, r.Rule, r.Text)
}

// Rejections returns the rejections in an error of this package.
func Rejections(err error) []*Rejection {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*Rejection
		for _, inner := range joined.Unwrap() {
			all = slices.Concat(all, Rejections(inner))
		}
		return all
	}
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return []*Rejection{rejection}
	}
	return nil
}

func reject(path string, line int, rule Rule, format string, args ...any) error {
	return &Rejection{Path: path, Line: max(line, 1), Rule: rule, Text: fmt.Sprintf(format, args...)}
}
