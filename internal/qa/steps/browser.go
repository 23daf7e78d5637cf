package steps

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

const within = " [(within|in) {within}]"

func browserSteps() []definition {
	const goTo = "I (go~ to|visit~|open~|navigate~ to|be~ on)"
	step := func(pattern, example string, act actFunc) definition {
		return action(pattern, example, act).with(proves)
	}
	return []definition{
		action(goTo+" [the] [page] {url} [page]", `I go to "/recipes"`, visit).with(standalone),
		action(goTo+" the (homepage|home page)", "I am on the home page", visit).with(standalone),
		step("I go back", "I go back", do(browser.Back, "")),
		step("I (reload~|refresh~) the page", "I reload the page", reload),
		step("I press the {key:word} key", `I press the "Enter" key`, pressKey),
		step("I (press~|click~|tap~) [on] [the] [button|link] {name} [button|link]"+within, `I click "Save"`, click(browser.Clickable)),
		step("I follow [the] [link] {name} [link]"+within, `I follow "Pancakes"`, click(browser.Link)),
		step("I fill [in] [the] {name} [field] with {value}"+within, `I fill in "Title" with "Soup"`, fillIn),
		step("I (type~|enter~) {value} (in|into) [the] {name} [field]"+within, `I type "Soup" into "Title"`, fillIn),
		step("I fill in [the] (following|form with)"+within,
			"I fill in the following:", fillIn).with(takesTable).validatedBy(validatePairs),
		step("I (select~|choose~) {value} from [the] {name} [list|menu]"+within, `I select "Metric" from "Units"`, fillIn),
		step("I (check~|tick~|choose~) [the] {name} [checkbox]"+within, `I check "Vegan"`, tick(true)),
		step("I (uncheck~|untick~) [the] {name} [checkbox]"+within, `I uncheck "Vegan"`, tick(false)),
		step("I (accept~|confirm~) the (dialog|alert|confirmation)", "I accept the dialog", do(browser.Answer, "accept")),
		step("I (dismiss~|cancel~) the (dialog|alert|confirmation)", "I dismiss the dialog", do(browser.Answer, "dismiss")),
	}
}

func do(action browser.Action, value string) actFunc {
	return func(ctx context.Context, w *World, _ Call) error { return w.browser.Do(ctx, action, value) }
}

func pressKey(ctx context.Context, w *World, c Call) error {
	return w.browser.Do(ctx, browser.Press, c.text("key"))
}

func visit(ctx context.Context, w *World, c Call) error {
	address, err := w.address(c.text("url"))
	if err == nil && w.browser == nil {
		w.browser, err = browser.Open(w.life, w.settings.Root, w.settings.Browser)
	}
	if err != nil {
		return err
	}
	return w.browser.Do(ctx, browser.Go, address)
}

func reload(ctx context.Context, w *World, _ Call) error {
	page, err := w.browser.Read(ctx, browser.Query{})
	if err != nil {
		return err
	}
	return w.browser.Do(ctx, browser.Go, page.URL)
}

// element asks for the element that a step names.
func (c Call) element(kind browser.Kind) browser.Query {
	return browser.Query{Kind: kind, Name: c.text("name"), Within: c.text("within")}
}

// find waits for an element to be ready for use. An option is waited for too, unless it is empty.
func (w *World) find(ctx context.Context, q browser.Query, option string) (browser.Element, error) {
	for {
		began := time.Now()
		element, err := w.browser.Find(ctx, q)
		switch {
		case err != nil:
		case element.Disabled:
			err = browser.Refusef("%q is disabled", q.Name)
		case element.Options != nil && option != "" && !slices.Contains(element.Options, option):
			err = browser.Refusef("%q has no option %q, only %q", q.Name, option, slices.Compact(element.Options))
		}
		if _, refused := errors.AsType[*browser.RefusedError](err); !refused || began.After(w.deadline) {
			return element, err
		}
		if err := pause(ctx, pollEvery); err != nil {
			return element, err
		}
	}
}

func click(kind browser.Kind) actFunc {
	return func(ctx context.Context, w *World, c Call) error {
		if _, err := w.find(ctx, c.element(kind), ""); err != nil {
			return err
		}
		return w.browser.Do(ctx, browser.Click, "")
	}
}

func tick(on bool) actFunc {
	return func(ctx context.Context, w *World, c Call) error {
		box, err := w.find(ctx, c.element(browser.Checkbox), "")
		if err != nil || box.Checked == on {
			return err
		}
		return w.browser.Do(ctx, browser.Click, "")
	}
}

// fillIn fills the field that a step names, or each one in its table.
func fillIn(ctx context.Context, w *World, c Call) error {
	rows := c.Step.Table
	if rows == nil {
		rows = [][]string{{c.text("name"), c.text("value")}}
	}
	for _, row := range rows {
		name, value := row[0], row[1]
		field, err := w.find(ctx, browser.Query{Kind: browser.Field, Name: name, Within: c.text("within")}, value)
		if err != nil {
			return err
		}
		action := browser.Type
		if field.Options != nil {
			action = browser.Select
		} else if field.Password {
			w.settings.Secrets.Learn(value)
		}
		if err := w.browser.Do(ctx, action, value); err != nil {
			return err
		}
	}
	return nil
}
