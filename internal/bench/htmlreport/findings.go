package htmlreport

import (
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// The overview shows this many findings of a group, and checks or lines of a finding, before a fold.
// It shows this much evidence of each check.
const (
	openFindings  = 6
	openDetails   = 2
	briefEvidence = 1
)

// group is the findings under one heading.
type group struct {
	Title  string
	Status recordings.Status
	// Remedies are the commands that deal with them.
	Remedies []string
	Findings []finding
}

// Count is the number of findings before any were merged.
func (g group) Count() int {
	count := len(g.Findings)
	for _, f := range g.Findings {
		count += f.Merged
	}
	return count
}

// First are the findings before the fold.
func (g group) First() []finding { return beforeFold(g.Findings, openFindings) }

// Rest are the findings behind the fold.
func (g group) Rest() []finding { return g.Findings[len(g.First()):] }

// finding is one thing to know about a cell, a square or a scenario.
type finding struct {
	Title, Text string
	Link        link
	Checks      []check
	Lines       []string
	// Merged counts the further findings that it stands for.
	Merged int
	// Cases are the findings about the cases of a table, which it stands for.
	Cases []finding
	// scenario and column say what it is about, where that is only one.
	scenario, column string
}

// findingOn starts a finding about a scenario in a column or, without one, about its parity.
func (r *Report) findingOn(scenario, column, text string) finding {
	f := finding{Title: r.scenarioLabel(scenario), Text: text, scenario: scenario, column: column}
	if column != "" {
		f.Title += " on " + column
	}
	return f
}

// findingOf is a finding about one trial.
func (r *Report) findingOf(t *trial, text string, lines ...string) finding {
	f := r.findingOn(t.Cell.Scenario, score.ColumnOf(t.Cell).Label(), text)
	f.Title, f.Link, f.Lines = r.fullTitle(t), t.link(), lines
	return f
}

// FirstCases are the cases before the fold.
func (f finding) FirstCases() []finding { return beforeFold(f.Cases, openDetails) }

// RestCases are the cases behind the fold.
func (f finding) RestCases() []finding { return f.Cases[len(f.FirstCases()):] }

// FirstChecks are the checks before the fold.
func (f finding) FirstChecks() []check { return beforeFold(f.Checks, openDetails) }

// RestChecks are the checks behind the fold.
func (f finding) RestChecks() []check { return f.Checks[len(f.FirstChecks()):] }

// FirstLines are the lines before the fold.
func (f finding) FirstLines() []string { return beforeFold(f.Lines, openDetails) }

// RestLines are the lines behind the fold.
func (f finding) RestLines() []string { return f.Lines[len(f.FirstLines()):] }

// beforeFold returns the items that stay in view. A single extra one stays too, since its fold would take as much room.
func beforeFold[T any](items []T, count int) []T {
	if len(items) <= count+1 {
		return items
	}
	return items[:count]
}

// check is a check's result, with evidence that links to its place.
type check struct {
	verify.Result
	// Cited is the evidence that is shown, and More counts the rest.
	Cited []citation
	More  int
	// Trials are those in which the check had this result. It is set only when the finding is about several.
	Trials []mark
	// TurnLink leads to the work of the turn that it judges, if that is an earlier one and was recorded.
	TurnLink link
}

// Outcome chooses the check's mark.
func (c check) Outcome() recordings.Status { return recordings.StatusOf(c.Status) }

// citation is a piece of evidence.
type citation struct {
	verify.Evidence
	Link link
	// Anchor is set when the evidence has no place in a document, so that links to it end here.
	Anchor string
}

// ShortPlace is the place without its folders.
func (c citation) ShortPlace() string {
	c.Path = path.Base(c.Path)
	return c.Place()
}

// isNotable reports whether a check's evidence is marked in the documents.
func isNotable(result verify.Result) bool {
	return result.Status == verify.Fail || result.Standing() != ""
}

// findingAbout sums up trials of one square. Each chosen check comes once, with the evidence of the first trial that has it.
func (r *Report) findingAbout(some []*trial, text string, choose func(verify.Result) bool) finding {
	f := r.findingOf(some[0], text)
	if len(some) > 1 {
		f.Title = r.title(some[0])
	}
	for _, t := range some {
		for i, result := range t.Cell.Checks {
			if !choose(result) {
				continue
			}
			at := slices.IndexFunc(f.Checks, func(c check) bool {
				return c.ID == result.ID && c.Status == result.Status && c.Standing() == result.Standing()
			})
			if at < 0 {
				at = len(f.Checks)
				brief := t.check(i, briefEvidence)
				brief.Deviations = nil
				f.Checks = append(f.Checks, brief)
			}
			if len(some) > 1 {
				f.Checks[at].Trials = append(f.Checks[at].Trials, t.checkMark(i))
			}
		}
	}
	return f
}

// check shows a check with at most so many pieces of its evidence.
func (t *trial) check(index, most int) check {
	c := check{Result: t.Cell.Checks[index]}
	shown := min(most, len(c.Evidence))
	c.More = len(c.Evidence) - shown
	for i, evidence := range c.Evidence[:shown] {
		cited := citation{Evidence: evidence}
		if isNotable(c.Result) {
			cited.Link = t.evidenceLink(index, i)
		}
		c.Cited = append(c.Cited, cited)
	}
	return c
}

// checkMark stands for one check in one trial, and leads to its evidence.
func (t *trial) checkMark(index int) mark {
	m := t.mark()
	result := t.Cell.Checks[index]
	m.Status, m.Standing = recordings.StatusOf(result.Status), result.Standing()
	if isNotable(result) && len(result.Evidence) > 0 {
		m.Link = t.evidenceLink(index, 0)
	}
	return m
}

// decisionsGroup lists the sign-offs and waivers.
func (r *Report) decisionsGroup() group {
	g := group{Title: "Sign-offs and waivers"}
	for _, t := range r.trials.all {
		if len(t.decisions) > 0 {
			g.Findings = append(g.Findings, r.findingOf(t, "", t.decisions...))
		}
	}
	return g
}

// handedInGroup lists what people handed in, and so leads to the videos.
func (r *Report) handedInGroup() group {
	g := group{Title: "Handed in"}
	for _, t := range r.trials.all {
		if t.Cell.Submission != nil {
			text := "by " + t.Cell.Submission.By
			if t.Cell.Video() != nil {
				text += ", with a video"
			}
			g.Findings = append(g.Findings, r.findingOf(t, text))
		}
	}
	return g
}
