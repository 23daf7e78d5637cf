package steps

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

func setupSteps() []definition {
	return []definition{
		action("the [{app:word}] [{kind:word}] be~ (running|up|available) (at|on) {url}",
			`the app is running at "http://localhost:4000"`, useApp).with(proves),
		action("[the] [{app:word}] [REST] (app|application|service|server|API|site|json-server) be~ (running|up [and running]|available)",
			"the app is running", useApp).with(proves).accepting(namesNoOtherService),
		setting("(the|a) [SQLite|PostgreSQL|Postgres] database [be~] [at] {address}", `the database is "data/app.db"`,
			func(w *World, c Call) { w.settings.Database = c.text("address") }),
		setting("the log file be~ [at] {path}", `the log file is "log/app.log"`,
			func(w *World, c Call) { w.settings.Log, w.logStart = c.text("path"), nil }),
		setting("I set [the] environment variable {name:word} to {value}", `I set the environment variable "LANG" to "C"`,
			func(w *World, c Call) { w.env[c.text("name")] = c.text("value") }),
		action("I wait [for] {seconds} second~", "I wait 2 seconds", wait),
	}
}

// namesNoOtherService refuses "the payment service", which may be another program than the app.
func namesNoOtherService(c *Call) bool { return ownName.MatchString(c.text("app")) }

// ownName is a word that can only mean the app under test, as a product's name such as TodoMVC does.
var ownName = lazy.MustCompile(`^(?i:|the|web|api|rest|json|json-server|to-?dos?)$|\p{Ll}\p{Lu}`)

// setting makes an action that only changes the scenario's own state.
func setting(pattern, example string, set func(*World, Call)) definition {
	return action(pattern, example, func(_ context.Context, w *World, c Call) error {
		set(w, c)
		return nil
	}).with(standalone | onlySets)
}

func wait(ctx context.Context, _ *World, c Call) error {
	length, err := time.ParseDuration(c.text("seconds") + "s")
	if err != nil {
		return fmt.Errorf("%q is not a number of seconds", c.text("seconds"))
	}
	return pause(ctx, length)
}

// saving makes the step that keeps what a subject shows, for use as ${NAME}.
func saving(pattern, example string, look lookFunc) definition {
	save := func(ctx context.Context, w *World, c Call) error {
		seen, err := look(ctx, w, c)
		value := strings.TrimSpace(seen.text)
		if err == nil && (value == "" || seen.null || seen.unreadable != "") {
			return &Mismatch{seen.what + " to have a value", "none"}
		}
		w.saved[savedName(c)] = value
		w.settings.Secrets.LearnNamed(savedName(c)+" "+c.text("path")+" "+c.text("header"), value)
		return err
	}
	return action("I (save~|store~|remember~) "+pattern+" as {as:word}", example, save).validatedBy(validateSavedName)
}

func savedName(c Call) string { return strings.Trim(c.text("as"), "{}") }

func validateSavedName(c Call) error {
	if !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(savedName(c)) {
		return fmt.Errorf("%q is not a name, such as ORDER_ID", savedName(c))
	}
	return nil
}

func useApp(ctx context.Context, w *World, c Call) error {
	if c.has("url") && !w.settings.ForceURL {
		w.settings.BaseURL = c.text("url")
	}
	address, err := w.address("")
	if err != nil {
		return err
	}
	w.show("http", "GET "+address)
	return Probe(ctx, address)
}

// Probe returns an error unless an app answers at a URL. Any status counts, except a proxy's 502, 503 or 504.
func Probe(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	got, err := fetch(ctx, nil, request{method: http.MethodGet, url: url})
	if err != nil {
		return fmt.Errorf("the app is not running at %s: %w", url, err)
	}
	defer got.Body.Close()
	if got.StatusCode >= http.StatusBadGateway && got.StatusCode <= http.StatusGatewayTimeout {
		return fmt.Errorf("the app is not running at %s: HTTP %d", url, got.StatusCode)
	}
	return nil
}

// ValidURL refuses what is not the address of an app.
func ValidURL(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%q is not a URL such as http://localhost:4000", address)
	}
	return nil
}

var errNoURL = errors.New("nothing says where the app is; pass --base-url, set qa.base_url, or begin with: Given the app is running at URL")

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// address is the URL to request for a path in the app, or for a whole URL. A fragment is never sent.
func (w *World) address(path string) (string, error) {
	return w.below(withoutFragment(w.settings.BaseURL), withoutFragment(path))
}

// pageAddress is address for the browser. If the app's own ends in a fragment, a path without one is a route after it.
func (w *World) pageAddress(path string) (string, error) {
	base := w.settings.BaseURL
	switch {
	case !strings.Contains(path, "#"):
	case strings.HasPrefix(strings.TrimPrefix(path, "/"), "#") && strings.HasSuffix(withoutFragment(base), ".html"):
		path = withoutFragment(base) + strings.TrimPrefix(path, "/")
	default:
		base = withoutFragment(base)
	}
	return w.below(base, path)
}

func (w *World) below(base, path string) (string, error) {
	if ValidURL(path) == nil {
		return path, nil
	}
	if base == "" {
		return "", errNoURL
	}
	w.App = w.settings.BaseURL
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(path, "/"), ValidURL(base)
}
