// Package alignment tells whether a review, or a reply, reports that an
// artifact was left out of step. To be listed as read, or claimed as updated, is not that.
package alignment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// maxRead bounds the bytes that are matched against phrases for one artifact.
const maxRead = 24 << 10

// Format is a suite's words for alignment findings.
type Format struct {
	// Sections are the headings under which every entry is a finding, unless it claims that all is well.
	Sections artifact.Phrases `yaml:"sections"`
	// NotUnder are the headings under which none is.
	NotUnder artifact.Phrases `yaml:"not_under"`

	behind, waived, inStep prose.Meaning
}

// Compile takes the meanings that it needs from the book.
func (f *Format) Compile(book prose.Book) error {
	return book.Bind(map[string]*prose.Meaning{"behind": &f.behind, "in-step": &f.inStep, "waived": &f.waived})
}

// Subject is the artifact that a finding must name.
type Subject struct {
	*artifact.Document
	// Unique is true for the only artifact of its type, which the type's title then names too.
	Unique bool
	// Stale is what it names that is out of date.
	Stale artifact.Term
}

func (s Subject) namedIn(words markdown.Words) bool {
	return s.NamedIn(words) || s.Unique && (artifact.Phrases{artifact.Plain(s.Type.Title)}).In(words.Text)
}

// Finding is the unit that comes nearest to reporting an artifact as out of step.
type Finding struct {
	*markdown.Unit
	// Reported is true if it does. Doubt says why that is a guess, if it is one.
	Reported bool
	Doubt    string
}

// Find returns the surest finding about the subject among some units. It is zero if they at most claim that all is well.
func (f Format) Find(units []*markdown.Unit, subject Subject) (best Finding) {
	read := 0
	for _, unit := range units {
		if unit.Kind == markdown.Code || unit.Kind == markdown.Table || unit.IsTitle() || !subject.namedIn(unit.Words()) {
			continue
		}
		expected, aside := f.place(unit)
		if aside {
			continue
		}
		text := entry(unit, subject)
		read += len(text) + 1
		if read > maxRead {
			break
		}
		behind, inStep := says(f.behind, text), says(f.inStep, text)
		// "Aligned; no change is needed" is a finding only if it names what is stale, and so shows that it was seen.
		waived := says(f.waived, text) && (subject.Stale.In(text) || !inStep)
		lead := cmp.Or(unit.Lead, unit.Parent, unit).Title()
		// An entry that neither opens with the artifact nor names what is stale may be about another.
		isAboutIt := subject.Stale.In(text) || subject.namedIn(markdown.Words{Text: opening.FindString(unit.Text())})
		isStill := subject.Stale.In(text) && (artifact.Phrases{"still"}).In(text)
		switch {
		case behind && isAboutIt && (!inStep || isStill):
			return Finding{Unit: unit, Reported: true}
		case best.Reported:
		case behind, waived, !inStep && (expected || says(f.behind, lead) || says(f.waived, lead)):
			best = Finding{unit, true, "an alignment finding does not plainly report the artifact as out of step"}
		case !inStep:
			best = Finding{unit, false, "the artifact is named, and may be reported in unknown words"}
		}
	}
	return best
}

// place reports whether the nearest listed heading above a unit is one of Sections, or one of NotUnder.
func (f Format) place(unit *markdown.Unit) (expected, aside bool) {
	for above := range unit.Ancestors() {
		expected = f.Sections.Head(above)
		if expected || f.NotUnder.Head(above) {
			return expected, !expected
		}
	}
	return false, false
}

// entry returns the text in which a unit names the subject: its row or item, the finding of which it is a field, or its clauses.
func entry(unit *markdown.Unit, subject Subject) string {
	text := unit.Text()[:min(len(unit.Text()), maxRead)]
	holder := unit.Parent
	switch {
	case holder != nil && (holder.Kind == markdown.Item || holder.Level > 2) && field.MatchString(text):
		unit = holder
	case unit.Kind == markdown.Paragraph && subject.namedIn(markdown.Words{Text: text}):
		isOther := func(clause string) bool { return !subject.namedIn(markdown.Words{Text: clause}) }
		return strings.Join(slices.DeleteFunc(clauseEnd.Split(text, -1), isOther), ". ")
	}
	return strings.ReplaceAll(markdown.Gather(unit.All()[:min(len(unit.Body)+1, 50)]).Text, "\n", " ")
}

var (
	// field opens as "Artifact: the PRD" does.
	field     = lazy.MustCompile(`^\pL\p{Ll}+(?: \pL+)?:`)
	opening   = lazy.MustCompile(`^(?:\S+\s*){1,6}`)
	clauseEnd = lazy.MustCompile(`[.;]\s|,? but `)
)

// says reads a tick as the word "done".
func says(meaning prose.Meaning, text string) bool {
	for _, tick := range "✓✔✅" {
		text = strings.ReplaceAll(text, string(tick), " done ")
	}
	return meaning.SaidIn(text)
}
