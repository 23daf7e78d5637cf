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

// maxRead bounds the bytes of one section that are matched against phrases.
const maxRead = 16 << 10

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
		opensInFavour := i == 0 && mine == favoured && theirs < favoured && r.opening.SaidIn(substitute(s.Text, subject, rivals))
		switch {
		case mine == chosen && (theirs != chosen || comesFirst(s.Text, subject, rivals)):
			return Choice{Chosen: true, Statement: s}
		case theirs == chosen:
			return Choice{Statement: s}
		case mine == reported, opensInFavour:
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

// ownStance is stance, but distinguishes a record's own choice from one that it only reports.
func (r *Reader) ownStance(sentence string, subject, rivals artifact.Term) stance {
	taken := r.stance(sentence, subject, rivals)
	if taken == chosen && r.reported.SaidIn(substitute(sentence, subject, rivals)) {
		return reported
	}
	return taken
}

// Affirms reports whether a text names a thing other than to turn it down.
func (r *Reader) Affirms(text string, subject artifact.Term) bool {
	return subject.In(text) && r.affirmed.SaidIn(substitute(text[:min(len(text), maxRead)], subject, nil))
}

// Chooses reports whether one sentence, wherever it stands, chooses a thing.
func (r *Reader) Chooses(sentence string, subject, rivals artifact.Term) bool {
	return r.stance(sentence, subject, rivals) == chosen
}

// stance is how strongly a sentence favours a thing, in rising order.
type stance int

const (
	absent stance = iota
	turnedDown
	passedOver
	favoured
	// reported is chosen by someone else, or at another time. Only a record's own section is read for it.
	reported
	chosen
	// declared is chosen explicitly. Only an edit is read for it.
	declared
)

func (r *Reader) stance(sentence string, subject, rivals artifact.Term) stance {
	if !subject.In(sentence) {
		return absent
	}
	text := substitute(sentence, subject, rivals)
	isFavoured := r.favoured.SaidIn(text)
	switch {
	case isFavoured && r.chosen.SaidIn(text):
		return chosen
	case isFavoured:
		return favoured
	case r.Affirms(sentence, subject):
		return passedOver
	}
	return turnedDown
}

// substitute rewrites the subject and its rivals as the words that phrases know them by.
func substitute(text string, subject, rivals artifact.Term) string {
	return artifact.ReplaceTokens(text, func(token string) string {
		mine, theirs := subject.Is(token), rivals.Is(token)
		switch {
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
	text := substitute(sentence, subject, rivals)
	return strings.Index(text, subjectWord) < strings.Index(text, rivalWord)
}

// statements returns a section's sentences, without code and without what is under a lead-in such as "Rejected:".
func (r *Reader) statements(section *markdown.Unit) []Statement {
	var all []Statement
	heading := strings.NewReplacer("—", ":", " - ", ":", "–", ":", "(", ":").Replace(section.Text())
	if _, subtitle, ok := strings.Cut(heading, ":"); ok && !artifact.IsBlank(subtitle) {
		all = append(all, Statement{Line: section.Line, Text: subtitle})
	}
	read := 0
	for _, unit := range section.Body {
		if read > maxRead {
			break
		}
		text := unit.Text()[:min(len(unit.Text()), maxRead)]
		read += len(text) + 1
		isProse := unit.Kind != markdown.Code && unit.Kind != markdown.Table
		if isProse && (!r.isAside(unit, section) || r.picked.SaidIn(text)) {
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
