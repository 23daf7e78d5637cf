package steps

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/browser"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

func navigationSteps() []definition {
	const goTo = "I (go~ to|visit~|open~|navigate~ to|be~ on)"
	const front = " [the] [{app:word}] [list] (app|application|site|website|homepage|(home|main|start) page|page) [in (the|a|my) browser]"
	const button = "I (click~|press~|hit~|use~) [on] the (browser|browser's)"
	return []definition{
		action(goTo+" [the] [page] {url} [page]", `I go to "/recipes"`, visit).with(standalone),
		action(goTo+" the (homepage|home page)", "I am on the home page", visit).with(standalone),
		action("I (go~ to|visit~|open~|navigate~ to|be~ on|load~|launch~|have~ opened)"+front, "I open the app", visitFront).
			with(standalone | byPerson).accepting(namesTheApp),
		action("the [{app:word}] (app|application|site|page) be~ (open|opened|loaded) [in (the|a|my) browser]", "the app is open",
			visitFront).
			with(standalone | setsUp).accepting(namesTheApp),
		action("I (open~|load~|visit~) the (app|application|site) at {url}", `I open the app at "/#/active"`, visit).
			with(standalone | byPerson),
		action("I go back", "I go back", do(browser.Back)).with(proves),
		action("(I (go~|navigate~) back [(in|with) the browser [history]|to the previous page]|"+button+" back button)",
			"I go back to the previous page", do(browser.Back)).with(byPerson),
		action("(I (go~|navigate~) forward [in the browser [history]]|"+button+" forward button)", "I go forward", do(browser.Forward)).
			with(byPerson),
		action("I (reload~|refresh~) the page", "I reload the page", reload).with(proves),
		action("I (reload~|refresh~) [the (browser [page|tab]|app|tab|window)]", "I refresh the browser", reload).with(byPerson),
	}
}

// namesTheApp refuses "the login page", which only the project can know. A name such as TodoMVC is checked against the title.
func namesTheApp(c *Call) bool {
	name := c.text("app")
	isPage := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(name) + `( list)? page\b`).MatchString(c.Step.Text)
	isFront := ownName.MatchString(name) || slices.Contains([]string{"home", "main", "start"}, name)
	return !c.values["app"].IsLiteral() && !phrase.IsGrammar(name) && (isFront || !isPage)
}

func (w *World) load(ctx context.Context, path string) error {
	address, err := w.pageAddress(path)
	if err == nil && w.browser == nil {
		w.browser, err = browser.Open(w.life, w.settings.Root, w.settings.Browser)
	}
	if err != nil {
		return err
	}
	return w.browser.Load(ctx, address)
}

func visit(ctx context.Context, w *World, c Call) error { return w.load(ctx, c.text("url")) }

// visitFront opens the app's own address, and makes sure that it is the app that the step names.
func visitFront(ctx context.Context, w *World, c Call) error {
	name := strings.TrimSuffix(strings.ReplaceAll(strings.ToLower(c.text("app")), "-", ""), "s")
	if err := w.load(ctx, ""); err != nil || slices.Contains([]string{"", "home", "main", "start", "web"}, name) {
		return err
	}
	return w.patiently(ctx, func() error {
		page, err := w.browser.Look(ctx, browser.Target{})
		heading, _, _ := strings.Cut(page.Text, "\n")
		if err != nil || strings.Contains(strings.NewReplacer("-", "", " ", "").Replace(strings.ToLower(page.Title+heading)), name) {
			return err
		}
		reason := fmt.Sprintf(`the home page is titled %q, so it may not be %s; write: I go to "/path"`, page.Title, c.text("app"))
		return &browser.RefusedError{Reason: reason, Ours: true}
	})
}

func reload(ctx context.Context, w *World, _ Call) error {
	page, err := w.browser.Look(ctx, browser.Target{})
	if err != nil {
		return err
	}
	return w.browser.Load(ctx, page.URL)
}
