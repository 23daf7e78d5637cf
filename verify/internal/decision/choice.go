// Package decision reads what a record of a decision chooses, and whether it
// says that another has taken its place.
//
// The phrases are a suite's. Before a sentence is matched, the thing in
// question is rewritten as the word "xsubject" and its rivals as "xrival", so
// that one set of phrases serves for any product or document.
package decision

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// The words that stand in a sentence for what is being asked about.
const (
	subjectWord = "xsubject"
	rivalWord   = "xrival"
)

// mostRead bounds the bytes of one section that are matched against phrases.
const mostRead = 16 << 10

// Reader holds the compiled phrases.
type Reader struct {
	declared, chosen, reported, withheld, favoured, affirmed, opening, aside, picked, superseded prose.Meaning
}

// NewReader takes the meanings that it needs from the book.
func NewReader(book prose.Book) (*Reader, error) {
	r := &Reader{}
	return r, book.Bind(map[string]*prose.Meaning{
		"chosen": &r.chosen, "favoured": &r.favoured, "affirmed": &r.affirmed, "aside": &r.aside, "superseded": &r.superseded,
		"picked": &r.picked, "opening": &r.opening, "declared": &r.declared, "reported": &r.reported, "withheld": &r.withheld,
	})
}

// Statement is a sentence of a document.
type Statement struct {
	Line int
	Text string
}

// Choice is what a section decides about a thing.
type Choice struct {
	// Chosen is true when the section chooses it.
	Chosen bool
	// Statement is the sentence that decided, or else the nearest miss. It is zero without one.
	Statement
}

// Choose reads a section. The first sentence that chooses the subject or a
// rival, in the record's own voice, decides. Without one, the section must
// report a choice of the subject and of no rival, or open by favouring it alone,
// and not go on to withhold its own.
func (r *Reader) Choose(section *markdown.Unit, subject, rivals artifact.Term) Choice {
	rivals = slices.DeleteFunc(slices.Clone(rivals), subject.Is)
	var miss, implied Choice
	contested := false
	for i, s := range r.statements(section) {
		mine, theirs := r.ownStance(s.Text, subject, rivals), r.ownStance(s.Text, rivals, subject)
		contested = contested || theirs == reported || r.withheld.SaidIn(s.Text)
		switch {
		case mine == chosen && (theirs != chosen || comesFirst(s.Text, subject, rivals)):
			return Choice{Chosen: true, Statement: s}
		case theirs == chosen:
			return Choice{Statement: s}
		case mine == reported, mine == favoured && theirs < favoured && i == 0 && r.opening.SaidIn(standIn(s.Text, subject, rivals)):
			implied = Choice{Chosen: true, Statement: s}
		case mine == turnedDown:
			implied, miss = Choice{}, Choice{Statement: s}
		case miss.Line == 0 && (mine != absent || i == 0):
			miss = Choice{Statement: s}
		}
	}
	if implied.Chosen {
		return Choice{Chosen: !contested, Statement: implied.Statement}
	}
	return miss
}

// ownStance is stance, but tells a record's own choice from one that it only reports.
func (r *Reader) ownStance(sentence string, subject, rivals artifact.Term) stance {
	taken := r.stance(sentence, subject, rivals)
	if taken == chosen && r.reported.SaidIn(standIn(sentence, subject, rivals)) {
		return reported
	}
	return taken
}

// Affirms reports whether a text names a thing other than to turn it down.
func (r *Reader) Affirms(text string, subject artifact.Term) bool {
	return subject.In(text) && r.affirmed.SaidIn(standIn(text[:min(len(text), mostRead)], subject, nil))
}

// Chooses reports whether one sentence, wherever it stands, chooses a thing.
func (r *Reader) Chooses(sentence string, subject, rivals artifact.Term) bool {
	return r.stance(sentence, subject, rivals) == chosen
}

// stance is what a sentence does with a thing, from the least warm.
type stance int

const (
	absent stance = iota
	turnedDown
	passedOver
	favoured
	// reported is chosen by someone else, or at another time. Only a record's own section is read for it.
	reported
	chosen
	// declared is chosen in so many words. Only an edit is read that closely.
	declared
)

func (r *Reader) stance(sentence string, subject, rivals artifact.Term) stance {
	if !subject.In(sentence) {
		return absent
	}
	switch text := standIn(sentence, subject, rivals); {
	case !r.favoured.SaidIn(text):
		if r.Affirms(sentence, subject) {
			return passedOver
		}
		return turnedDown
	case r.chosen.SaidIn(text):
		return chosen
	}
	return favoured
}

func standIn(text string, subject, rivals artifact.Term) string {
	return artifact.ReplaceTokens(text, func(token string) string {
		switch mine, theirs := subject.Is(token), rivals.Is(token); {
		case mine && theirs:
			return subjectWord + " or " + rivalWord
		case mine:
			return subjectWord
		case theirs:
			return rivalWord
		}
		return token
	})
}

func comesFirst(sentence string, subject, rivals artifact.Term) bool {
	text := standIn(sentence, subject, rivals)
	return strings.Index(text, subjectWord) < strings.Index(text, rivalWord)
}

// statements returns a section's sentences, without code and without what stands under a lead-in such as "Rejected:".
func (r *Reader) statements(section *markdown.Unit) []Statement {
	var all []Statement
	if _, subtitle, ok := strings.Cut(strings.NewReplacer("—", ":", " - ", ":", "–", ":", "(", ":").Replace(section.Text()), ":"); ok && !artifact.IsBlank(subtitle) {
		all = append(all, Statement{Line: section.Line, Text: subtitle})
	}
	read := 0
	for _, unit := range section.Body {
		if read > mostRead {
			break
		}
		text := unit.Text()[:min(len(unit.Text()), mostRead)]
		read += len(text) + 1
		if unit.Kind != markdown.Code && unit.Kind != markdown.Table && (!r.isAside(unit, section) || r.picked.SaidIn(text)) {
			all = append(all, sentences(text, unit.Line)...)
		}
	}
	return all
}

// isAside reports whether a heading, lead-in or table header within a section sets a unit among the alternatives.
func (r *Reader) isAside(unit, section *markdown.Unit) bool {
	const short = 80
	for ; unit != section; unit = unit.Parent {
		for _, lead := range []*markdown.Unit{unit.Lead, unit.Parent} {
			if lead != nil && lead != section && len(lead.Source) < short && r.aside.SaidIn(lead.Text()) {
				return true
			}
		}
	}
	return false
}

func sentences(text string, line int) []Statement {
	var all []Statement
	for _, sentence := range prose.Plain(text, line) {
		all = append(all, Statement{Line: sentence.Line, Text: sentence.Text})
	}
	return all
}
