package steps

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
)

func pageSteps() []definition {
	const beOn = "I (be~|stay~|remain~|land~|be~ redirected) (on|at|to)"
	checked := state(browser.Checkbox, "checked", func(e browser.Element) bool { return e.Checked })
	disabled := state(browser.Button, "disabled", func(e browser.Element) bool { return e.Disabled })
	enabled := state(browser.Button, "enabled", func(e browser.Element) bool { return !e.Disabled })
	return []definition{
		claim("I see [the text|the message] [{value}]"+within, `I should see "Pancakes" within "main"`, contains, lookAtText),
		claim("I see (a|an|the) {name} button"+within, `I should see a "Save" button`, holds, offered(browser.Button)),
		claim("I see (a|an|the) {name} link"+within, `I should not see a "Log out" link`, holds, offered(browser.Link)),
		claim("I see (a|an|the) {name} field"+within, `I should see a "Title" field`, holds, offered(browser.Field)),
		subject("the [page|current] (URL|path|address)", "the URL stays on /cart", lookAtURL).validatedBy(validateURL),
		claim(beOn+" [the] [page] {value} [page]", `I should be on "/recipes/1"`, equals, lookAtURL).validatedBy(validateURL),
		claim(beOn+" the (homepage|home page)", "I should be on the home page", holds, lookForHome),
		claim("{value} be~ (visible|shown|displayed)"+within, `"Pancakes" should be visible`, contains, lookAtText),
		subject("the [page] title", `the page title should be "Recipes"`, lookAtTitle),
		subject("the page status [code]", "the page status should be 404", lookAtPageStatus).with(judgesStatus),
		subject("the page", `the page should not show "Error"`, lookAtText),
		subject("the (element {within}|{within} element)", `the element "#total" should be "15.00"`, lookAtText),
		claim("the {name} [checkbox|radio button] be~ (checked|ticked)"+within, `the "Vegan" checkbox should be checked`, holds, checked),
		claim("the {name} button be~ disabled"+within, `the "Save" button should be disabled`, holds, disabled),
		claim("the {name} button be~ enabled"+within, `the "Save" button should be enabled`, holds, enabled),
		subject("the {name} field"+within, `the "Title" field should be "Soup"`, lookAtField),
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

func (w *World) observePage(ctx context.Context, what, scope string) (browser.Page, observation, error) {
	page, err := w.browser.Read(ctx, browser.Query{Within: scope})
	seen := observation{what: what, holds: true}
	checked := page.URL == w.checkedPage.URL && page.Status == w.checkedPage.Status
	_, checkedNext := w.nextStatusCheck(Browser)
	if isErrorPage(page.Status) && page.Status != 304 && !checked && !checkedNext {
		seen.doubt = fmt.Sprintf("the page's status is %d; check the page status too, if that is meant", page.Status)
	}
	return page, seen, err
}

func lookAtTitle(ctx context.Context, w *World, _ Call) (observation, error) {
	page, seen, err := w.observePage(ctx, "the page title", "")
	seen.text = page.Title
	return seen, err
}

func lookAtPageStatus(ctx context.Context, w *World, _ Call) (observation, error) {
	page, err := w.browser.Read(ctx, browser.Query{})
	w.checkedPage = page
	return observation{what: "the page status", text: strconv.Itoa(page.Status), holds: true}, err
}

func lookAtText(ctx context.Context, w *World, c Call) (observation, error) {
	what := "the page"
	if c.has("within") {
		what = fmt.Sprintf("the element %q", c.text("within"))
	}
	page, seen, err := w.observePage(ctx, what, c.text("within"))
	seen.text, seen.aliases = page.Text, []string{strings.ReplaceAll(page.Text, "\n", " ")}
	seen.isProse, seen.holds = true, page.Found
	if page.Found && page.Text == "" && !c.has("within") && c.negated {
		seen.doubt = "the page is blank"
	}
	return seen, err
}

// lookAtURL leaves out the host, and for equality the query, where the story does.
func lookAtURL(ctx context.Context, w *World, c Call) (observation, error) {
	page, seen, err := w.observePage(ctx, "the URL", "")
	seen.text = page.URL
	if address, parseErr := url.Parse(page.URL); parseErr == nil && !strings.Contains(c.text("value"), "://") {
		path, _ := strings.CutPrefix(page.URL, address.Scheme+"://"+address.Host)
		if base, ok := strings.CutPrefix(page.URL, strings.TrimSuffix(w.settings.BaseURL, "/")+"/"); ok {
			seen.text, seen.aliases = path, []string{address.Path, address.RequestURI(), "/" + base}
		}
	}
	return seen, err
}

func lookForHome(ctx context.Context, w *World, c Call) (observation, error) {
	seen, err := lookAtURL(ctx, w, c)
	seen.what, seen.holds = "the URL to be /", slices.Contains(seen.aliases, "/")
	return seen, err
}

func lookAtField(ctx context.Context, w *World, c Call) (observation, error) {
	field, err := w.browser.Find(ctx, c.element(browser.Field))
	if field.Password {
		w.settings.Secrets.Learn(field.Value, c.text("value"))
	}
	return observation{what: fmt.Sprintf("the field %q", c.text("name")), text: field.Value, holds: true}, err
}

// offered looks for a control. Like absent text, an absent control proves nothing on a blank page or an error page.
func offered(kind browser.Kind) lookFunc {
	return func(ctx context.Context, w *World, c Call) (observation, error) {
		seen, err := lookAtText(ctx, w, c)
		if err != nil {
			return seen, err
		}
		if !seen.holds {
			seen.unreadable = fmt.Sprintf("nothing visible matches %q", c.text("within"))
		}
		page, err := w.browser.Read(ctx, c.element(kind))
		seen.what = fmt.Sprintf("%s to have a %s named %q", seen.what, kind, c.text("name"))
		seen.holds, seen.text = len(page.Matches) > 0, "it has one"
		if !seen.holds {
			seen.text = fmt.Sprintf("it has %q", page.Names)
		}
		return seen, err
	}
}

// state looks at an element that has to be there, even if the check is negated.
func state(kind browser.Kind, word string, is func(browser.Element) bool) lookFunc {
	return func(ctx context.Context, w *World, c Call) (observation, error) {
		element, err := w.browser.Find(ctx, c.element(kind))
		seen := observation{what: fmt.Sprintf("%q to be %s", c.text("name"), word), holds: is(element), text: "it is not " + word}
		if seen.holds {
			seen.text = "it is " + word
		}
		return seen, err
	}
}
