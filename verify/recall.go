package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/finding"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// recallRule asks that a review finds the defects that were planted in the start tree.
type recallRule struct {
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

func (r *recallRule) Prepare(suite SuiteData) error {
	if err := ReadFixture(suite.Fixture, r.Defects, &r.defects); err != nil {
		return err
	}
	incomplete := func(d defect) bool { return d.Title == "" || d.Path == "" || d.At == "" || len(d.Clues) == 0 }
	if slices.ContainsFunc(r.defects, incomplete) {
		return fmt.Errorf("%s: a defect needs a title, a path, at and clues", r.Defects)
	}
	return r.Findings.Prepare(suite)
}

func (r *recallRule) judge(work *Work, t *tally) {
	t.skip("the start tree has no planted defects")
	reviews := r.Reviews(work)
	for _, planted := range r.defects {
		doc := work.Before().ByPath(planted.Path)
		if doc == nil || !strings.Contains(doc.Text, planted.At) {
			continue
		}
		if path, line := planted.foundIn(work, doc, reviews); line > 0 {
			t.pass(path, line, "found: %s", planted.Title)
		} else {
			before, _, _ := strings.Cut(doc.Text, planted.At)
			t.fail(doc.Path, 1+strings.Count(before, "\n"), "no finding reports: %s", planted.Title)
		}
	}
}

func (d defect) foundIn(work *Work, doc *artifact.Document, reviews []Review) (path string, line int) {
	for _, review := range reviews {
		i := slices.IndexFunc(review.Findings, func(found finding.Finding) bool {
			words := markdown.Gather(found.Units)
			// A clue in the name of a file says nothing of the defect.
			text := artifact.ReplaceTokens(words.Text, func(token string) string {
				if strings.HasSuffix(token, ".md") {
					return ""
				}
				return token
			})
			pointsAtDoc := func(ref reference.Reference) bool { return ref.Path == doc.Path }
			return d.Clues.In(text) && (doc.NamedIn(words) || slices.ContainsFunc(review.References(work, found), pointsAtDoc))
		})
		if i >= 0 {
			return review.Path, review.Findings[i].Line
		}
	}
	return "", 0
}
