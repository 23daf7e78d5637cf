package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/verify"
)

// Bounds on what one shape holds, however much a runtime wrote.
const (
	maxFacts = 500
	maxFact  = 200
)

// Shape is a piece of work as two sorted sets of facts, each worded for a
// person, such as `the PRD has the section "Risks"`. A topic is the start of
// some facts, such as `the PRD has the section `.
type Shape struct {
	// Must holds the facts on which runtimes must agree.
	Must []string `json:"must,omitempty"`
	// May holds what agents choose freely; a difference here is a deviation.
	May []string `json:"may,omitempty"`
	// MayOverlap, unless 0, is the Jaccard index from which a difference in May is no deviation.
	MayOverlap float64 `json:"may_overlap,omitempty"`
	// Open holds the topics on which this work agrees with any other.
	Open []string `json:"open,omitempty"`
	// Causes gives, for the id of a failed check, the topics on which that failure makes the work differ.
	Causes map[string][]string `json:"causes,omitempty"`
}

// Settled returns the shape as it stands with these results, which a person or a judge may have overruled.
func (s Shape) Settled(results verify.Results) Shape {
	for _, result := range results {
		topic, passes := verdictTopic(result.ID), verdictFact(result)
		graded := result.AsGraded().Status
		// Where verdicts are compared, a skip is open, and a failure is its own cause.
		isCompared := slices.Contains(s.Causes[result.ID], topic)
		if graded == verify.Skip && result.Status != verify.Skip {
			isCompared = slices.Contains(s.Open, topic)
			s.Open = removed(s.Open, topic)
		}
		switch {
		case result.Status == verify.Skip:
			s.Open = added(s.Open, topic)
		case result.Status == graded:
		case result.Status == verify.Fail:
			s.Must = removed(s.Must, passes)
		case isCompared:
			s.Must = added(s.Must, passes)
		default:
			// The facts were read in the same way as the check that was found wrong.
			s = s.Excusing(result.ID)
		}
	}
	return s
}

// Excusing returns the shape without a position on what the failures of some checks cause.
func (s Shape) Excusing(ids ...string) Shape {
	for _, id := range ids {
		s.Open = added(added(s.Open, verdictTopic(id)), s.Causes[id]...)
	}
	return s
}

// WithoutGuesses returns the shape without a position on what rests on unsure results.
func (s Shape) WithoutGuesses(results verify.Results) Shape {
	for _, result := range results {
		if result.Unsure {
			s = s.Excusing(result.ID)
		}
	}
	return s
}

func (s Shape) isOpen(fact string) bool {
	return slices.ContainsFunc(s.Open, func(topic string) bool { return strings.HasPrefix(fact, topic) })
}

func verdictTopic(id string) string { return id + " (" }

// verdictFact is that a check passes. A failure is the lack of it, so that a pass against a failure is one difference and not two.
func verdictFact(result verify.Result) string {
	return printable.Clip(verdictTopic(result.ID)+result.Title+") passes", maxFact)
}

// draft is a shape while a reducer fills it.
type draft struct {
	Shape
	results verify.Results
}

func (d *draft) must(format string, args ...any) { d.Must = append(d.Must, fact(format, args)) }
func (d *draft) may(format string, args ...any)  { d.May = append(d.May, fact(format, args)) }

// blame makes the failed checks of some kinds a cause of differences on a topic.
func (d *draft) blame(topic string, kinds ...string) {
	for _, result := range d.results {
		if result.Status == verify.Fail && slices.Contains(kinds, result.Kind) {
			d.cause(result.ID, topic)
		}
	}
}

func (d *draft) cause(id, topic string) {
	if d.Causes == nil {
		d.Causes = map[string][]string{}
	}
	d.Causes[id] = added(d.Causes[id], topic)
}

func (d *draft) finish() Shape {
	d.Must, d.May = bounded(d.Must), bounded(d.May)
	return d.Shape
}

func fact(format string, args []any) string {
	return printable.Clip(fmt.Sprintf(format, args...), maxFact)
}

func bounded(facts []string) []string {
	facts = added(facts)
	return slices.Clip(facts[:min(len(facts), maxFacts)])
}

// added returns a new sorted set.
func added(set []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, more))))
}

func removed(set []string, member string) []string {
	return slices.DeleteFunc(slices.Clone(set), func(other string) bool { return other == member })
}
