package steps

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"
)

func setupSteps() []definition {
	return []definition{
		{
			pattern: "the [{app:word}] [{kind:word}] be~ (running|up|available) (at|on) {url}",
			example: `the app is running at "http://localhost:4000"`, act: (*World).useApp, proves: true,
		},
		{
			pattern: "the (app|application|service|server|API|site) be~ (running|up)",
			example: "the app is running", act: (*World).useApp, proves: true,
		},
		setting("(the|a) [SQLite|PostgreSQL|Postgres] database [be~] [at] {address}", `the database is "data/app.db"`,
			func(w *World, c Call) { w.settings.Database = c.text("address") }),
		setting("the log file be~ [at] {path}", `the log file is "log/app.log"`,
			func(w *World, c Call) { w.settings.Log, w.logStart = c.text("path"), nil }),
		setting("I set [the] environment variable {name:word} to {value}", `I set the environment variable "LANG" to "C"`,
			func(w *World, c Call) { w.env[c.text("name")] = c.text("value") }),
		action("I wait [for] {seconds} second~", "I wait 2 seconds", (*World).wait),
	}
}

// setting makes an action that only changes the scenario's own state.
func setting(pattern, example string, set func(*World, Call)) definition {
	return action(pattern, example, func(w *World, _ context.Context, c Call) (Evidence, error) {
		set(w, c)
		return Evidence{}, nil
	})
}

func (*World) wait(ctx context.Context, c Call) (Evidence, error) {
	length, err := time.ParseDuration(c.text("seconds") + "s")
	if err != nil {
		return Evidence{}, fmt.Errorf("%q is not a number of seconds", c.text("seconds"))
	}
	return Evidence{}, pause(ctx, length)
}

// saving makes the step that keeps what a subject shows, for use as ${NAME}.
func saving(pattern, example string, look lookFunc) definition {
	name := func(c Call) string { return strings.Trim(c.text("as"), "{}") }
	return definition{
		pattern: "I (save~|store~|remember~) " + pattern + " as {as:word}", example: example,
		validate: func(c Call) error {
			if written := "${" + name(c) + "}"; variable.FindString(written) != written {
				return fmt.Errorf("%q is not a name in capitals, such as ORDER_ID", name(c))
			}
			return nil
		},
		act: func(w *World, ctx context.Context, c Call) (Evidence, error) {
			seen, err := look(w, ctx, c)
			value := strings.TrimSpace(seen.text)
			if err == nil && (value == "" || seen.null || seen.unreadable != "") {
				err = &Mismatch{Expected: seen.what + " to have a value", Observed: "none"}
			} else {
				w.saved[name(c)] = value
				w.settings.Secrets.LearnNamed(name(c)+" "+c.text("path")+" "+c.text("header"), value)
			}
			return seen.evidence, err
		},
	}
}

func (w *World) useApp(ctx context.Context, c Call) (Evidence, error) {
	if c.has("url") && !w.settings.ForceURL {
		w.settings.BaseURL = c.text("url")
	}
	address, err := w.address("")
	if err != nil {
		return Evidence{}, err
	}
	return Evidence{Tool: "http", Text: "GET " + address}, Probe(ctx, address)
}

// ValidURL refuses what is not the address of an app.
func ValidURL(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%q is not a URL such as http://localhost:4000", address)
	}
	return nil
}

// address is the URL of a path in the app. A whole URL is left as it is.
func (w *World) address(path string) (string, error) {
	if ValidURL(path) == nil {
		return path, nil
	}
	if w.settings.BaseURL == "" {
		return "", errNoURL
	}
	w.reached = true
	return strings.TrimSuffix(w.settings.BaseURL, "/") + "/" + strings.TrimPrefix(path, "/"), ValidURL(w.settings.BaseURL)
}
