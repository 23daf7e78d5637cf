package prose

import (
	"fmt"
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/suggest"
)

// Lists are named lists of phrases, which other phrases take in as <name>.
type Lists map[string][]string

// Wording is the ways in which one thing gets said.
type Wording struct {
	Says []string `yaml:"says"`
	// Unless cancels a match that it overlaps, but not one that holds all of it:
	// "without conflict" denies a conflict, and "not ... without conflict" does not.
	Unless []string `yaml:"unless"`
	// Hints are looser phrases, which count only in a sentence where nothing of Unless or Doubts is found.
	Hints  []string `yaml:"hints"`
	Doubts []string `yaml:"doubts"`
	// InCode are the only phrases that count in a code block.
	InCode []string `yaml:"in_code"`
}

// Meaning is a wording that is ready to be looked for.
type Meaning struct {
	says, unless, hints, doubts, inCode pattern
}

// With returns the lists with one added or replaced.
func (l Lists) With(name string, phrases ...string) Lists {
	lists := Lists{}
	maps.Copy(lists, l)
	lists[name] = phrases
	return lists
}

// Compiler makes meanings, and reads each list once however many of them use it.
type Compiler struct {
	lists Lists
	// done holds nil for a list that is being read.
	done map[string]pattern
}

// NewCompiler returns a compiler of phrases that may use the lists.
func NewCompiler(lists Lists) *Compiler {
	return &Compiler{lists: lists, done: map[string]pattern{}}
}

// Compile refuses a malformed phrase, an unknown list and a list that holds itself.
func (c *Compiler) Compile(wording Wording) (meaning Meaning, err error) {
	compile := func(phrases []string) (parsed pattern) {
		if err == nil {
			parsed, err = c.phrases(phrases)
		}
		return parsed
	}
	meaning = Meaning{
		says: compile(wording.Says), unless: compile(wording.Unless),
		hints: compile(wording.Hints), doubts: compile(wording.Doubts), inCode: compile(wording.InCode),
	}
	return meaning, err
}

func (c *Compiler) phrases(phrases []string) (pattern, error) {
	var options alternatives
	for _, phrase := range phrases {
		if options.addWord(phrase) {
			continue
		}
		parsed, err := parsePhrase(phrase, c.list)
		if err != nil {
			return nil, err
		}
		options.others = append(options.others, parsed)
	}
	return anyOf(options.others), nil
}

func (c *Compiler) list(name string) (pattern, error) {
	phrases, known := c.lists[name]
	switch done, seen := c.done[name]; {
	case !known:
		return nil, suggest.Unknown("list", name, slices.Sorted(maps.Keys(c.lists)))
	case done != nil:
		return done, nil
	case seen:
		return nil, fmt.Errorf("the list %q holds itself", name)
	}
	c.done[name] = nil
	parsed, err := c.phrases(phrases)
	if c.done[name] = parsed; err != nil {
		delete(c.done, name)
	}
	return parsed, err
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
	matches := s.find(says)
	var hints []span
	if !s.Code {
		hints = s.find(m.hints)
	}
	if len(matches)+len(hints) == 0 {
		return Silent, s.Line
	}
	exceptions := s.find(m.unless)
	for _, match := range matches {
		if !slices.ContainsFunc(exceptions, match.yieldsTo) {
			return Said, s.lineOf(match.from)
		}
	}
	switch {
	case len(matches) > 0:
		return Cancelled, s.lineOf(matches[0].from)
	case len(exceptions) > 0 || len(s.find(m.doubts)) > 0:
		return Silent, s.Line
	}
	return Said, s.lineOf(hints[0].from)
}

// Says reports whether the sentence says it.
func (m Meaning) Says(s Sentence) bool {
	stance, _ := m.In(s)
	return stance == Said
}

// span is words[from:to].
type span struct{ from, to int }

func (s span) yieldsTo(exception span) bool {
	overlaps := exception.from < s.to && s.from < exception.to
	holds := s.from <= exception.from && exception.to <= s.to && s != exception
	return overlaps && !holds
}

// find lists the matches that reach into the sentence's own words.
func (s Sentence) find(p pattern) []span {
	var spans []span
	var ends []int
	for from := range s.words {
		ends = p(s.words, from, ends[:0])
		for _, to := range ends {
			if to > max(from, s.own) {
				spans = append(spans, span{from, to})
			}
		}
	}
	return spans
}
