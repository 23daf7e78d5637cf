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
	"github.com/helix-bench/helix-bench/verify/internal/outline"
)

// Format is a suite's words for findings.
type Format struct {
	// Scale runs from the most severe to the least.
	Scale []Level `yaml:"scale"`
	// Labels introduce a severity.
	Labels artifact.Phrases `yaml:"labels"`
	// Fillers may appear beside a severity, as in "High-severity issues".
	Fillers artifact.Phrases `yaml:"fillers"`
	// Sections are the headings under which findings are expected.
	Sections artifact.Phrases `yaml:"sections"`
	// NotUnder are the headings under which none is expected.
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
	// Rule says what makes it a finding. Guessed is true if that is only a hint.
	Rule    string
	Guessed bool

	key record.Key
	// places are its statements: a row of an index and a section of detail are two.
	places []*outline.Entry
}

// Review is the findings of one document.
type Review struct {
	// Findings has each finding once.
	Findings []Finding
	// Runs are the findings as they are given, in order. Those that are given again make a further run.
	Runs [][]Finding

	reader *reader
}

// Read finds the findings of a document. Those in the form that is asked for are the models. Entries
// that are set out like a model are findings too, so that none can escape the checks by what it lacks.
func (f Format) Read(doc *artifact.Document) *Review {
	r := &reader{Format: f, fields: record.NewReader(f.isLabel), plans: map[record.Key][]FollowUp{}, families: map[string]bool{}}
	r.walk(outline.Reader{Fields: r.fields, Rank: r.titleRank}.Read(doc), context{})
	form, review := formOf(r.candidates), &Review{reader: r}
	for i, c := range r.candidates {
		// A list or table that only names findings again is a summary, whatever its heading.
		restates := form.InSeries(c.Entry) && form.HasKey(c.Key) && !form.IsModel(c.Entry)
		r.candidates[i].aside = c.aside || restates && (c.Kind == markdown.Item || c.Kind == markdown.Row)
	}
	// An index comes after the findings themselves, wherever it stands.
	for _, aside := range []bool{false, true} {
		for _, c := range r.candidates {
			if rule, guessed := form.place(c); rule != "" && c.aside == aside {
				review.add(c, rule, guessed)
			}
		}
	}
	// A finding's severity may be given only where it is given again.
	for i, whole := range review.Findings {
		review.Runs[0][i].Severity = whole.Severity
		r.families[whole.places[0].Key.Family] = true
	}
	r.readPlans(slices.DeleteFunc(slices.Clone(doc.Units()), func(unit *markdown.Unit) bool { return !r.isListedPlan(unit) }))
	return review
}

func (f Format) isLabel(label string) bool {
	key := artifact.HeadingKey(label)
	return f.Labels.Has(key) || f.Parts.Has(key) || f.FollowUps.introduces(key) || f.FollowUps.Trackers.Has(key)
}

// add adds a finding, or a further statement of one that has the same key and is set out in another way.
func (r *Review) add(c candidate, rule string, guessed bool) {
	next := Finding{
		Line: c.Line, Title: c.Title(), Severity: c.severity, Units: c.Units, Rule: rule, Guessed: guessed,
		key: plainKey(c.Key), places: []*outline.Entry{c.Entry},
	}
	run := 0
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.key == next.key && f.isRestatedBy(c) }); i >= 0 {
		whole := &r.Findings[i]
		run = len(whole.places)
		whole.Units, whole.places = slices.Concat(whole.Units, c.Units), append(whole.places, c.Entry)
		whole.Severity, whole.Guessed = cmp.Or(whole.Severity, c.severity), whole.Guessed && guessed
		next.Severity, next.Guessed = cmp.Or(c.severity, whole.Severity), c.aside
	} else {
		r.Findings = append(r.Findings, next)
	}
	if run == len(r.Runs) {
		r.Runs = append(r.Runs, nil)
	}
	// Of a summary, only a table claims an order.
	if run == 0 || !c.aside || c.Kind == markdown.Row {
		r.Runs[run] = append(r.Runs[run], next)
	}
}

// isRestatedBy distinguishes a finding that is given again from another that reuses its number.
func (f Finding) isRestatedBy(c candidate) bool {
	const maxPlaces = 4
	first := f.places[0]
	// Two titles in different groups may share an id, unless the second leans on the first for its severity.
	repeatsID := c.Series != "" && first.Parent != c.Parent && (c.aside || c.severity == 0 || c.Kind == markdown.Row)
	return !f.key.IsZero() && (first.Kind != c.Kind || repeatsID) && len(f.places) < maxPlaces
}

// MayBeSeveral reports whether a finding may have swallowed another: it has two severities, or is all the prose under one.
func (r *Review) MayBeSeveral(f Finding) bool {
	e := f.places[0]
	isOther := func(field record.Field) bool { return !r.reader.Labels[:1].Has(field.Label) }
	isGroup := e.Kind == markdown.Heading && e.Key.IsZero() && r.reader.groupSeverity(e.Unit) > 0
	return len(slices.DeleteFunc(r.reader.fields.Fields(e.Units), isOther)) > 1 || isGroup && len(e.Units) > 2
}
