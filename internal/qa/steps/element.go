package steps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

const (
	// visible and gone are the ways to say that something shows, and that it does not.
	visible = " (be~ (visible|shown|displayed|present|listed|there)|(stay~|remain~) (visible|listed)|appear~|reappear~|show~ up|exist~)"
	gone    = " (be~ (hidden|invisible|gone|absent|removed|deleted)|(stay~|remain~) hidden|disappear~|vanish~)"
	inPlace = " [(within|in|inside|on|from) {target}]"
	// amount is how many there are of something.
	amount = " [exactly|only|just|a total of|{bound:bound}] {value:count}"
)

func elementSteps() []definition {
	const text = "[the (text|message)] {value}"
	const order = " in [this|that] order"
	const lists = " (contain~|show~|list~|display~|have~|be~)"
	const beState = " (be~|become~|stay~|remain~|appear~) [(marked|shown|displayed) [as]|as] {state:state}"
	return []definition{
		claim("I see [the text|the message] [{value}]"+inPlace, `I should see "Pancakes" within "main"`, contains, lookAtText).
			accepting(namesPlace),
		claim(text+visible+inPlace, `"Pancakes" should be visible`, contains, lookAtText).accepting(namesPlace),
		claim(text+" (be~|stay~|remain~) (in|on) {target}", `"Pancakes" should be in the list`, contains, lookAtText).accepting(namesPart),
		claim(text+gone+inPlace, `"Pancakes" should disappear`, contains, lookAtText).with(denies).accepting(namesPlace),
		claim("I see (a|an|the) {value} message"+inPlace, `I should see a "Saved" message`, contains, lookAtText).accepting(namesPlace),

		claim("(I see|there be~)"+amount+" {targets}", `I should see 2 rows within "#cart"`, counts, lookAtCount),
		claim("the number of {targets} be~"+amount, "the number of rows should be 2", counts, lookAtCount),
		claim("(I see|{target} (show~|display~|read~|say~)) {value} {unit:word} left", "the footer should show 2 items left",
			contains, lookAtText).accepting(quotesWhatIsLeft),
		claim("I (start~|begin~) with (an empty [todo] list|no todos)", "I start with an empty list", counts, lookAtCount).
			accepting(meansNoRows),
		claim("I (see|have~) (no|any) {targets}", "I should not see any completed todos", counts, lookAtCount).accepting(meansNone),
		claim(amount+" {targets} (be~ (visible|shown|displayed|listed)|appear~|remain~)", "2 items should be shown", counts, lookAtCount),
		claim("I (only see|see only) [the] [todo~|item~] {values:values}"+inPlace, `I should see only "Tea" and "Milk"`, holds,
			lookForOnly).
			with(neverDenied).accepting(namesPlace),
		claim("only {values:values} (be~ (visible|shown|displayed|listed)|appear~|remain~)"+inPlace, `only "Tea" should be shown`, holds,
			lookForOnly).
			with(neverDenied).accepting(namesPlace),
		claim("{target} (only"+lists+"|"+lists+" (only|just)) {values:values}", `the list should show only "Tea"`, holds, lookForOnly).
			with(neverDenied).accepting(isKind(browser.List)),
		claim("({target}"+lists+"|I see|the (todos|items|rows) (be~ [listed|shown]|read)) {values:values}"+order,
			`the list should show "Tea" and "Milk" in that order`, holds, lookForOrder).
			with(neverDenied).accepting(namesPart),

		claim("(I see|there be~|the page (have~|show~|display~)) {target}", `I should see a "Save" button`, holds, lookForElement).
			with(repeats).accepting(namesThing),
		claim("{target}"+visible+" [(in|on) the (list|page)]", "the footer should be visible", holds, lookForElement).
			with(repeats).accepting(namesThing),
		claim("{target} (be~|stay~|remain~) (in|on) the (list|page)", `the todo "Tea" should be in the list`, holds, lookForElement).
			with(repeats).accepting(namesRow),
		claim("{target}"+gone+" [from the (list|page)]", `the "Save" button should be hidden`, holds, lookForElement).
			with(denies | repeats).accepting(namesThing),
		claim("the [todo] list (contain~|show~|include~|have~) {target}", `the list should contain a todo "Tea"`, holds, lookForElement).
			accepting(isKind(browser.Row)),

		claim("{target}"+beState+within, `the "Vegan" checkbox should be checked`, holds, lookAtState).with(repeats).accepting(namesState),
		claim("I see {target} [(marked|shown) as|as] {state:state}", `I should see "Tea" crossed out`, holds, lookAtState).
			with(neverDenied).accepting(namesState),
		claim("(all [the|of the]|every|each) {targets}"+beState, "all todos should be completed", holds, lookAtEach).
			with(neverDenied).accepting(namesState),
		claim("(no|none of the) {targets}"+beState, "no todo should be completed", holds, lookAtEach).
			with(denies | neverDenied).accepting(namesState),
		claim("{target} have~ [the] focus", `the "Title" field should have focus`, holds, lookAtState).accepting(meansState("focused")),
		claim("{target} (have~|(be~ (shown|displayed)|appear~) with) [a] (strikethrough|strike-through|line through it) [style]",
			`"Tea" should have a strikethrough`, holds, lookAtState).
			accepting(meansState("struck through")),
		claim("{target} have~ [the|a] ([CSS] class {value}|{value} class)", `the first row should have the class "late"`, holds,
			lookForClass),
		claim("{target} (have~|show~) [the|a] placeholder [text] {value}", `the field should have the placeholder "Search"`, equals,
			lookAtPlaceholder).
			accepting(isKind(browser.Field)),
		claim("({value} be~ {target}|{target} have~ the (title|label|name) {value})", `"Tea" should be the first item`, reads, lookAtText).
			accepting(func(c *Call) bool { return c.target.Kind == browser.Row && c.target.Nth != 0 }),
		subject("[the (text|value) of] {target}", `the counter should show "2 items left"`, lookAtText).accepting(namesPart),
	}
}

