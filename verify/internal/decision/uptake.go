package decision

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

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
func mentions(units []*markdown.Unit, thing artifact.Term) []mention {
	var all []mention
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
