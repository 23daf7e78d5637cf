package prose

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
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
	m.blanks = maps.Collect(maps.All(m.blanks))
	m.blanks[blank] = filling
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
	var matches, hints []span
	if s.Code {
		matches = m.find(m.inCode, s)
	} else {
		matches, hints = m.find(m.says, s), m.find(m.hints, s)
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
func (m Meaning) find(p pattern, s Sentence) (spans []span) {
	in := &scan{words: s.words, blanks: m.blanks}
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

// Lists are named lists of phrases, which other phrases take in as <name>.
type Lists map[string][]string

// Book holds a file's meanings by name. They are compiled once, however many checks use them.
type Book map[string]Meaning

// NewBook compiles the lists and meanings that were read from a file's keys of
// those names. It refuses a bad phrase with its line, even one that nothing uses.
func NewBook(file yamlfile.File, lists Lists, wordings map[string]Wording, blanks ...string) (book Book, err error) {
	compiler, book := NewCompiler(lists, blanks...), Book{}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if _, err := compiler.list(name); err != nil {
			return nil, locate(file, err, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wordings)) {
		if book[name], err = compiler.Compile(wordings[name]); err != nil {
			return nil, locate(file, err, name)
		}
	}
	return book, nil
}

// Meaning finds a meaning by its name.
func (b Book) Meaning(name string) (Meaning, error) {
	meaning, known := b[name]
	if !known {
		return meaning, suggest.Unknown("meaning", name, slices.Sorted(maps.Keys(b)))
	}
	return meaning, nil
}

// Bind sets each target to the meaning of its name.
func (b Book) Bind(targets map[string]*Meaning) (err error) {
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		if *targets[name], err = b.Meaning(name); err != nil {
			return fmt.Errorf("artifacts.yaml: %w", err)
		}
	}
	return nil
}

// badPhrase is a fault in an entry of a list, or else of a key of a wording.
type badPhrase struct {
	error
	inList bool
	key    string
	index  int
}

func locate(file yamlfile.File, err error, meaning string) error {
	bad, _ := errors.AsType[badPhrase](err)
	if bad.inList {
		return file.At(err, "lists", bad.key, strconv.Itoa(bad.index))
	}
	return file.At(err, "meanings", meaning, bad.key, strconv.Itoa(bad.index))
}

// Compiler makes meanings, and reads each list once however many of them use it.
type Compiler struct {
	lists Lists
	// done holds nil for a list that is being read.
	done map[string]pattern
}

// NewCompiler returns a compiler of phrases that may use the lists, and the
// blanks: lists that match nothing until Meaning.Fill gives them phrases.
func NewCompiler(lists Lists, blanks ...string) *Compiler {
	c := &Compiler{lists: lists, done: make(map[string]pattern, len(lists))}
	for _, name := range blanks {
		c.done[name] = blank(name)
	}
	return c
}

// Compile refuses a malformed phrase, an unknown list and a list that holds itself.
func (c *Compiler) Compile(wording Wording) (meaning Meaning, err error) {
	compile := func(key string, phrases []string) (parsed pattern) {
		if err == nil {
			parsed, err = c.phrases(phrases, badPhrase{key: key})
		}
		return parsed
	}
	meaning = Meaning{
		says: compile("says", wording.Says), unless: compile("unless", wording.Unless),
		hints: compile("hints", wording.Hints), doubts: compile("doubts", wording.Doubts),
		inCode: compile("in_code", wording.InCode), retracts: compile("retracts", wording.Retracts),
	}
	return meaning, err
}

// phrases reports a fault at place, unless it lies in a list that they use.
func (c *Compiler) phrases(phrases []string, place badPhrase) (pattern, error) {
	var options alternatives
	for i, phrase := range phrases {
		parser := phraseParser{rest: phrase, list: c.list}
		err := parser.choice(&options, "")
		if _, placed := errors.AsType[badPhrase](err); placed {
			return nil, err
		}
		if err != nil {
			place.index, place.error = i, fmt.Errorf("the phrase %q: %w", phrase, err)
			return nil, place
		}
	}
	return options.pattern(), nil
}

func (c *Compiler) list(name string) (pattern, error) {
	phrases, known := c.lists[name]
	done, seen := c.done[name]
	switch {
	case done != nil:
		return done, nil
	case seen:
		return nil, fmt.Errorf("the list %q holds itself", name)
	case !known:
		names := slices.AppendSeq(slices.Collect(maps.Keys(c.done)), maps.Keys(c.lists))
		slices.Sort(names)
		return nil, suggest.Unknown("list", name, slices.Compact(names))
	}
	c.done[name] = nil
	parsed, err := c.phrases(phrases, badPhrase{inList: true, key: name})
	c.done[name] = parsed
	return parsed, err
}
