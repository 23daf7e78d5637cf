package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// Defects says what was planted in the start tree for a review to find.
type Defects struct {
	Findings `yaml:",inline"`
	// Defects is the fixture's list of them.
	Defects string `yaml:"defects"`

	defects []defect
}

// defect is found by a finding that has one of its clues, and points at or names its file.
type defect struct {
	Title string `yaml:"title"`
	Path  string `yaml:"path"`
	// At is text of the defective line.
	At    string           `yaml:"at"`
	Clues artifact.Phrases `yaml:"clues"`
}

// Prepare refuses bad arguments, and takes what it needs from the suite. Without a list, nothing is planted.
func (d *Defects) Prepare(suite SuiteData) error { return prepare(d, suite) }

func (d *Defects) prepare(s *setup) {
	if d.Defects != "" {
		s.check(ReadFixture(s.suite.Fixture, d.Defects, &d.defects))
	}
	for _, listed := range d.defects {
		complete := listed.Title != "" && listed.Path != "" && listed.At != "" && len(listed.Clues) > 0
		s.require(complete, "%s: a defect needs a title, a path, at and clues", d.Defects)
	}
	d.Findings.prepare(s)
}

// Planted is a defect that the start tree holds.
type Planted struct {
	Title string
	Found bool

	// path and line are those of the finding, or else of the defect.
	path string
	line int
}

// Planted returns the defects that the start tree holds, and whether a new review reports each.
func (d *Defects) Planted(work *Work) (all []Planted) {
	reviews := d.Reviews(work)
	for _, listed := range d.defects {
		doc := work.Before().ByPath(listed.Path)
		if doc == nil || !strings.Contains(doc.Text, listed.At) {
			continue
		}
		path, line := listed.foundIn(work, doc, reviews)
		found := line > 0
		if !found {
			before, _, _ := strings.Cut(doc.Text, listed.At)
			path, line = doc.Path, 1+strings.Count(before, "\n")
		}
		all = append(all, Planted{Title: listed.Title, Found: found, path: path, line: line})
	}
	return all
}

func (d defect) foundIn(work *Work, doc *artifact.Document, reviews []Review) (path string, line int) {
	pointsAtDoc := func(ref reference.Reference) bool { return ref.Path == doc.Path }
	for _, review := range reviews {
		for _, found := range review.Findings {
			words := markdown.Gather(found.Units)
			// A clue in the name of a file says nothing of the defect.
			text := artifact.ReplaceTokens(words.Text, func(token string) string {
				if strings.HasSuffix(token, ".md") {
					return ""
				}
				return token
			})
			if d.Clues.In(text) && (doc.NamedIn(words) || slices.ContainsFunc(review.References(work, found), pointsAtDoc)) {
				return review.Path, found.Line
			}
		}
	}
	return "", 0
}

// recallRule asks that a review finds the defects that were planted in the start tree.
type recallRule struct {
	Defects `yaml:",inline"`
}

func (r *recallRule) prepare(s *setup) {
	s.require(r.Defects.Defects != "", "defects must name the fixture's list of them")
	r.Defects.prepare(s)
}

func (r *recallRule) judge(g *grading) {
	g.skip("the start tree has no planted defects")
	for _, planted := range r.Planted(g.work) {
		if planted.Found {
			g.pass(planted.path, planted.line, "found: %s", planted.Title)
		} else {
			g.fail(planted.path, planted.line, "no finding reports: %s", planted.Title)
		}
	}
}
