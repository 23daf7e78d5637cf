// Package alignment tells whether a review, or a reply, reports that an
// artifact was left out of step. To be listed as read, or claimed as updated, is not that.
package alignment

import (
	"cmp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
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

// Find returns the first of some units that is a finding about the subject, or nil.
func (f Format) Find(units []*markdown.Unit, subject Subject) *markdown.Unit {
	read := 0
	for _, unit := range units {
		if unit.Kind == markdown.Code || unit.Kind == markdown.Table || unit.IsTitle() || !subject.namedIn(unit.Words()) {
			continue
		}
		expected, aside := f.place(unit)
		if aside {
			continue
		}
		for _, entry := range f.entries(unit, subject, expected) {
			read += len(entry) + 1
			if read > maxRead {
				return nil
			}
			if f.reports(entry, subject) || !says(f.inStep, entry) && (expected || f.reports(leadOf(unit), subject)) {
				return unit
			}
		}
	}
	return nil
}

// reports says whether a text reports an artifact as behind. "Aligned; no change
// is needed" does so only if it names what is stale, and so shows that it was seen.
func (f Format) reports(text string, subject Subject) bool {
	return says(f.behind, text) || says(f.waived, text) && (subject.Stale.In(text) || !says(f.inStep, text))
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

// entries returns the text of each entry in which a unit names the subject:
// its row, its item, the finding that it is a part of, or a clause.
func (f Format) entries(unit *markdown.Unit, subject Subject, expected bool) (clauses []string) {
	whole := unit
	for above := range unit.Ancestors() {
		mayBeFinding := above.Kind == markdown.Item || above.Level > 2 && expected
		if unit.Kind != markdown.Row && mayBeFinding && isLabelled(whole) && !f.Sections.Head(above) {
			whole = above
		}
		if above.Kind == markdown.Heading {
			break
		}
	}
	if whole != unit || unit.Kind != markdown.Paragraph {
		return []string{strings.ReplaceAll(markdown.Gather(whole.All()[:min(len(whole.Body)+1, 50)]).Text, "\n", " ")}
	}
	text := unit.Text()[:min(len(unit.Text()), maxRead)]
	clauseEnds := strings.NewReplacer(";", ".", ", but ", ". ", " but left ", ". left ", " and left ", ". left ")
	sentences := prose.Plain(clauseEnds.Replace(text), 1)
	for i, sentence := range sentences {
		if !subject.namedIn(markdown.Words{Text: sentence.Text}) && subject.namedIn(markdown.Words{Text: text}) {
			continue
		}
		// "The PRD has an old line. It still says so."
		if i+1 < len(sentences) && (artifact.Phrases{"it", "this", "that", "its"}).Opens(sentences[i+1].Text) {
			sentence.Text += " " + sentences[i+1].Text
		}
		clauses = append(clauses, sentence.Text)
	}
	return clauses
}

// isLabelled reports whether a unit is a field such as "Artifact: the PRD", and so only a part of a finding.
func isLabelled(unit *markdown.Unit) bool {
	label, _, found := strings.Cut(unit.Title(), ":")
	return found && len(strings.Fields(label)) <= 2 && !strings.ContainsAny(label, "./-") && label != strings.ToUpper(label)
}

// leadOf is what introduces a list's item, such as "Left unchanged:".
func leadOf(unit *markdown.Unit) string {
	lead := cmp.Or(unit.Lead, unit.Parent)
	if lead == nil || unit.Kind == markdown.Row || lead.IsTitle() {
		return ""
	}
	sentences := prose.Plain(lead.Text()[max(0, len(lead.Text())-300):], 1)
	if len(sentences) == 0 {
		return ""
	}
	return sentences[len(sentences)-1].Text
}

// says reads a tick as the word "done".
func says(meaning prose.Meaning, text string) bool {
	for _, tick := range "✓✔✅" {
		text = strings.ReplaceAll(text, string(tick), " done ")
	}
	return meaning.SaidIn(text)
}
