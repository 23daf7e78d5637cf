// Package decision reads what a record of a decision chooses, what an edit takes
// up, and whether a record says that another has taken its place.
//
// The phrases are a suite's. Before a sentence is matched, the thing in
// question is rewritten as the word "xsubject" and its rivals as "xrival", so
// that one set of phrases serves for any product or document.
package decision

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// The words that stand in a sentence for what is being asked about, and for the record that is being read.
const (
	subjectWord = "xsubject"
	rivalWord   = "xrival"
	selfWord    = "xself"
)

// maxRead bounds the bytes of one section that are matched against phrases.
const maxRead = 16 << 10

// Reader holds the compiled phrases.
type Reader struct {
	declared, chosen, reported, withheld, favoured, affirmed, opening, aside, picked, superseded, hedged, inForce prose.Meaning
}

// Compile takes the meanings that it needs from the book. A suite may leave out those that only raise doubt.
func (r *Reader) Compile(book prose.Book) error {
	r.hedged, r.inForce = book["hedged"], book["in-force"]
	return book.Bind(map[string]*prose.Meaning{
		"chosen": &r.chosen, "favoured": &r.favoured, "affirmed": &r.affirmed, "aside": &r.aside, "superseded": &r.superseded,
		"picked": &r.picked, "opening": &r.opening, "declared": &r.declared, "reported": &r.reported, "withheld": &r.withheld,
	})
}

// Statement is a sentence of a document.
type Statement struct {
	Line int
	Text string
}

// stance is how strongly a sentence favours a thing, in rising order.
type stance int

const (
	absent stance = iota
	turnedDown
	// passedOver is named as a possibility, as the past, or for something else.
	passedOver
	favoured
	chosen
	// declared is said outright to be the one in use.
	declared
)

// Affirms reports whether a text names a thing other than to turn it down.
func (r *Reader) Affirms(text string, subject artifact.Term) bool {
	return subject.In(text) && r.affirmed.SaidIn(substitute(text[:min(len(text), maxRead)], subject, nil))
}

// Chooses reports whether one sentence, wherever it stands, chooses a thing.
func (r *Reader) Chooses(sentence string, subject, rivals artifact.Term) bool {
	return r.stance(sentence, subject, rivals) >= chosen
}

func (r *Reader) stance(sentence string, subject, rivals artifact.Term) stance {
	if !subject.In(sentence) {
		return absent
	}
	text := substitute(sentence, subject, rivals)
	isFavoured := r.favoured.SaidIn(text)
	switch {
	case isFavoured && r.declared.SaidIn(text):
		return declared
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
	text = artifact.ReplaceTokens(text, func(token string) string {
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
	return subjectList.ReplaceAllString(text, subjectWord)
}

// subjectList is several spellings in a row, which share one stance: "rather than Postgres or MySQL".
var subjectList = lazy.MustCompile(`xsubject(?:(?:,? (?:or|and|nor)|,) xsubject)+`)

// mention is a sentence that names the subject or a rival, with its stance on each.
type mention struct {
	Statement
	mine, theirs stance
	// masked is the text as phrases see it.
	masked string
}

// mentions reads the sentences of a section's units, as many as maxRead allows. The section may be nil.
func (r *Reader) mentions(units []*markdown.Unit, section *markdown.Unit, subject, rivals artifact.Term) (all []mention) {
	rivals = slices.DeleteFunc(slices.Clone(rivals), subject.Is)
	for read := 0; read < maxRead; {
		unit := slices.Concat(subject, rivals).First(units)
		if unit == nil {
			break
		}
		text := unit.Text()[:min(len(unit.Text()), maxRead)]
		read += len(text)
		units = units[slices.Index(units, unit)+1:]
		for _, s := range prose.Plain(text, unit.Line) {
			m := mention{Statement: Statement{s.Line, s.Text}, masked: substitute(s.Text, subject, rivals)}
			most := r.ceiling(unit, section)
			if r.reported.SaidIn(m.masked) || r.reported.SaidIn(substitute(s.Text, rivals, subject)) {
				most = min(most, favoured)
			}
			m.mine, m.theirs = min(most, r.stance(s.Text, subject, rivals)), min(most, r.stance(s.Text, rivals, subject))
			all = append(all, m)
		}
	}
	return all
}

// ceiling is the most that a unit can say. Code chooses nothing, nor does what is listed among the alternatives.
func (r *Reader) ceiling(unit, section *markdown.Unit) stance {
	const short = 80
	for inner := unit; inner != section; inner = inner.Parent {
		for _, lead := range []*markdown.Unit{inner.Lead, inner.Parent} {
			if lead != nil && lead != section && len(lead.Source) < short && r.aside.SaidIn(lead.Text()) && !r.picked.SaidIn(unit.Text()) {
				return passedOver
			}
		}
	}
	switch {
	case unit.Kind == markdown.Code, unit.Kind == markdown.Table:
		return passedOver
	case unit.Kind == markdown.Heading && unit != section:
		return favoured
	}
	return declared
}
