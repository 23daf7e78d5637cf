package decision

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Choice is what a text decides about a thing.
type Choice struct {
	// Chosen is true when the text chooses it.
	Chosen bool
	// Statement is the sentence that decided, or else the nearest miss. It is zero without one.
	Statement
	// Rule says what made that sentence a choice, and Doubt why Chosen is a guess, if it is one.
	Rule, Doubt string
}

const bothWays = "the text has words both ways"

func (m mention) choice(isChosen bool) Choice {
	rules := map[stance]string{declared: "says so outright", chosen: "has words of choosing", favoured: "names it without reserve"}
	return Choice{Chosen: isChosen, Statement: m.Statement, Rule: rules[m.mine]}
}

// Choose reads a section. The first sentence that chooses the subject or a rival
// decides. Without one, a section that favours the subject alone is guessed to choose it.
func (r *Reader) Choose(section *markdown.Unit, subject, rivals artifact.Term) Choice {
	var best mention
	var mine, theirs stance
	refused := false
	for _, m := range r.mentions(section.All(), section, subject, rivals) {
		if min(max(m.mine, m.theirs), chosen) > max(best.mine, best.theirs) {
			best = m
		}
		mine, theirs, refused = max(mine, m.mine), max(theirs, m.theirs), refused || m.mine == turnedDown
	}
	text := markdown.Gather(section.Body).Text
	withheld := r.withheld.SaidIn(text[:min(len(text), maxRead)])
	titled := slices.ContainsFunc(slices.Collect(section.Ancestors()), func(above *markdown.Unit) bool { return subject.In(above.Text()) })
	implied := best.mine == favoured && theirs < favoured && !refused && !withheld && r.opening.SaidIn(best.masked)
	contested := theirs == declared || best.theirs == best.mine || refused || withheld
	choice := best.choice(implied || best.mine >= max(chosen, best.theirs))
	switch {
	case choice.Chosen && contested, !choice.Chosen && mine >= chosen:
		choice.Doubt = bothWays
	case choice.Chosen && r.hedged.SaidIn(best.masked):
		choice.Doubt = "the choice is hedged"
	case choice.Chosen && best.mine < declared && (implied || !titled && best.Line > section.Body[0].Line):
		choice.Doubt = "the choice rests on a hint alone"
	case !choice.Chosen && theirs < chosen && !withheld && !refused && (mine > absent || titled):
		choice.Doubt = "the section may choose " + subject.String() + " in unknown words"
	}
	return choice
}

// Edit is a text before and after a change that was to take up a subject in place of its rivals.
type Edit struct {
	Was, Now        []*markdown.Unit
	Subject, Rivals artifact.Term
}

// SpeaksOf asks for a new sentence that names the subject other than to turn it
// down. While another chooses a rival, a mere possibility is not enough either.
func (r *Reader) SpeaksOf(edit Edit) Choice { return r.uptake(edit, passedOver, favoured) }

// Adopts asks for a new sentence that names the subject as more than a
// possibility. While another holds to a rival, it must declare the subject.
func (r *Reader) Adopts(edit Edit) Choice { return r.uptake(edit, favoured, declared) }

// uptake asks for a new sentence with at least the stance least, or contested if the text still holds to a rival.
func (r *Reader) uptake(edit Edit, least, contested stance) Choice {
	old := map[string]bool{}
	for _, m := range r.mentions(edit.Was, nil, edit.Subject, edit.Rivals) {
		old[artifact.Plain(m.Text)] = true
	}
	var best, against mention
	firmly := false
	for i, m := range r.mentions(edit.Now, nil, edit.Subject, edit.Rivals) {
		isOld := old[artifact.Plain(m.Text)]
		if m.mine > best.mine && !isOld {
			best = m
		}
		firm, first := m.theirs == declared || m.theirs == chosen && isOld, i == 0 && m.mine == absent && m.theirs >= favoured
		if !firmly && (firm || first) {
			against, least, firmly = m, contested, firm
		}
	}
	choice := best.choice(best.mine >= least)
	switch {
	case firmly && (choice.Chosen || best.mine >= chosen), !firmly && against.Line > 0 && best.mine > turnedDown && best.mine < declared:
		choice.Doubt = bothWays
	case against.Line == 0 && best.mine > absent && (best.mine < favoured || r.hedged.SaidIn(best.masked)):
		choice.Doubt = "the new text names " + edit.Subject.String() + ", but not plainly as what is used"
	}
	if !choice.Chosen {
		choice.Statement = against.Statement
	}
	return choice
}