// namesPlace takes a bare name after "in" for a selector.
func namesPlace(c *Call) bool {
	if c.target.IsBareName() {
		c.target.By = browser.BySelector
		return strings.Contains(c.words, " in ") || strings.Contains(c.words, " within ")
	}
	return namesPart(c)
}

// namesPart refuses a bare name, which may be a text as well as a place, and a filter or a tab,
// since what "the Active filter" shows is not its own text.
func namesPart(c *Call) bool { return !c.target.IsBareName() && c.target.Kind != browser.Clickable }

// namesThing takes a bare name that has a place for a text.
func namesThing(c *Call) bool {
	isRowInList := c.target.Kind == browser.Row || !strings.HasSuffix(c.words, " the list")
	return c.target.Kind != browser.WholePage && isRowInList && (!c.target.IsBareName() || c.target.In != nil)
}

// observe looks at what a target names. Like absent text, an absent element proves nothing on a blank page.
func (w *World) observe(ctx context.Context, target browser.Target, look lookAtPage) (browser.Page, observation, error) {
	page, err := look(w.browser, ctx, target)
	seen := w.observePage(page, target.String())
	if page.Text == "" && len(page.Elements) == 0 {
		seen.doubt = "the page is blank"
	}
	return page, seen, err
}

type lookAtPage func(*browser.Browser, context.Context, browser.Target) (browser.Page, error)

func (w *World) observeAll(ctx context.Context, target browser.Target) (browser.Page, observation, error) {
	return w.observe(ctx, target, (*browser.Browser).Look)
}

// observeOne looks at an element that has to be there, even if the check is negated.
func (w *World) observeOne(ctx context.Context, target browser.Target) (browser.Element, observation, error) {
	page, seen, err := w.observe(ctx, target, (*browser.Browser).LookAtOne)
	if err != nil {
		return browser.Element{}, seen, err
	}
	return page.Elements[0], seen, nil
}

var digits = lazy.MustCompile(`-?\d+(?:[.,]\d+)*`)

// lookAtText reads the page, a field's value, or the text of an element. A selector may name several.
func lookAtText(ctx context.Context, w *World, c Call) (observation, error) {
	target := c.target
	isPage := target.Kind == "" || target.Kind == browser.WholePage
	page, seen, err := w.observeAll(ctx, target)
	message, isOpen := w.browser.OpenDialog()
	switch {
	case isOpen && target.Kind == browser.Dialog:
		return observation{what: "the dialog", text: message, isProse: true, holds: true}, nil
	case err != nil:
		return seen, err
	case isPage:
		seen.what, seen.text = "the page", page.Text
		if page.Text == "" && !c.negated {
			seen.doubt = w.observePage(page, "").doubt
		}
	case target.Kind == browser.List && page.Hidden, c.test == exists:
		seen.holds = c.test != exists || len(page.Elements) > 0
	case target.By == browser.BySelector:
		seen.text = strings.Join(each(page.Elements, func(e browser.Element) string { return e.Text }), "\n")
		seen.text, seen.holds = strings.TrimSpace(seen.text), len(page.Elements) > 0 || page.Hidden && c.countsEntries()
	default:
		element, _, err := w.observeOne(ctx, target)
		if err != nil {
			return seen, err
		}
		seen.text, page.Elements = element.Text, []browser.Element{element}
		if target.Kind == browser.Field || element.IsField && target.Kind == browser.Any {
			return w.observeValue(seen, element, c), nil
		}
	}
	seen.isProse, seen.aliases = true, []string{strings.ReplaceAll(seen.text, "\n", " ")}
	// "The counter is 2" is about the number in it.
	numbers := digits.FindAllString(seen.text, -1)
	if target.Kind == browser.Region && len(numbers) == 1 && !c.values["value"].Quoted {
		seen.aliases = append(seen.aliases, numbers[0])
	}
	document, _ := parseJSON(seen.text)
	isAboutRows := c.countsEntries() || c.test == isEmpty && target.Kind == browser.List
	if isAboutRows && seen.holds && !document.isList() {
		return w.countEntries(ctx, seen, page.Elements, isPage)
	}
	return seen, nil
}

func (w *World) observeValue(seen observation, field browser.Element, c Call) observation {
	if field.Password {
		w.settings.Secrets.Learn(field.Value, c.text("value"))
	}
	seen.text = field.Value
	return seen
}

func lookForElement(ctx context.Context, w *World, c Call) (observation, error) {
	page, seen, err := w.observeAll(ctx, c.target)
	if message, isOpen := w.browser.OpenDialog(); isOpen && c.target.Kind == browser.Dialog {
		isIt := c.target.Name == "" || c.target.Name == message
		return observation{what: seen.what + " to be visible", text: "a dialog says: " + message, holds: isIt}, nil
	}
	seen.what, seen.holds = seen.what+" to be visible", len(page.Elements) > 0
	seen.text = strings.TrimSuffix(fmt.Sprintf("%s %q", figure.Count(len(page.Elements), "visible element"), texts(page.Elements)), " []")
	// The page may draw its rows in a way that we do not know.
	isAnywhere := c.target.In == nil || c.target.In.Kind == browser.List && c.target.In.By == browser.Unnamed
	isNamedRow := c.target.Kind == browser.Row && c.target.Name != "" && c.target.Nth == 0
	if c.negated && isNamedRow && isAnywhere && slices.Contains(strings.Split(page.Text, "\n"), c.target.Name) {
		seen.holds, seen.text = true, "its text on the page"
	}
	return seen, err
}
