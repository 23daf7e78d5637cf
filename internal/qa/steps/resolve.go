package steps

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// Call is a built-in step with its values.
type Call struct {
	// Step is the wording that it came from, which for a project's step is a line of the definition.
	Step gherkin.Step

	definition *definition
	values     map[string]phrase.Value
	test       test
	negated    bool
	inLines    bool
}

// Driver is the means that the call needs.
func (c Call) Driver() Driver { return c.definition.driver }

// Checks reports whether the call asserts something.
func (c Call) Checks() bool { return c.definition.look != nil }

func (c Call) is(t trait) bool { return c.definition.traits&t != 0 }

func (c Call) text(slot string) string { return c.values[slot].Text }

func (c Call) has(slot string) bool {
	_, ok := c.values[slot]
	return ok
}

// ErrUnknown means that no step has this wording.
var ErrUnknown = errors.New("no step has this wording")

// Resolve returns what a step means. The error wraps ErrUnknown, with a
// suggestion, or says why a known step cannot be used here.
func (c *Catalog) Resolve(step gherkin.Step) ([]Call, error) {
	calls, err := c.resolve(step, 0)
	if errors.Is(err, ErrUnknown) {
		err = fmt.Errorf("%w; did you mean: %s", err, c.suggestion(step))
	}
	return calls, err
}

func (c *Catalog) resolve(step gherkin.Step, depth int) ([]Call, error) {
	sentence := phrase.Read(step.Text)
	if calls, err := c.expand(step, sentence, depth); !errors.Is(err, ErrUnknown) {
		return calls, err
	}
	var found []Call
	for i := range c.builtin {
		if call, ok := c.match(&c.builtin[i], sentence); ok {
			found = append(found, call)
		}
	}
	if len(found) == 0 {
		return nil, ErrUnknown
	}
	// "I am on /page" goes there, except in a Then, where it checks.
	call := found[max(0, slices.IndexFunc(found, func(call Call) bool { return call.Checks() == (step.Kind == gherkin.Then) }))]
	call.Step = step
	onlyActs := !call.Checks() && !call.is(proves)
	if step.Kind == gherkin.Then && sentence.Expects && onlyActs {
		return nil, errors.New("this step would act and check nothing; make it a When, and check what follows from it")
	}
	if err := call.attach(); err != nil {
		return nil, err
	}
	return []Call{call}, call.validate()
}

func (c *Catalog) match(d *definition, sentence phrase.Sentence) (Call, bool) {
	values, ok := d.compiled.Match(sentence)
	call := Call{definition: d, values: values, test: d.implies, negated: sentence.Negated}
	if !ok || !d.takesPredicate() {
		return call, ok && (d.look != nil || !sentence.Negated)
	}
	for _, p := range c.predicates {
		if more, ok := p.compiled.Match(phrase.Rest(values["predicate"])); ok {
			delete(values, "predicate")
			maps.Copy(values, more)
			call.test, call.inLines = p.test, p.example == countsLines
			return call, true
		}
	}
	return call, false
}

// docSlot finds the slot that a doc string may fill, which a pattern writes as [{name}].
var docSlot = regexp.MustCompile(`\[\{\w+\}\]`)

// attach puts a doc string in its slot. What a step would ignore is refused.
func (c *Call) attach() error {
	slot := strings.Trim(docSlot.FindString(c.definition.pattern), "[{}]")
	if c.test.compares() {
		slot = "value"
	}
	doc, table := c.Step.Doc != nil, c.Step.Table != nil
	// A request needs a body only if the step announces one with a colon.
	isOptional := slot == "body" && !strings.HasSuffix(strings.TrimSpace(c.Step.Text), ":")
	needsValue := (slot != "" || c.is(takesTable)) && !c.has(slot) && !isOptional
	switch {
	case doc && (slot == "" || c.has(slot) || table):
		return errors.New("this step takes no doc string")
	case table && (!c.is(takesTable) || c.has(slot)):
		return errors.New("this step takes no table")
	case doc:
		c.values[slot] = phrase.Value{Text: *c.Step.Doc, Quoted: true}
	case !table && needsValue:
		return errors.New("this step needs a value, or a doc string or table below it")
	}
	return nil
}

func (c Call) validate() error {
	if err := c.test.validate(c.values["value"]); err != nil || c.definition.validate == nil {
		return err
	}
	return c.definition.validate(c)
}

// suggestion corrects a misspelt word, or else offers the nearest example.
func (c *Catalog) suggestion(step gherkin.Step) string {
	blank := func(text string) string { return phrase.MapQuoted(text, func(_, _ string) string { return `""` }) }
	isSyntax := func(r rune) bool { return strings.ContainsRune(" ()[]|", r) }
	entries := c.Entries()
	vocabulary := []string{"should", "not"}
	for _, entry := range entries {
		vocabulary = append(vocabulary, strings.FieldsFunc(entry.Pattern, isSyntax)...)
	}
	slices.Sort(vocabulary)
	vocabulary = slices.Compact(vocabulary)
	words := strings.Fields(step.Text)
	for i, word := range words[:min(len(words), 30)] {
		for _, known := range vocabulary {
			if !gherkin.Resembles(word, known) && !gherkin.Resembles(word, known+"s") {
				continue
			}
			corrected := step
			corrected.Text = strings.Join(slices.Concat(words[:i], []string{known}, words[i+1:]), " ")
			if _, err := c.resolve(corrected, 0); err == nil {
				return corrected.Text
			}
		}
	}
	blanked := each(entries, func(e Entry) string { return blank(e.Example) })
	nearest, _ := suggest.Nearest(blank(step.Text), blanked)
	return entries[slices.Index(blanked, nearest)].Example
}
