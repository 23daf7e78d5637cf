package steps

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

const within = " [(within|in) {within}]"

func browserSteps() []definition {
	const dialog = " the (dialog|alert|confirmation [dialog]|confirm dialog|prompt|popup)"
	const purpose = " [to (save|submit|confirm|cancel) [it|the (edit|change|changes)]]"
	step := func(pattern, example string, act actFunc) definition {
		return action(pattern, example, act).with(proves)
	}
	// A person is the subject of these, so that "Then the field clears" does not clear the field.
	personal := func(pattern, example string, act actFunc) definition {
		return step(pattern, example, act).with(byPerson)
	}
	return []definition{
		step("I press the {key:word} key", `I press the "Enter" key`, press),
		personal("I (press~|hit~) [the] {key:key} [key] [(in|on) {target}]"+purpose, "I press Enter", press).accepting(namesKey),
		personal("I (double-click~|double click~|doubleclick~) [on] {target} [to edit [it]]",
			`I double-click "Buy milk"`, do(browser.DoubleClick)),
		personal("I (right-click~|right click~) [on] {target}", `I right-click "Buy milk"`, do(browser.RightClick)),
		step("I (press~|click~|tap~) [on] {target}", `I click the "Remove" button in the row containing "Tea"`, click).
			with(repeats),
		step("I follow {target}", `I follow "Pancakes"`, do(browser.Click)).on(browser.Link),
		personal("I (hover~ [the mouse] [over|on]|mouse~ over|move~ (the|my) (mouse|cursor|pointer) over) {target}", `I hover over "Menu"`,
			do(browser.Hover)),
		personal("I focus [on] {target}", `I focus the "Title" field`, do(browser.Focus)),
		step("I fill [in] {target} with {value}"+within, `I fill in "Title" with "Soup"`, fillIn).on(browser.Field),
		step("I (type~|enter~) {value} (in|into) {target}", `I type "Soup" into the search field`, fillIn).on(browser.Field),
		step("I fill in [the] (following|form with)"+within, "I fill in the following:", fillInTable).with(takesTable).
			validatedBy(validatePairs),
		step("I (select~|choose~) {value} from {target} [list|menu]"+within, `I select "Metric" from "Units"`, fillIn).
			accepting(namesDropDown),
		personal("I (set~|change~|replace~) [the (text|value|contents) (of|in)] {target} (to|with) {value}",
			`I set the "Title" field to "Soup"`, fillIn).accepting(isKind(browser.Field)),
		personal("I (change~|replace~) (the|its) (text|value|contents) (to|with) {value}", `I replace the text with "Soup"`, fillIn),
		personal("I (type~|enter~) {value}", `I type "Soup"`, typeOn),
		personal("I (clear~|empty~) (the text|[the text (in|of|from)] {target})", `I clear the "Title" field`, fillIn).
			accepting(isKind(browser.Field)),
		step("I (check~|tick~|choose~) [off] {target} [off]"+within, `I check "Vegan"`, do(browser.Check)).on(browser.Checkbox).
			with(repeats),
		step("I (uncheck~|untick~) {target}", `I uncheck "Vegan"`, do(browser.Uncheck)).on(browser.Checkbox).with(repeats),
		personal("I toggle {target}", `I toggle "Vegan"`, do(browser.Click)).on(browser.Checkbox).with(repeats),
		personal("I (select~|choose~|switch~ to|go~ to|open~) {target}", `I select the "Active" filter`, click).
			accepting(isKind(browser.Clickable, browser.Link)),
		personal("I filter [the (list|todos|tasks|items)] (by|to) {target}", `I filter by "Active"`, do(browser.Click)).
			on(browser.Clickable),
		personal("I (upload~|attach~) [the file] {path} [(to|in|into|with|using|as) {target}]", `I upload "fixtures/a.csv" to "Recipes"`,
			upload),
		step("I (accept~|confirm~)"+dialog+" [with {value}]", "I accept the dialog", answer(true)),
		step("I (dismiss~|cancel~)"+dialog, "I dismiss the dialog", answer(false)),
		personal("I answer"+dialog+" with {value}", `I answer the prompt with "Soup"`, answer(true)),
	}
}

// isKind accepts a step whose target, if it names one, says that it is of one of these kinds.
func isKind(kinds ...browser.Kind) func(*Call) bool {
	return func(c *Call) bool { return c.target.Kind == "" || slices.Contains(kinds, c.target.Kind) }
}

// on makes a step take a bare name for an element of a kind, and refuse other kinds. A row stands for its checkbox.
func (d definition) on(kind browser.Kind) definition {
	return d.accepting(func(c *Call) bool {
		switch {
		case c.target.IsBareName(), kind == browser.Checkbox && c.target.Kind == browser.Field && strings.Contains(c.Step.Text, " box"):
			c.target.Kind = kind
		case c.target.Kind == browser.Row && kind == browser.Checkbox:
			c.target = browser.Target{Kind: kind, By: browser.Unnamed}.Within(c.target)
		}
		return c.target.Kind == kind || c.target.Kind == browser.Any
	})
}

