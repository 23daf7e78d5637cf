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
	const beOn = "I (be~|stay~|remain~|land~|be~ (redirected|taken)) (on|at|to)"
	return []definition{
		subject("the [page|current|browser] (URL|path|address [bar])", "the URL stays on /cart", lookAtURL).validatedBy(validateURL),
		subject("the [URL|URL's] (fragment|hash)", `the URL fragment should be "#/active"`, lookAtFragment),
		claim(beOn+" [the] [page] {value} [page]", `I should be on "/recipes/1"`, equals, lookAtURL).validatedBy(validateURL),
		claim(beOn+" the (homepage|home page)", "I should be on the home page", holds, lookForHome),
		subject("the [page|page's|browser|document] title", `the page title should be "Recipes"`, lookAtTitle),
		claim("the page have~ the title {value}", `the page should have the title "Recipes"`, equals, lookAtTitle),
		subject("the page status [code]", "the page status should be 404", lookAtPageStatus).with(judgesStatus),
	}
}

// validateURL refuses the name of a page, which no URL is ever equal to.
func validateURL(c Call) error {
	value := c.text("value")
	isAddress := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "#") || strings.HasPrefix(value, "${") || ValidURL(value) == nil
	if c.test == equals && !isAddress {
		return fmt.Errorf("%q is neither a /path nor a URL", value)
	}
	return nil
}

// observePage fills in what every observation of a page shares.
func (w *World) observePage(page browser.Page, what string) observation {
	seen := observation{what: what, holds: true}
	checked := withoutFragment(page.URL) == withoutFragment(w.checkedPage.URL) && page.Status == w.checkedPage.Status
	_, checkedNext := w.nextStatusCheck(Browser)
	if isErrorPage(page.Status) && page.Status != 304 && !checked && !checkedNext {
		seen.doubt = fmt.Sprintf("the page's status is %d; check the page status too, if that is meant", page.Status)
	}
	return seen
}

func lookAtTitle(ctx context.Context, w *World, _ Call) (observation, error) {
	page, err := w.browser.Look(ctx, browser.Target{})
	seen := w.observePage(page, "the page title")
	seen.text = page.Title
	return seen, err
}

func lookAtPageStatus(ctx context.Context, w *World, _ Call) (observation, error) {
	page, err := w.browser.Look(ctx, browser.Target{})
	w.checkedPage = page
	return observation{what: "the page status", text: strconv.Itoa(page.Status), holds: true}, err
}

// lookAtURL leaves out the host, and for equality the query and an anchor, where the story does. A route in the fragment always counts.
func lookAtURL(ctx context.Context, w *World, c Call) (observation, error) {
	page, err := w.browser.Look(ctx, browser.Target{})
	seen := w.observePage(page, "the URL")
	seen.text = page.URL
	address, parseErr := url.Parse(page.URL)
	if parseErr != nil {
		return seen, err
	}
	places := []string{withoutFragment(page.URL)}
	below, isInApp := strings.CutPrefix(places[0], strings.TrimSuffix(withoutFragment(w.settings.BaseURL), "/")+"/")
	if isInApp && !strings.Contains(c.text("value"), "://") {
		seen.text = strings.TrimPrefix(page.URL, address.Scheme+"://"+address.Host)
		places = []string{address.Path, address.RequestURI(), "/" + below}
	}
	route, _, _ := strings.Cut(address.Fragment, "?")
	for _, place := range append(places, "") {
		for _, fragment := range []string{address.EscapedFragment(), address.Fragment, route} {
			seen.aliases = append(seen.aliases, place+"#"+fragment)
		}
	}
	if page.Anchored || strings.Trim(route, "!/") == "" {
		seen.aliases = append(seen.aliases, places...)
	}
	// An app whose address ends in "#/" has its paths after that.
	if isInApp && strings.Contains(w.settings.BaseURL, "#") {
		seen.aliases = append(seen.aliases, strings.TrimPrefix(route, "!"))
	}
	return seen, err
}

func lookAtFragment(ctx context.Context, w *World, _ Call) (observation, error) {
	page, err := w.browser.Look(ctx, browser.Target{})
	seen := w.observePage(page, "the URL's fragment")
	seen.text = strings.TrimPrefix(page.URL, withoutFragment(page.URL))
	seen.aliases = []string{strings.TrimPrefix(seen.text, "#")}
	return seen, err
}

func lookForHome(ctx context.Context, w *World, c Call) (observation, error) {
	seen, err := lookAtURL(ctx, w, c)
	seen.what, seen.holds = "the URL to be /", slices.Contains(seen.aliases, "/")
	return seen, err
}
