package prose

import (
	"slices"
	"strings"
)

// Wording is the ways in which one thing gets said. docs/replies.md says how its keys work together.
type Wording struct {
	// Says are the phrases that say it plainly.
	Says []string `yaml:"says"`
	// Hints are looser phrases, which count only in a sentence where nothing of Unless or Doubts is found.
	Hints []string `yaml:"hints"`
	// Topic is what any way of saying it would hold.
	Topic []string `yaml:"topic"`
	// Against are the phrases that plainly say the opposite.
	Against []string `yaml:"against"`
	// Unless cancels a match that it overlaps, but not one that holds all of it:
	// "without conflict" denies a conflict, and "not ... without conflict" does not.
	Unless []string `yaml:"unless"`
	// Doubts make a hint of a plain phrase that they overlap, and cancel a word of the topic.
	Doubts []string `yaml:"doubts"`
	// InCode are the only phrases that count in a code block.
	InCode []string `yaml:"in_code"`
	// Retracts take it back, when they are in the next sentence.
	Retracts []string `yaml:"retracts"`
}

// Meaning is a wording that is ready to be looked for. Nothing says the zero Meaning.
type Meaning struct {
	name                                                          string
	says, hints, topic, against, unless, doubts, inCode, retracts pattern
	hasTopic                                                      bool
}

// Says reports whether the sentence says it, plainly or by a hint.
func (m Meaning) Says(s Sentence) bool {
	rule, _ := m.in(s)
	return rule == plain || rule == hedged || rule == hinted
}

// SaidIn reports whether a sentence of some plain text says it.
func (m Meaning) SaidIn(text string) bool { return slices.ContainsFunc(Plain(text, 1), m.Says) }

// rule is the way in which some words bear on a meaning.
type rule string

const (
	plain     rule = "says"
	hedged    rule = "says, hedged"
	hinted    rule = "hints"
	onTopic   rule = "topic"
	opposed   rule = "against"
	cancelled rule = "says, cancelled"
)

// in finds the words by which a sentence says it best. The rule is "" when there are none.
func (m Meaning) in(s Sentence) (rule, span) {
	matches, hints := s.find(m.inCode), []span(nil)
	if !s.Code {
		matches, hints = s.find(m.says), s.find(m.hints)
	}
	if len(matches)+len(hints) == 0 {
		return "", span{}
	}
	exceptions, doubts := s.find(m.unless), s.find(m.doubts)
	standing := slices.DeleteFunc(slices.Clone(matches), func(match span) bool { return slices.ContainsFunc(exceptions, match.yieldsTo) })
	for _, match := range standing {
		if !s.hedges(match) && !slices.ContainsFunc(doubts, match.overlaps) {
			return plain, match
		}
	}
	switch {
	case len(standing) > 0:
		return hedged, standing[0]
	case len(matches) > 0:
		return cancelled, matches[0]
	case len(hints) > 0 && len(exceptions)+len(doubts) == 0:
		return hinted, hints[0]
	}
	return "", span{}
}

// span is words[from:to].
type span struct{ from, to int }

func (s span) overlaps(other span) bool { return other.from < s.to && s.from < other.to }

func (s span) yieldsTo(exception span) bool {
	holds := s.from <= exception.from && exception.to <= s.to && s != exception
	return s.overlaps(exception) && !holds
}

// find lists the matches that reach into the sentence's own words.
func (s Sentence) find(p pattern) (spans []span) {
	var ends []int
	for from := 0; p != nil && from < len(s.words); from++ {
		ends = p(s.words, from, ends[:0])
		for _, to := range ends {
			if to > max(from, s.own) {
				spans = append(spans, span{from, to})
			}
		}
	}
	return spans
}

// hedges reports whether a match is a quoted question, or follows a negation or a condition in its clause.
func (s Sentence) hedges(match span) bool {
	const reach = 6
	before, words := s.split(match)
	if strings.HasSuffix(words, "?") && (strings.HasSuffix(before, ` "`) || strings.HasSuffix(before, " “")) {
		return true
	}
	for _, w := range slices.Backward(s.words[max(match.from-reach, 0):match.from]) {
		if w.isHedge() || w.endsClause() || w.text == "and" || w.text == "as" {
			return w.isHedge()
		}
	}
	return false
}

// split returns the sentence's own text before a match, and in it.
func (s Sentence) split(match span) (before, within string) {
	from, to := s.words[max(match.from, s.own)].from-s.offset, s.words[match.to-1].to-s.offset
	return s.Text[:from], s.Text[from:to]
}
