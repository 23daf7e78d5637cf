package steps

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

const checksPageStatus = "the page status should be 404"

func pageSteps() []definition {
	const beOn = "I (be~|stay~|remain~|land~|be~ redirected) (on|at|to)"
	check := func(pattern, example string, implies test, look lookFunc) definition {
		return definition{pattern: pattern, example: example, implies: implies, look: onPage(look)}
	}
	checkURL := func(pattern, example string, implies test) definition {
		d := check(pattern, example, implies, (*World).lookAtURL)
		d.validate = validateURL
		return d
	}
	checked := state(browser.Checkbox, "checked", func(e browser.Element) bool { return e.Checked })
	disabled := state(browser.Button, "disabled", func(e browser.Element) bool { return e.Disabled })
	enabled := state(browser.Button, "enabled", func(e browser.Element) bool { return !e.Disabled })
	return []definition{
		check("I see [the text|the message] [{value}]"+within, `I should see "Pancakes" within "main"`, contains, (*World).lookAtText),
		check("I see (a|an|the) {name} button"+within, `I should see a "Save" button`, holds, offered(browser.Button)),
		check("I see (a|an|the) {name} link"+within, `I should not see a "Log out" link`, holds, offered(browser.Link)),
		check("I see (a|an|the) {name} field"+within, `I should see a "Title" field`, holds, offered(browser.Field)),
		checkURL("the [page|current] (URL|path|address)", "the URL stays on /cart", ""),
		checkURL(beOn+" [the] [page] {value} [page]", `I should be on "/recipes/1"`, equals),
		check(beOn+" the (homepage|home page)", "I should be on the home page", holds, (*World).lookForHome),
		check("{value} be~ (visible|shown|displayed)"+within, `"Pancakes" should be visible`, contains, (*World).lookAtText),
		check("the [page] title", `the page title should be "Recipes"`, "", (*World).lookAtTitle),
		check("the page status [code]", checksPageStatus, "", (*World).lookAtPageStatus),
		check("the page", `the page should not show "Error"`, "", (*World).lookAtText),
		check("the (element {within}|{within} element)", `the element "#total" should be "15.00"`, "", (*World).lookAtText),
		check("the {name} [checkbox|radio button] be~ (checked|ticked)"+within, `the "Vegan" checkbox should be checked`, holds, checked),
		check("the {name} button be~ disabled"+within, `the "Save" button should be disabled`, holds, disabled),
		check("the {name} button be~ enabled"+within, `the "Save" button should be enabled`, holds, enabled),
		check("the {name} field"+within, `the "Title" field should be "Soup"`, "", (*World).lookAtField),
	}
}

// validateURL refuses the name of a page, which no URL is ever equal to.
func validateURL(c Call) error {
	value := c.text("value")
	isAddress := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "${") || ValidURL(value) == nil
	if c.test == equals && !isAddress {
		return fmt.Errorf("%q is neither a /path nor a URL", value)
	}
	return nil
}

// onPage makes a page that cannot be read yet fail every test, until the next look.
func onPage(look lookFunc) lookFunc {
	return func(w *World, ctx context.Context, c Call) (observation, error) {
		if w.browser == nil {
			return observation{}, errNoPage
		}
		seen, err := look(w, ctx, c)
		if refused, ok := errors.AsType[*browser.RefusedError](err); ok {
			seen.unreadable, err = refused.Reason, nil
		}
		return seen, err
	}
}

func (w *World) lookAtPage(ctx context.Context, what, scope string) (browser.Page, observation, error) {
	page, err := w.browser.Read(ctx, scope)
	seen := observation{what: what, holds: true}
	checked := page.URL == w.checkedPage.URL && page.Status == w.checkedPage.Status
	_, checkedNext := w.nextCheck(checksPageStatus)
	if isErrorPage(page.Status) && page.Status != 304 && !checked && !checkedNext {
		seen.doubt = fmt.Sprintf("the page's status is %d; check the page status too, if that is meant", page.Status)
	}
	return page, seen, err
}

