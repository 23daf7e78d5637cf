package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// Call is a built-in step with its values.
type Call struct {
	// Step is the wording that it came from, which for a project's step is a line of the definition.
	Step gherkin.Step
	// Origin is for the caller, to know the call again in a Lapse.
	Origin int

	definition *definition
	// words is the sentence in lower case, without its target or the content of its quotes.
	words  string
	values map[string]phrase.Value
	// list, fields, target and state are what the slots of those names hold.
	list   []string
	fields []field
	target browser.Target
	state  browser.State

	// bound, unless empty, is how a count compares with its value.
	test, bound      test
	negated, inLines bool
	// lasts and expects are as in the sentence.
	lasts, expects bool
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

// Resolve returns what a step means in a scene. The error wraps ErrUnknown, with a
// suggestion if there is a near one, or says why a known step cannot be used here.
func (c *Catalog) Resolve(scene Scene, step gherkin.Step) ([]Call, error) {
	calls, err := c.resolve(scene, step, 0)
	if !errors.Is(err, ErrUnknown) {
		return calls, err
	}
	if meant := c.suggestion(scene, step); meant != "" {
		err = fmt.Errorf("%w; did you mean: %s", err, meant)
	}
	return nil, err
}

// resolve tries the step as it stands, and then as several. Every word of it has to be understood.
func (c *Catalog) resolve(scene Scene, step gherkin.Step, depth int) ([]Call, error) {
	calls, err := c.resolveWhole(scene, step, depth)
	if !errors.Is(err, ErrUnknown) || step.Attachment() != "" {
		return calls, err
	}
	if claim, ok := phrase.WithoutLead(step.Text); ok {
		step.Kind, step.Text = gherkin.Then, claim
		calls, err := c.resolve(scene, step, depth)
		if err != nil || slices.ContainsFunc(calls, func(call Call) bool { return !call.Checks() }) {
			return nil, ErrUnknown
		}
		return calls, nil
	}
	if calls, ok := c.resolveClause(scene, step, depth); ok {
		return calls, nil
	}
	for _, clauses := range phrase.Clauses(step.Text) {
		first, ok := c.resolveClause(scene, reworded(step, clauses[0]), depth)
		if !ok {
			continue
		}
		if rest, err := c.resolve(scene.After(first...), reworded(step, clauses[1]), depth); err == nil {
			return append(first, rest...), nil
		}
	}
	return nil, err
}

func reworded(step gherkin.Step, text string) gherkin.Step {
	step.Text = text
	return step
}

// resolveClause also takes a list of values, and a name without quotes in an action. In a check such a name could be anything.
func (c *Catalog) resolveClause(scene Scene, step gherkin.Step, depth int) ([]Call, bool) {
	if calls, err := c.resolveWhole(scene, step, depth); err == nil {
		return calls, true
	}
	if quoted, ok := phrase.QuoteName(step.Text); ok {
		calls, err := c.resolveWhole(scene, reworded(step, quoted), depth)
		if err == nil && len(calls) == 1 && calls[0].takesUnquotedName() {
			return calls, true
		}
	}
	var all []Call
	for _, text := range phrase.Each(step.Text) {
		calls, err := c.resolveWhole(scene, reworded(step, text), depth)
		if err != nil || len(calls) != 1 || calls[0].test != contains && !calls[0].is(repeats) {
			return nil, false
		}
		all = append(all, calls...)
	}
	return all, len(all) > 0
}

// takesUnquotedName is false for "I click Buy milk todo", whose last word may be no part of the name.
func (c Call) takesUnquotedName() bool {
	_, laterWords, _ := strings.Cut(c.target.Name, " ")
	endsInNoun := c.target.By == browser.ByName && isThing(laterWords)
	return c.Driver() == Browser && !c.Checks() && !c.is(standalone) && !endsInNoun
}

func (c *Catalog) resolveWhole(scene Scene, step gherkin.Step, depth int) ([]Call, error) {
	sentence := phrase.Read(step.Text)
	if calls, err := c.expand(scene, step, sentence, depth); !errors.Is(err, ErrUnknown) {
		return calls, err
	}
	found := c.matches(step, sentence.WithoutFiller())
	if len(found) == 0 {
		return nil, ErrUnknown
	}
	// "I am on /page" goes there, except in a Then, where it checks.
	found = prefer(found, func(call Call) bool { return call.Checks() == (step.Kind == gherkin.Then) })
	call := prefer(found, func(call Call) bool { return scene.Lacks(call) == nil })[0]
	if err := call.fits(scene); err != nil {
		return nil, err
	}
	if err := call.attach(); err != nil {
		return nil, err
	}
	return []Call{call}, call.validate()
}

// prefer keeps the calls that pass a test, if any does.
func prefer(calls []Call, test func(Call) bool) []Call {
	if !slices.ContainsFunc(calls, test) {
		return calls
	}
	return slices.DeleteFunc(calls, func(call Call) bool { return !test(call) })
}

// fits refuses a step that would do something other than it says, under its keyword or in its scene.
func (c Call) fits(scene Scene) error {
	isThen, isGiven := c.Step.Kind == gherkin.Then, c.Step.Kind == gherkin.Given
	isAboutRows := slices.Contains([]browser.Kind{browser.Row, browser.List}, c.target.Kind) && !strings.Contains(c.words, " see")
	hasLooseName := c.target.By == browser.ByWords || c.target.By == browser.Unnamed
	switch {
	case isThen && !c.Checks() && (c.expects && !c.is(proves) || c.is(setsUp)):
		return errors.New("this step would act and check nothing; make it a When, and check what follows from it")
	case isGiven && c.Checks() && isAboutRows && !c.expects && !c.expectsNothing():
		return fmt.Errorf("%w that sets a list up; use an action, or say \"should\" to check it", ErrUnknown)
	case (hasLooseName || c.is(needsScene)) && scene.Lacks(c) != nil:
		return fmt.Errorf("%w here, where %w", ErrUnknown, scene.Lacks(c))
	}
	return nil
}

// docSlot finds the slot that a doc string may fill, which a pattern writes as [{name}].
var docSlot = lazy.MustCompile(`\[\{\w+\}\]`)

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
