package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

const within = " [(within|in) {within}]"

type pageAction func(*World, context.Context, Call) error

func browserSteps() []definition {
	const goTo = "I (go~ to|visit~|open~|navigate~ to|be~ on)"
	step := func(pattern, example string, act pageAction) definition {
		return definition{pattern: pattern, example: example, act: inBrowser(act), proves: true}
	}
	form := step("I fill in [the] (following|form with)"+within, "I fill in the following:", (*World).fillForm)
	form.takes, form.validate = dataTable, validatePairs
	return []definition{
		action(goTo+" [the] [page] {url} [page]", `I go to "/recipes"`, (*World).visit),
		action(goTo+" the (homepage|home page)", "I am on the home page", (*World).visit),
		step("I go back", "I go back", func(w *World, ctx context.Context, _ Call) error { return w.browser.Back(ctx) }),
		step("I (reload~|refresh~) the page", "I reload the page", (*World).reload),
		step("I press the {key:word} key", `I press the "Enter" key`,
			func(w *World, ctx context.Context, c Call) error { return w.browser.Press(ctx, c.text("key")) }),
		step("I (press~|click~|tap~) [on] [the] [button|link] {name} [button|link]"+within, `I click "Save"`, click(browser.Clickable)),
		step("I follow [the] [link] {name} [link]"+within, `I follow "Pancakes"`, click(browser.Link)),
		step("I fill [in] [the] {name} [field] with {value}"+within, `I fill in "Title" with "Soup"`, (*World).fillField),
		step("I (type~|enter~) {value} (in|into) [the] {name} [field]"+within, `I type "Soup" into "Title"`, (*World).fillField),
		form,
		step("I (select~|choose~) {value} from [the] {name} [list|menu]"+within, `I select "Metric" from "Units"`, (*World).fillField),
		step("I (check~|tick~|choose~) [the] {name} [checkbox]"+within, `I check "Vegan"`, tick(true)),
		step("I (uncheck~|untick~) [the] {name} [checkbox]"+within, `I uncheck "Vegan"`, tick(false)),
		step("I (accept~|confirm~) the (dialog|alert|confirmation)", "I accept the dialog", answer(true)),
		step("I (dismiss~|cancel~) the (dialog|alert|confirmation)", "I dismiss the dialog", answer(false)),
	}
}

var errNoPage = errors.New(`no page is open; begin with: I go to "/path"`)

// inBrowser reports an action that the page refuses as a mismatch.
func inBrowser(act pageAction) actFunc {
	return func(w *World, ctx context.Context, c Call) (Evidence, error) {
		if w.browser == nil {
			return Evidence{}, errNoPage
		}
		err := act(w, ctx, c)
		if refused, ok := errors.AsType[*browser.RefusedError](err); ok {
			err = &Mismatch{Expected: "the page to allow this step", Observed: refused.Reason}
		}
		return Evidence{}, err
	}
}

func (w *World) visit(ctx context.Context, c Call) (Evidence, error) {
	address, err := w.address(c.text("url"))
	if err == nil && w.browser == nil {
		w.browser, err = browser.Open(w.life, w.settings.Root, w.settings.Browser)
	}
	if err != nil {
		return Evidence{}, err
	}
	return Evidence{}, w.browser.Go(ctx, address)
}

func (w *World) reload(ctx context.Context, _ Call) error {
	page, err := w.browser.Read(ctx, "")
	if err != nil {
		return err
	}
	return w.browser.Go(ctx, page.URL)
}

// find waits for an element to be ready for use. An option is waited for too, unless it is empty.
func (w *World) find(ctx context.Context, kind browser.Kind, name, scope, option string) (browser.Element, error) {
	for {
		began := time.Now()
		element, err := w.browser.Find(ctx, kind, name, scope)
		switch {
		case err != nil:
		case element.Disabled:
			err = &browser.RefusedError{Reason: fmt.Sprintf("%q is disabled", name)}
		case element.Options != nil && option != "" && !slices.Contains(element.Options, option):
			err = &browser.RefusedError{Reason: fmt.Sprintf("%q has no option %q, only %q", name, option, slices.Compact(element.Options))}
		}
		if _, refused := errors.AsType[*browser.RefusedError](err); !refused || began.After(w.deadline) {
			return element, err
		}
		if err := pause(ctx, pollEvery); err != nil {
			return element, err
		}
	}
}

func click(kind browser.Kind) pageAction {
	return func(w *World, ctx context.Context, c Call) error {
		if _, err := w.find(ctx, kind, c.text("name"), c.text("within"), ""); err != nil {
			return err
		}
		return w.browser.Click(ctx)
	}
}

func tick(on bool) pageAction {
	return func(w *World, ctx context.Context, c Call) error {
		box, err := w.find(ctx, browser.Checkbox, c.text("name"), c.text("within"), "")
		if err != nil || box.Checked == on {
			return err
		}
		return w.browser.Click(ctx)
	}
}

func answer(accept bool) pageAction {
	return func(w *World, ctx context.Context, _ Call) error { return w.browser.Answer(ctx, accept) }
}

func (w *World) fillField(ctx context.Context, c Call) error {
	return w.fill(ctx, c.text("name"), c.text("value"), c.text("within"))
}

func (w *World) fillForm(ctx context.Context, c Call) error {
	for _, row := range c.Step.Table {
		if err := w.fill(ctx, row[0], row[1], c.text("within")); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) fill(ctx context.Context, name, value, scope string) error {
	field, err := w.find(ctx, browser.Field, name, scope, value)
	switch {
	case err != nil:
		return err
	case field.Options != nil:
		return w.browser.Select(ctx, value)
	case field.Password:
		w.settings.Secrets.Learn(value)
	}
	return w.browser.Type(ctx, value)
}
