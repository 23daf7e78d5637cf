package steps

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// matches lists what a sentence can mean, in the order of the catalog.
func (c *Catalog) matches(step gherkin.Step, sentence phrase.Sentence) (found []Call) {
	readings := append([]mention{{rest: sentence}}, mentions(sentence)...)
	for i := range c.builtin {
		d := &c.builtin[i]
		for _, reading := range readings {
			if call, ok := c.match(d, step, reading); ok {
				found = append(found, call)
				break
			}
			if d.driver != Browser {
				break
			}
		}
	}
	return found
}

func (c *Catalog) match(d *definition, step gherkin.Step, reading mention) (Call, bool) {
	sentence := reading.rest
	values, ok := d.compiled.Match(sentence)
	if !ok {
		return Call{}, false
	}
	call := Call{Step: step, definition: d, words: sentence.Wording(), values: values, test: d.implies, target: reading.Target}
	call.negated, call.lasts = sentence.Negated != call.is(denies), sentence.Lasts
	call.expects, call.list = sentence.Expects, phrase.Values(values["values"])
	takesNot := d.look != nil && !call.is(neverDenied)
	switch {
	case sentence.Negated && !takesNot, call.is(byPerson) && isThing(values[phrase.Subject].Text):
		return call, false
	case reading.Kind != "" && !call.takesTarget(reading.named):
		return call, false
	case d.takesPredicate() && !c.readPredicate(&call), !call.readCount():
		return call, false
	}
	ok = d.accept == nil || d.accept(&call)
	if reading.Kind != "" {
		call.target = call.scoped(call.target)
		call.target.ControlsOnly = call.Checks() && call.target.Kind == browser.Clickable
	}
	return call, ok
}

// takesTarget reports whether the step is about one element or several, as its target is.
func (c Call) takesTarget(target named) bool {
	switch {
	case c.has("targets"):
		return target.article == "" && target.Nth == 0 && !target.IsBareName() && target.Kind != browser.WholePage
	case !c.has("target"):
		return false // the mark went into some other slot
	case c.Checks():
		return !target.isPlural
	}
	isSomeOne := target.article == "a" && target.By == browser.Unnamed
	return !target.isPlural && !isSomeOne && target.Kind != browser.WholePage
}

func (c *Catalog) readPredicate(call *Call) bool {
	for _, p := range c.predicates {
		if more, ok := p.compiled.Match(phrase.Rest(call.values["predicate"])); ok {
			delete(call.values, "predicate")
			maps.Copy(call.values, more)
			call.test, call.inLines = p.test, p.example == countsLines
			return true
		}
	}
	return false
}

// readCount reads "at least three", and refuses a count of things that are not the entries of a list.
func (c *Call) readCount() bool {
	if c.test != counts {
		return true
	}
	bounds := map[string]test{"at least": atLeast, "at most": atMost, "more than": above, "fewer than": below, "less than": below}
	c.bound = bounds[strings.ToLower(c.text("bound"))]
	word := strings.ToLower(c.text("value"))
	if !c.values["value"].Quoted && inFigures(word) != word {
		c.values["value"] = phrase.Value{Text: inFigures(word)}
	}
	if c.negated && (word == "no" || strings.Contains(c.words, " only ") || strings.Contains(c.words, " just ")) {
		return false
	}
	noun := strings.ToLower(c.text("counted"))
	if noun == "" || slices.Contains(strings.Split(rowNouns, "|"), singular(noun)) {
		return true
	}
	const notEntries = "status character char byte field key property time header second word error"
	isPlural := singular(noun) != noun || c.text("value") == "1"
	isEntry := nameWord.MatchString(noun) && !phrase.IsGrammar(noun) && !strings.Contains(notEntries, singular(noun))
	return c.Driver() == HTTP && isPlural && isEntry
}

func zero() phrase.Value { return phrase.Value{Text: "0"} }

// inFigures turns "three" into "3", and leaves any other word as it is.
func inFigures(word string) string {
	numbers := strings.Fields(phrase.Numbers)
	at := slices.Index(numbers, strings.ToLower(word))
	switch {
	case word == "no":
		return "0"
	case word == "a single":
		return "1"
	case at >= 0:
		return strconv.Itoa(at)
	}
	return word
}

// isThing reports whether the subject of a sentence is a part of the app, and not a person.
func isThing(subject string) bool {
	const things = "app application browser server api response request system service it"
	for word := range strings.FieldsSeq(strings.ToLower(subject)) {
		var thing named
		if thing.isKind(word) || strings.HasPrefix(word, `"`) || slices.Contains(strings.Fields(things), word) {
			return true
		}
	}
	return false
}
