package steps

import (
	"context"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

// rowSteps work a list as most pages have it worked. Each is a few plain actions.
func rowSteps() []definition {
	const some = " [a|an|the [following]|another|{count:count}] [new]"
	const noun = " (todo~|to-do~|task~|item~|entry~) [item~]"
	const called = " [called|named|titled|with [the] (text|title)] {values:values}"
	const inList = " [in (the|my) [todo] list]"
	const entry = some + " [" + noun + "]" + called + " [to (the|my) [todo] list]"
	step := func(pattern, example string, act actFunc) definition {
		return action(pattern, example, act).with(byPerson | needsScene)
	}
	return []definition{
		step("I (add~|create~|[have~] [already] (added|created))"+entry, `I add a todo "Buy milk"`, addRows).accepting(countsItsValues),
		step("I (enter~|submit~) {values:values} as a [new]"+noun, `I enter "Buy milk" as a new todo`, addRows),
		action("((I have|there be~)"+some+noun+called+"|"+some+noun+called+" [already] exist~|(the|my) [todo] list (contain~|have~)"+some+
			" ["+noun+"]"+called+")"+inList, `I have a todo "Buy milk"`, ensureRows).accepting(isGiven(countsItsValues)),
		action("{target} (be~|have~ been) [already] [marked [as]] {state:state}", `"Buy milk" is completed`, mark).
			with(repeats).accepting(isGiven(marksCompletion)),
		step("I mark {target} [as] {state:state}", `I mark "Buy milk" as completed`, mark).with(repeats).accepting(marksCompletion),
		step("I [have~] marked {target} [as] {state:state}", `I have marked "Buy milk" as done`, mark).with(repeats).
			accepting(marksCompletion),
		step("I (complete~|[have~] (completed|ticked|checked)) {target}", `I complete "Buy milk"`, mark).with(repeats).accepting(namesRow),
		step("I (delete~|remove~) {target}", `I delete "Buy milk"`, deleteRow).with(repeats).accepting(namesRow),
		step("I (rename~|edit~) {target} to [read|say] {value}", `I rename "Buy milk" to "Buy tea"`, renameRow).accepting(namesRow),
	}
}

// isGiven keeps a statement for an action only where it sets the scene. Anywhere else it is a check.
func isGiven(accept func(*Call) bool) func(*Call) bool {
	return func(c *Call) bool { return c.Step.Kind == gherkin.Given && !c.expects && accept(c) }
}

// countsItsValues refuses: I add 3 todos "A" and "B".
func countsItsValues(c *Call) bool {
	return !c.has("count") || sameNumber(inFigures(c.text("count")), strconv.Itoa(len(c.list)))
}

func namesRow(c *Call) bool {
	if c.target.IsBareName() {
		c.target.Kind = browser.Row
	}
	return c.target.Kind == browser.Row && !strings.HasPrefix(c.target.Name, "/")
}

func marksCompletion(c *Call) bool {
	state, _, _ := stateOf(strings.ToLower(c.text("state")), browser.Row)
	return state == browser.Completed && namesRow(c)
}

func addRows(ctx context.Context, w *World, c Call) error {
	for _, name := range c.list {
		if err := w.addRow(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// addRow types into the page's only field, and presses Enter.
func (w *World) addRow(ctx context.Context, name string) error {
	field := browser.Target{Kind: browser.Field, By: browser.Unnamed}
	if err := w.awaitOne(ctx, field); err != nil {
		return err
	}
	return w.submit(ctx, field, name)
}

// ensureRows adds the rows that are not there, and waits for each to show.
func ensureRows(ctx context.Context, w *World, c Call) error {
	for _, name := range c.list {
		row := browser.Target{Kind: browser.Row, Name: name}
		page, err := w.browser.Look(ctx, row)
		if err == nil && len(page.Elements) == 0 {
			err = w.addRow(ctx, name)
		}
		if err == nil {
			err = w.awaitOne(ctx, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *World) awaitOne(ctx context.Context, target browser.Target) error {
	return w.patiently(ctx, func() error {
		_, err := w.browser.LookAtOne(ctx, target)
		return err
	})
}

func (w *World) submit(ctx context.Context, field browser.Target, value string) error {
	if err := w.act(ctx, browser.Fill, field, value); err != nil {
		return err
	}
	return w.act(ctx, browser.Press, browser.Target{}, "Enter")
}

func mark(ctx context.Context, w *World, c Call) error {
	action := browser.Check
	if _, without, _ := stateOf(strings.ToLower(c.text("state")), browser.Row); without {
		action = browser.Uncheck
	}
	return w.act(ctx, action, browser.Target{Kind: browser.Checkbox, By: browser.Unnamed}.Within(c.target), "")
}

func deleteRow(ctx context.Context, w *World, c Call) error {
	return w.act(ctx, browser.Click, browser.Target{Kind: browser.Clickable, By: browser.ByWords, Name: "delete"}.Within(c.target), "")
}

// renameRow double-clicks a row, and fills in the field that this gives the focus.
func renameRow(ctx context.Context, w *World, c Call) error {
	text := c.target
	if c.target.By == browser.ByName {
		text = browser.Target{Kind: browser.Any, By: browser.ByText, Name: c.target.Name}.Within(c.target)
	}
	if err := w.act(ctx, browser.DoubleClick, text, ""); err != nil {
		return err
	}
	return w.submit(ctx, focusedField(), c.text("value"))
}
