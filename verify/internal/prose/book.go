package prose

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Lists are named lists of phrases, which other phrases take in as <name>.
type Lists map[string][]string

// Book holds a file's meanings by name.
type Book map[string]Meaning

// NewBook compiles the lists and meanings that were read from a file's keys of
// those names. It refuses a bad phrase with its line, even one that nothing uses.
func NewBook(file yamlfile.File, lists Lists, wordings map[string]Wording) (Book, error) {
	c, book := compiler{file: file, lists: lists, done: map[string]pattern{}}, Book{}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		_, _ = c.list(name) // it is known, and a bad phrase goes to c.err
	}
	for _, name := range slices.Sorted(maps.Keys(wordings)) {
		book[name] = c.meaning(name, wordings[name])
	}
	return book, c.err
}

// NewMeaning compiles one meaning, and only the lists that it uses.
func NewMeaning(lists Lists, name string, wording Wording) (Meaning, error) {
	c := compiler{lists: lists, done: map[string]pattern{}}
	meaning := c.meaning(name, wording)
	return meaning, c.err
}

// Bind sets each target to the meaning of its name.
func (b Book) Bind(targets map[string]*Meaning) error {
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		meaning, known := b[name]
		if !known {
			return fmt.Errorf("artifacts.yaml: %w", suggest.Unknown("meaning", name, slices.Sorted(maps.Keys(b))))
		}
		*targets[name] = meaning
	}
	return nil
}

// compiler reads each list once, however many phrases use it, and keeps the first error.
type compiler struct {
	file  yamlfile.File
	lists Lists
	// done holds nil for a list that is being read.
	done map[string]pattern
	err  error
}

func (c *compiler) meaning(name string, w Wording) Meaning {
	key := func(key string, phrases []string) pattern { return c.phrases(phrases, "meanings", name, key) }
	return Meaning{
		name: name, says: key("says", w.Says), hints: key("hints", w.Hints), against: key("against", w.Against),
		unless: key("unless", w.Unless), doubts: key("doubts", w.Doubts), inCode: key("in_code", w.InCode),
		retracts: key("retracts", w.Retracts), topic: key("topic", w.Topic), hasTopic: len(w.Topic) > 0,
	}
}

// phrases compiles the entries at a place in the file.
func (c *compiler) phrases(phrases []string, place ...string) pattern {
	var options alternatives
	for i, phrase := range phrases {
		parser := phraseParser{rest: phrase, list: c.list}
		parser.choice(&options, "")
		if parser.err != nil && c.err == nil {
			c.err = c.file.At(fmt.Errorf("the phrase %q: %w", phrase, parser.err), append(place, strconv.Itoa(i))...)
		}
	}
	return options.pattern()
}

func (c *compiler) list(name string) (pattern, error) {
	phrases, known := c.lists[name]
	done, seen := c.done[name]
	switch {
	case !known:
		return nil, suggest.Unknown("list", name, slices.Sorted(maps.Keys(c.lists)))
	case !seen:
		c.done[name] = nil
		c.done[name] = c.phrases(phrases, "lists", name)
	case done == nil:
		return nil, fmt.Errorf("the list %q holds itself", name)
	}
	return c.done[name], nil
}
