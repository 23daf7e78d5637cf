package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// namesState also says what a bare name is, since only some kinds can be in each state.
func namesState(c *Call) bool {
	state, without, ok := stateOf(strings.ToLower(c.text("state")), c.target.Kind)
	c.state, c.negated = state, c.negated != without
	if c.target.IsBareName() {
		kinds := map[browser.State]browser.Kind{
			browser.Checked: browser.Checkbox, browser.Completed: browser.Row, browser.Struck: browser.Row, browser.Editing: browser.Row,
		}
		c.target.Kind = cmp.Or(kinds[state], browser.Any)
	}
	return ok && c.target.Kind != browser.WholePage
}

func meansState(words string) func(*Call) bool {
	return func(c *Call) bool {
		c.values["state"] = phrase.Value{Text: words}
		return namesState(c)
	}
}

// judgeState fails both ways on an element that is only partly in the state.
func judgeState(seen observation, element browser.Element, state browser.State) (observation, error) {
	answer := element.States[state]
	name := seen.what
	seen.what, seen.holds = name+" to be "+string(state), answer == browser.Yes
	seen.text = map[browser.Answer]string{browser.Yes: "it is ", browser.No: "it is not "}[answer] + string(state)
	switch answer {
	case "":
		return seen, fmt.Errorf("%s has no single checkbox, so it is neither %s nor the opposite", name, state)
	case browser.Partly:
		seen.unreadable = fmt.Sprintf("a row whose checkbox and whose style disagree (checked: %s)", element.States[browser.Checked])
	}
	return seen, nil
}

func lookAtState(ctx context.Context, w *World, c Call) (observation, error) {
	element, seen, err := w.observeOne(ctx, c.target)
	if err != nil {
		seen.what += " to be " + string(c.state)
		return seen, err
	}
	return judgeState(seen, element, c.state)
}

// lookAtEach gives the first element that is not as the step says. There has to be at least one.
func lookAtEach(ctx context.Context, w *World, c Call) (observation, error) {
	page, all, err := w.observeAll(ctx, c.target)
	seen := observation{what: all.what + " to be " + string(c.state), unreadable: "that there is none"}
	for _, element := range page.Elements {
		seen, err = judgeState(all, element, c.state)
		seen.text = printable.Squeeze(element.Text) + ": " + seen.text
		if err != nil || seen.unreadable != "" || seen.holds == c.negated {
			break
		}
	}
	return seen, err
}

// lookForClass takes a bare name for its row, if it is in one.
func lookForClass(ctx context.Context, w *World, c Call) (observation, error) {
	element, seen, err := w.observeOne(ctx, c.target)
	classes := element.Classes
	if c.target.IsBareName() && err == nil {
		c.target.Kind = browser.Row
		var page browser.Page
		page, err = w.browser.Look(ctx, c.target)
		for _, row := range page.Elements {
			classes = append(classes, row.Classes...)
		}
	}
	seen.what += fmt.Sprintf(" to have the class %q", c.text("value"))
	seen.holds, seen.text = slices.Contains(classes, strings.TrimPrefix(c.text("value"), ".")), fmt.Sprintf("the classes %q", classes)
	return seen, err
}

func lookAtPlaceholder(ctx context.Context, w *World, c Call) (observation, error) {
	element, seen, err := w.observeOne(ctx, c.target)
	seen.what, seen.text = "the placeholder of "+seen.what, element.Placeholder
	return seen, err
}
