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

// Lists are named lists of phrases, which other phrases take in as <name>.
type Lists map[string][]string

// Book holds a file's meanings by name. They are compiled once, however many checks use them.
type Book map[string]Meaning

// NewBook compiles the lists and meanings that were read from a file's keys of
// those names. It refuses a bad phrase with its line, even one that nothing uses.
func NewBook(file yamlfile.File, lists Lists, wordings map[string]Wording, blanks ...string) (Book, error) {
	compiler, book := NewCompiler(lists, blanks...), Book{}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if _, err := compiler.list(name); err != nil {
			return nil, locate(file, err, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wordings)) {
		meaning, err := compiler.Compile(wordings[name])
		if err != nil {
			return nil, locate(file, err, name)
		}
		book[name] = meaning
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
	if err != nil {
		delete(c.done, name)
	}
	return parsed, err
}