func (w *World) lookAtTitle(ctx context.Context, _ Call) (observation, error) {
	page, seen, err := w.lookAtPage(ctx, "the page title", "")
	seen.text = page.Title
	return seen, err
}

func (w *World) lookAtPageStatus(ctx context.Context, _ Call) (observation, error) {
	page, err := w.browser.Read(ctx, "")
	w.checkedPage = page
	return observation{what: "the page status", text: strconv.Itoa(page.Status), holds: true}, err
}

func (w *World) lookAtText(ctx context.Context, c Call) (observation, error) {
	what := "the page"
	if c.has("within") {
		what = fmt.Sprintf("the element %q", c.text("within"))
	}
	page, seen, err := w.lookAtPage(ctx, what, c.text("within"))
	seen.text, seen.aliases = page.Text, []string{strings.ReplaceAll(page.Text, "\n", " ")}
	seen.isProse, seen.holds = true, page.Found
	if page.Found && page.Text == "" && !c.has("within") && c.negated {
		seen.doubt = "the page is blank"
	}
	return seen, err
}

// lookAtURL leaves out the host, and for equality the query, where the story does.
func (w *World) lookAtURL(ctx context.Context, c Call) (observation, error) {
	page, seen, err := w.lookAtPage(ctx, "the URL", "")
	seen.text = page.URL
	if address, parseErr := url.Parse(page.URL); parseErr == nil && !strings.Contains(c.text("value"), "://") {
		path, _ := strings.CutPrefix(page.URL, address.Scheme+"://"+address.Host)
		if base, ok := strings.CutPrefix(page.URL, strings.TrimSuffix(w.settings.BaseURL, "/")+"/"); ok {
			seen.text, seen.aliases = path, []string{address.Path, address.RequestURI(), "/" + base}
		}
	}
	return seen, err
}

func (w *World) lookForHome(ctx context.Context, c Call) (observation, error) {
	seen, err := w.lookAtURL(ctx, c)
	seen.what, seen.holds = "the URL to be /", slices.Contains(seen.aliases, "/")
	return seen, err
}

func (w *World) lookAtField(ctx context.Context, c Call) (observation, error) {
	field, err := w.browser.Find(ctx, browser.Field, c.text("name"), c.text("within"))
	if field.Password {
		w.settings.Secrets.Learn(field.Value, c.text("value"))
	}
	return observation{what: fmt.Sprintf("the field %q", c.text("name")), text: field.Value, holds: true}, err
}

// offered looks for a control. Like absent text, an absent control proves nothing on a blank page or an error page.
func offered(kind browser.Kind) lookFunc {
	return func(w *World, ctx context.Context, c Call) (observation, error) {
		seen, err := w.lookAtText(ctx, c)
		if err != nil {
			return seen, err
		}
		if !seen.holds {
			seen.unreadable = fmt.Sprintf("nothing visible matches %q", c.text("within"))
		}
		found, others, err := w.browser.Offers(ctx, kind, c.text("name"), c.text("within"))
		seen.what = fmt.Sprintf("%s to have a %s named %q", seen.what, kind, c.text("name"))
		seen.holds, seen.text = found, "it has one"
		if !found {
			seen.text = fmt.Sprintf("it has %q", others)
		}
		return seen, err
	}
}

// state looks at an element that has to be there, even if the check is negated.
func state(kind browser.Kind, word string, is func(browser.Element) bool) lookFunc {
	return func(w *World, ctx context.Context, c Call) (observation, error) {
		element, err := w.browser.Find(ctx, kind, c.text("name"), c.text("within"))
		seen := observation{what: fmt.Sprintf("%q to be %s", c.text("name"), word), holds: is(element), text: "it is not " + word}
		if seen.holds {
			seen.text = "it is " + word
		}
		return seen, err
	}
}
