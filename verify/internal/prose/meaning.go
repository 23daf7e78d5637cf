package prose

import (
	"maps"
	"slices"
)

// Wording is the ways in which one thing gets said.
type Wording struct {
	// Says are the phrases that say it.
	Says []string `yaml:"says"`
	// Unless cancels a match that it overlaps, but not one that holds all of it:
	// "without conflict" denies a conflict, and "not ... without conflict" does not.
	Unless []string `yaml:"unless"`
	// Hints are looser phrases, which count only in a sentence where nothing of Unless or Doubts is found.
	Hints []string `yaml:"hints"`
	// Doubts cancel hints.
	Doubts []string `yaml:"doubts"`
	// InCode are the only phrases that count in a code block.
	InCode []string `yaml:"in_code"`
	// Retracts take it back, when they are in the next sentence.
	Retracts []string `yaml:"retracts"`
}

// Meaning is a wording that is ready to be looked for.
type Meaning struct {
	says, unless, hints, doubts, inCode, retracts pattern
	blanks                                        map[string]pattern
}

// Fill returns the meaning with phrases for one of its compiler's blanks.
func (m Meaning) Fill(blank string, phrases ...string) (Meaning, error) {
	filling, err := NewCompiler(nil).phrases(phrases, badPhrase{})
	blanks := map[string]pattern{}
	maps.Copy(blanks, m.blanks)
	blanks[blank] = filling
	m.blanks = blanks
	return m, err
}

// Stance is what a sentence does with a meaning.
type Stance int

// The stances, from the weakest.
const (
	Silent Stance = iota
	// Cancelled means that the words are there, but denied or in another sense.
	Cancelled
	Said
)

// In reads a sentence, and gives the line of the words that decided it.
func (m Meaning) In(s Sentence) (stance Stance, line int) {
	says := m.says
	if s.Code {
		says = m.inCode
	}
	matches := m.find(says, s)
	var hints []span
	if !s.Code {
		hints = m.find(m.hints, s)
	}
	if len(matches)+len(hints) == 0 {
		return Silent, s.Line
	}
	exceptions := m.find(m.unless, s)
	for _, match := range matches {
		if !slices.ContainsFunc(exceptions, match.yieldsTo) {
			return Said, s.lineOf(match.from)
		}
	}
	switch {
	case len(matches) > 0:
		return Cancelled, s.lineOf(matches[0].from)
	case len(exceptions) > 0 || len(m.find(m.doubts, s)) > 0:
		return Silent, s.Line
	}
	return Said, s.lineOf(hints[0].from)
}

// At is In for one sentence of a text, which the next may take back.
func (m Meaning) At(text []Sentence, i int) (stance Stance, line int) {
	stance, line = m.In(text[i])
	if stance == Said && i+1 < len(text) && !text[i+1].Code && len(m.find(m.retracts, text[i+1])) > 0 {
		return Cancelled, line
	}
	return stance, line
}

// Says reports whether the sentence says it.
func (m Meaning) Says(s Sentence) bool {
	stance, _ := m.In(s)
	return stance == Said
}

// SaidIn reports whether a sentence of some plain text says it.
func (m Meaning) SaidIn(text string) bool { return slices.ContainsFunc(Plain(text, 1), m.Says) }

// span is words[from:to].
type span struct{ from, to int }

func (s span) yieldsTo(exception span) bool {
	overlaps := exception.from < s.to && s.from < exception.to
	holds := s.from <= exception.from && exception.to <= s.to && s != exception
	return overlaps && !holds
}

// find lists the matches that reach into the sentence's own words.
func (m Meaning) find(p pattern, s Sentence) []span {
	in := &scan{words: s.words, blanks: m.blanks}
	var spans []span
	var ends []int
	for from := range s.words {
		ends = p(in, from, ends[:0])
		for _, to := range ends {
			if to > max(from, s.own) {
				spans = append(spans, span{from, to})
			}
		}
	}
	return spans
}
