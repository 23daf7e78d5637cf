package steps

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

func setupSteps() []definition {
	return []definition{
		action("the [{app:word}] [{kind:word}] be~ (running|up|available) (at|on) {url}",
			`the app is running at "http://localhost:4000"`, useApp).with(proves),
		action("the (app|application|service|server|API|site) be~ (running|up)", "the app is running", useApp).with(proves),
		setting("(the|a) [SQLite|PostgreSQL|Postgres] database [be~] [at] {address}", `the database is "data/app.db"`,
			func(w *World, c Call) { w.settings.Database = c.text("address") }),
		setting("the log file be~ [at] {path}", `the log file is "log/app.log"`,
			func(w *World, c Call) { w.settings.Log, w.logStart = c.text("path"), nil }),
		setting("I set [the] environment variable {name:word} to {value}", `I set the environment variable "LANG" to "C"`,
			func(w *World, c Call) { w.env[c.text("name")] = c.text("value") }),
		action("I wait [for] {seconds} second~", "I wait 2 seconds", wait),
	}
}

// setting makes an action that only changes the scenario's own state.
func setting(pattern, example string, set func(*World, Call)) definition {
	return action(pattern, example, func(_ context.Context, w *World, c Call) error {
		set(w, c)
		return nil
	}).with(standalone)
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
	if written := "${" + savedName(c) + "}"; variable.FindString(written) != written {
		return fmt.Errorf("%q is not a name in capitals, such as ORDER_ID", savedName(c))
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

// address is the URL of a path in the app. A whole URL is left as it is.
func (w *World) address(path string) (string, error) {
	if ValidURL(path) == nil {
		return path, nil
	}
	if w.settings.BaseURL == "" {
		return "", errNoURL
	}
	w.App = w.settings.BaseURL
	return strings.TrimSuffix(w.settings.BaseURL, "/") + "/" + strings.TrimPrefix(path, "/"), ValidURL(w.settings.BaseURL)
}
