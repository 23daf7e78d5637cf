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
	declared, chosen, reported, withheld, favoured, affirmed, opening, aside, picked, superseded prose.Meaning
}

// Compile takes the meanings that it needs from the book.
func (r *Reader) Compile(book prose.Book) error {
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
	var miss, implied Statement
	contested := false
	for i, s := range r.statements(section) {
		mine, theirs := r.ownStance(s.Text, subject, rivals), r.ownStance(s.Text, rivals, subject)
		contested = contested || theirs == reported || r.withheld.SaidIn(s.Text)
		text := substitute(s.Text, subject, rivals)
		comesFirst := strings.Index(text, subjectWord) < strings.Index(text, rivalWord)
		opensInFavour := i == 0 && mine == favoured && theirs < favoured && r.opening.SaidIn(text)
		switch {
		case mine == chosen && (theirs != chosen || comesFirst):
			return Choice{Chosen: true, Statement: s}
		case theirs == chosen:
			return Choice{Statement: s}
		case mine == reported, opensInFavour:
			implied = s
		case mine == turnedDown:
			implied, miss = Statement{}, s
		case miss.Line == 0 && (mine != absent || i == 0):
			miss = s
		}
	}
	if implied.Text != "" {
		return Choice{Chosen: !contested, Statement: implied}
	}
	return Choice{Statement: miss}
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

// statements returns a section's sentences, without code and without what is under a lead-in such as "Rejected:".
func (r *Reader) statements(section *markdown.Unit) (all []Statement) {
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

func sentences(text string, line int) (all []Statement) {
	for _, sentence := range prose.Plain(text, line) {
		all = append(all, Statement{Line: sentence.Line, Text: sentence.Text})
	}
	return all
}

// Edit is a text before and after a change that was to take up a subject in place of its rivals.
type Edit struct {
	Was, Now        []*markdown.Unit
	Subject, Rivals artifact.Term
}

// Uptake is what an edit makes of its subject. A statement that was not found is zero.
type Uptake struct {
	// Said is a new sentence that takes the subject up.
	Said Statement
	// Against is a sentence that holds to a rival: one that declares it, an old
	// one that chose it, or the first to name any of them if it favours a rival alone.
	Against Statement
}

// SpeaksOf asks for a new sentence that names the subject other than to turn it
// down. While another holds to a rival, a mere possibility is not enough either.
func (r *Reader) SpeaksOf(edit Edit) Uptake { return r.uptake(edit, passedOver, favoured) }

// Adopts asks for a new sentence that names the subject as more than a
// possibility. While another holds to a rival, it must declare the subject.
func (r *Reader) Adopts(edit Edit) Uptake { return r.uptake(edit, favoured, declared) }

// uptake looks for a new sentence with at least the stance least, or contested if the text still holds to a rival.
func (r *Reader) uptake(edit Edit, least, contested stance) (uptake Uptake) {
	rivals := slices.DeleteFunc(slices.Clone(edit.Rivals), edit.Subject.Is)
	either := mentions(edit.Now, slices.Concat(edit.Subject, rivals))
	for _, m := range r.changes(edit, rivals, edit.Subject) {
		opens := m.Statement == either[0].Statement && !edit.Subject.In(m.Text)
		stillChosen := m.stance == chosen && m.old
		favouredFirst := m.stance >= favoured && opens
		if m.stance == declared || stillChosen || favouredFirst {
			uptake.Against = m.Statement
			least = contested
			break
		}
	}
	for _, m := range r.changes(edit, edit.Subject, rivals) {
		if m.stance >= least && !m.old {
			uptake.Said = m.Statement
			break
		}
	}
	return uptake
}

// mention is a sentence that names a thing.
type mention struct {
	Statement
	unit   *markdown.Unit
	stance stance
	// old is true when it was there before the edit.
	old bool
}

// changes reads each sentence that names a thing after an edit.
func (r *Reader) changes(edit Edit, thing, others artifact.Term) []mention {
	old := map[string]bool{}
	for _, m := range mentions(edit.Was, thing) {
		old[artifact.Plain(m.Text)] = true
	}
	all := mentions(edit.Now, thing)
	for i, m := range all {
		taken := r.stance(m.Text, thing, others)
		switch {
		case r.isAside(m.unit, nil) && !r.picked.SaidIn(m.Text):
			taken = min(taken, passedOver)
		case m.unit.Kind == markdown.Heading:
			taken = min(taken, favoured)
		case taken >= favoured && r.declared.SaidIn(substitute(m.Text, thing, others)):
			taken = declared
		}
		all[i].stance, all[i].old = taken, old[artifact.Plain(m.Text)]
	}
	return all
}

// mentions returns the sentences that name a thing, from as many units as maxRead allows.
func mentions(units []*markdown.Unit, thing artifact.Term) (all []mention) {
	for read := 0; read < maxRead; {
		unit := thing.First(units)
		if unit == nil {
			break
		}
		text := unit.Text()[:min(len(unit.Text()), maxRead)]
		read += len(text)
		units = units[slices.Index(units, unit)+1:]
		for _, s := range sentences(text, unit.Line) {
			if thing.In(s.Text) {
				all = append(all, mention{Statement: s, unit: unit})
			}
		}
	}
	return all
}