func namesDropDown(c *Call) bool {
	isNamed := c.target.By == browser.ByName || c.target.By == browser.ByWords
	if isNamed && slices.Contains([]browser.Kind{browser.Any, browser.List, browser.Region}, c.target.Kind) {
		c.target.Kind = browser.Field
	}
	return c.target.Kind == browser.Field || c.target.Kind == browser.Any
}

// namesKey leaves a name in quotes, as in: I press "Delete", to the step that clicks.
func namesKey(c *Call) bool {
	_, isKey := browser.Key(c.text("key"))
	isClick := c.values["key"].Quoted && !regexp.MustCompile(`(?i)\bhits?\b|["'”’] key\b`).MatchString(c.Step.Text) &&
		(c.target.Kind == "" || c.target.IsBareName())
	return isKey && !isClick && (number(c.text("key")) == nil || c.values["key"].Quoted)
}

// patiently tries again while the page refuses, until the time for the last action's effect is up.
func (w *World) patiently(ctx context.Context, try func() error) error {
	for {
		began := time.Now()
		err := try()
		if _, refused := errors.AsType[*browser.RefusedError](err); !refused || began.After(w.deadline) {
			return err
		}
		if err := pause(ctx, pollEvery); err != nil {
			return err
		}
	}
}

// act waits for a target to be ready, and acts on it.
func (w *World) act(ctx context.Context, action browser.Action, target browser.Target, value string) error {
	return w.patiently(ctx, func() error {
		isSecret, err := w.browser.Do(ctx, action, target, value)
		if isSecret {
			w.settings.Secrets.Learn(value)
		}
		return err
	})
}

func do(action browser.Action) actFunc {
	return func(ctx context.Context, w *World, c Call) error { return w.act(ctx, action, c.target, "") }
}

var pressing = lazy.MustCompile(`(?i)\bpress(es)? ["'“‘](enter|return|escape|esc|tab|backspace|arrow\w+|\w+\+\w+)["'”’]\.?$`)

// click takes a button for a link and the other way round, since they often look alike.
// I press "Enter" is a key, unless a control has that name.
func click(ctx context.Context, w *World, c Call) error {
	target := c.target
	target.ControlsOnly = c.Step.Kind == gherkin.Then
	if pressing.MatchString(c.Step.Text) {
		page, err := w.browser.Look(ctx, browser.Target{Kind: browser.Clickable, Name: target.Name, ControlsOnly: true})
		if key, isKey := browser.Key(target.Name); isKey && err == nil && len(page.Elements) == 0 {
			return w.act(ctx, browser.Press, browser.Target{}, key)
		}
	}
	isNamed := target.By == browser.ByName || target.By == browser.ByWords
	if isNamed && (target.Kind == browser.Button || target.Kind == browser.Link) {
		if page, _ := w.browser.Look(ctx, target); len(page.Elements) == 0 { // the click reports any error
			target.Kind = browser.Clickable
		}
	}
	return w.act(ctx, browser.Click, target, "")
}

func press(ctx context.Context, w *World, c Call) error {
	key, _ := browser.Key(c.text("key"))
	return w.act(ctx, browser.Press, c.target, key)
}

// focusedField is the target of a step that types and names no field.
func focusedField() browser.Target { return browser.Target{Kind: browser.Field, By: browser.ByFocus} }

func typeOn(ctx context.Context, w *World, c Call) error {
	return w.act(ctx, browser.Type, focusedField(), c.text("value"))
}

func fillIn(ctx context.Context, w *World, c Call) error {
	if c.target.Kind == "" {
		c.target = focusedField()
	}
	return w.act(ctx, browser.Fill, c.target, c.text("value"))
}

func fillInTable(ctx context.Context, w *World, c Call) error {
	for _, row := range c.Step.Table {
		if err := w.act(ctx, browser.Fill, c.scoped(browser.Target{Kind: browser.Field, Name: row[0]}), row[1]); err != nil {
			return err
		}
	}
	return nil
}

// scoped adds the selector that ends a step to a target.
func (c Call) scoped(target browser.Target) browser.Target {
	if !c.has("within") {
		return target
	}
	return target.Within(browser.Target{Kind: browser.Any, By: browser.BySelector, Name: c.text("within")})
}

func upload(ctx context.Context, w *World, c Call) error {
	target := c.target
	switch {
	case target.Kind == "":
		target = browser.Target{Kind: browser.Any, By: browser.BySelector, Name: "input[type=file]"}
	case target.IsBareName():
		target.ControlsOnly = true
	}
	return w.patiently(ctx, func() error { return w.browser.Upload(ctx, target, w.path(c.text("path"))) })
}

func answer(accept bool) actFunc {
	return func(ctx context.Context, w *World, c Call) error {
		return w.patiently(ctx, func() error { return w.browser.AnswerDialog(ctx, accept, c.text("value")) })
	}
}
