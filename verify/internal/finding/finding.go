// Package finding reads the findings of a review, from tables, lists, headings
// and paragraphs, with their severities and follow-ups.
package finding

import (
	"cmp"
	"errors"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Format is a suite's words for findings.
type Format struct {
	// Scale runs from the most severe to the least.
	Scale []Level `yaml:"scale"`
	// Labels introduce a severity.
	Labels artifact.Phrases `yaml:"labels"`
	// Fillers may appear beside a severity, as in "High-severity issues".
	Fillers artifact.Phrases `yaml:"fillers"`
	// Sections are the headings under which every entry is a finding.
	Sections artifact.Phrases `yaml:"sections"`
	// NotUnder are the headings under which none is.
	NotUnder artifact.Phrases `yaml:"not_under"`
	// Summaries are the headings under which findings may be given again, in short.
	Summaries artifact.Phrases `yaml:"summaries"`
	// Tallies are the columns of a table that counts or explains severities.
	Tallies artifact.Phrases `yaml:"tallies"`
	// Ledgers are the columns of a table that, without severities, records what was checked.
	Ledgers artifact.Phrases `yaml:"ledgers"`
	// Parts are labels within a finding, such as "Evidence", which begin no new one.
	Parts artifact.Phrases `yaml:"parts"`
	// FollowUps says how the work that a finding calls for is written.
	FollowUps FollowUps `yaml:"follow_ups"`
	// Evasions fill a field or an entry without naming anything.
	Evasions record.Evasions `yaml:"evasions"`
}

// Validate refuses a format without a scale.
func (f Format) Validate() error {
	if len(f.Scale) == 0 || slices.ContainsFunc(f.Scale, func(level Level) bool { return level.Name == "" || len(level.Words) == 0 }) {
		return errors.New("scale must list the severities, each with a name and words")
	}
	if len(f.Labels) == 0 {
		return errors.New("labels must list the words that introduce a severity, with the plainest first")
	}
	return nil
}

// Finding is one thing that a review found.
type Finding struct {
	Line     int
	Title    string
	Severity Severity
	// Units are all that it says, in each place where it is given.
	Units []*markdown.Unit

	key record.Key
	// places are its statements: a row of a summary and a section of detail are two.
	places [][]*markdown.Unit
}

// Review is the findings of one document.
type Review struct {
	// Findings has each finding once.
	Findings []Finding
	// Runs are the findings as they are given, in order. Those that are given again make a further run.
	Runs [][]Finding

	reader *reader
}

// Read finds the findings of a document.
func (f Format) Read(doc *artifact.Document) *Review {
	r := &reader{Format: f, fields: record.NewReader(f.isLabel), plans: map[record.Key][]FollowUp{}}
	r.walk(markdown.Outermost(doc.Units()), context{})
	if len(r.found) == 0 {
		r.found = r.summarised
	} else if slices.ContainsFunc(r.found, func(found Finding) bool { return !found.key.IsZero() }) {
		// An entry of a summary that has a key is a finding given again, or given only there.
		for _, entry := range r.summarised {
			listNumber := entry.key.Family == "" && entry.Units[0].Kind != markdown.Row
			if !entry.key.IsZero() && !listNumber {
				r.found = append(r.found, entry)
			}
		}
		slices.SortStableFunc(r.found, func(a, b Finding) int { return a.Line - b.Line })
	}
	review := &Review{reader: r}
	review.merge(r.found)
	return review
}

func (f Format) isLabel(label string) bool {
	key := artifact.HeadingKey(label)
	return f.Labels.Has(key) || f.Parts.Has(key) || f.FollowUps.introduces(key) || f.FollowUps.Trackers.Has(key)
}

// merge makes one finding of those with the same key.
func (r *Review) merge(found []Finding) {
	first := map[record.Key]int{}
	for _, next := range found {
		key := plainKey(next.key)
		i, seen := first[key]
		run := 0
		if seen && r.Findings[i].isRestatedBy(next) {
			whole := &r.Findings[i]
			run = len(whole.places)
			whole.Units, whole.places = slices.Concat(whole.Units, next.Units), append(whole.places, next.Units)
			whole.Severity = cmp.Or(whole.Severity, next.Severity)
		} else {
			i = len(r.Findings)
			if !key.IsZero() {
				first[key] = i
			}
			next.places = [][]*markdown.Unit{next.Units}
			r.Findings = append(r.Findings, next)
		}
		if run == len(r.Runs) {
			r.Runs = append(r.Runs, nil)
		}
		next.Severity = r.Findings[i].Severity
		r.Runs[run] = append(r.Runs[run], next)
	}
	// A finding's severity may be given only where it is given again.
	for i, whole := range r.Findings {
		r.Runs[0][i].Severity = whole.Severity
	}
}

// isRestatedBy distinguishes a finding that is given again from another that reuses its number.
func (f Finding) isRestatedBy(next Finding) bool {
	const maxPlaces = 3
	was, now := f.Units[0], next.Units[0]
	sameSeverity := f.Severity == next.Severity || f.Severity == 0 || next.Severity == 0
	elsewhere := was.Kind != now.Kind || f.key.Family != "" && was.Parent != now.Parent
	return len(f.places) < maxPlaces && sameSeverity && elsewhere
}
