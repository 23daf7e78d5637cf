package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Reading is what a whole text does with a meaning.
type Reading struct {
	// Said is the best reading, and Doubt says why it is a guess, if it is one.
	Said  bool
	Doubt string
	// Evidence quotes the sentence at Line, and names the rule that decided.
	Line     int
	Evidence string
}

// Read weighs a text. It is sure of plain words that nothing speaks against, of
// plain words against that nothing speaks for, and of a text that is not on the topic.
func (m Meaning) Read(text []Sentence) Reading {
	// first holds the first place at which each rule applies.
	first := map[rule]Reading{}
	for i, s := range text {
		for rule, match := range m.rulesAt(text, i) {
			if _, seen := first[rule]; !seen {
				before, words := s.split(match)
				evidence := fmt.Sprintf("“%s” (%s.%s: %s)", printable.Clip(s.Text, 200), m.name, rule, printable.Clip(words, 60))
				first[rule] = Reading{Line: s.Line + strings.Count(before, "\n"), Evidence: evidence}
			}
		}
	}
	has := func(rule rule) bool { return first[rule].Evidence != "" }
	by := func(rule rule, said bool, doubt string) Reading {
		return Reading{said, doubt, first[rule].Line, first[rule].Evidence}
	}
	switch {
	case has(opposed) && (has(plain) || has(hedged) || has(hinted)):
		return by(opposed, false, "there are words both ways")
	case has(opposed):
		return by(opposed, false, "")
	case has(plain):
		return by(plain, true, "")
	case has(hedged):
		return by(hedged, true, "the words are hedged, or may have another sense")
	case has(hinted):
		return by(hinted, true, "it rests on a hint alone")
	case has(cancelled):
		return by(cancelled, false, "the words are there, but seem to be denied, taken back or meant otherwise")
	case has(onTopic):
		return by(onTopic, false, unknownWords)
	case !m.hasTopic:
		return Reading{Doubt: unknownWords, Evidence: "no phrase of " + m.name + " is there"}
	}
	return Reading{Evidence: "nothing is said on the matter (" + m.name + ".topic)"}
}

const unknownWords = "no known phrase says it, but other words may"

// rulesAt gives the rules that apply to text[i], each with a match.
func (m Meaning) rulesAt(text []Sentence, i int) map[rule]span {
	s, rules := text[i], map[rule]span{}
	if rule, match := m.in(s); rule != "" {
		if i+1 < len(text) && !text[i+1].Code && len(text[i+1].find(m.retracts)) > 0 {
			rule = cancelled
		}
		rules[rule] = match
	}
	if against := slices.DeleteFunc(s.find(m.against), s.hedges); len(against) > 0 && !s.Code {
		rules[opposed] = against[0]
	}
	otherSenses := slices.Concat(s.find(m.unless), s.find(m.doubts))
	for _, match := range s.find(m.topic) {
		if !slices.ContainsFunc(otherSenses, match.overlaps) {
			rules[onTopic] = match
		}
	}
	return rules
}
