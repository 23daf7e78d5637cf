package steps

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// A body past bodyLimit is refused, since a check on part of one could pass wrongly.
const bodyLimit = 16 * disk.MiB

type request struct {
	method, url, body string
	headers           http.Header
}

func requestSteps() []definition {
	const body = " [(with|containing) [the|a|this|the following] [JSON|form] [request] [body|data|fields|parameters|payload] [of] [{body}]]"
	const place = " [the] {url} [endpoint]"
	const headerValue = " (to|equal to|with value) {value:word}"
	sending := func(pattern, example string, validate func(Call) error) definition {
		return action(pattern+body, example, send).with(standalone | takesTable).validatedBy(validate)
	}
	return []definition{
		saving("the JSON (node|path|field) {path}", `I save the JSON node "id" as ID`, lookAtJSON),
		saving("the [response] header {header}", `I save the header "Location" as PLACE`, lookAtHeader),
		sending("I (send~|make~|issue~|perform~) [a|an] {method:word} [request] (to|for|on)"+place,
			`I send a POST request to "/recipes" with body '{"title": "Soup"}'`, validateRequest),
		sending("(a|an) {method:word} request be~ (sent|made) to"+place, `a GET request is sent to "/recipes"`, validateRequest),
		sending("I (request~ [{method:method}]|(call~|send~) {method:method})"+place, `I request "/recipes"`, validateTerse),
		sending("I {method:method} [to]"+place, "I GET /recipes", validateTerse),
		sending("I (fetch~|retrieve~|call~|{method:word} [to])"+place, "I delete /recipes/1", validateTerse).with(byPerson).
			accepting(namesMethodAndPath),
		action("I {method:word} [the] [JSON] [body] {body} to"+place, `I POST {"title": "Soup"} to /recipes`, send).
			with(standalone | byPerson).accepting(namesMethodAndPath),
		action("I [send~|make~] [a|an] {method:word} [request] [to]"+place+" (with [the fields]|setting) {fields:rest}",
			`I POST to /recipes with title "Soup" and servings 4`, send).with(standalone | byPerson).accepting(sendsFields),
		action("I follow the redirect", "I follow the redirect", followRedirect),
		setting("I (add~|set~) [the] [request] header {header:word}"+headerValue, `I set the header "Accept" to "text/plain"`, setHeader),
		setting("I (add~|set~) [the|a|an] {header:word} header"+headerValue, `I add "Accept" header equal to "text/plain"`, setHeader),
		setting("I authenticate as {user} with [the] password {password}", `I authenticate as "ann" with password "${PASSWORD}"`, logIn),
	}
}

func setHeader(w *World, c Call) {
	w.settings.Secrets.LearnNamed(c.text("header"), c.text("value"))
	w.headers.Set(c.text("header"), c.text("value"))
}

func logIn(w *World, c Call) {
	credentials := base64.StdEncoding.EncodeToString([]byte(c.text("user") + ":" + c.text("password")))
	w.settings.Secrets.Learn(c.text("password"), credentials)
	w.headers.Set("Authorization", "Basic "+credentials)
}

// namesMethodAndPath reads "posts" as POST, if what follows is a path.
func namesMethodAndPath(c *Call) bool {
	method := cmp.Or(strings.ToUpper(c.text("method")), http.MethodGet)
	for _, known := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		if method == known || method == known+"S" || method == known+"ES" {
			c.values["method"] = phrase.Value{Text: known}
			return strings.HasPrefix(c.text("url"), "/") || ValidURL(c.text("url")) == nil
		}
	}
	return false
}

var plainRequest = lazy.MustCompile(`^(?:(?:(?i:the|an?) )?\S+ )?(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|requests?|calls?) `)

// validateTerse keeps "Then the log shows GET /a" from being a request made by "the log shows".
func validateTerse(c Call) error {
	if c.Step.Kind == gherkin.Then && !plainRequest.MatchString(c.Step.Text) {
		return errors.New("this step would send a request and check nothing; put a value in quotes, or make the step a When")
	}
	return validateRequest(c)
}

func validateRequest(c Call) error {
	if c.has("method") && !slices.Contains(strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS"), strings.ToUpper(c.text("method"))) {
		return fmt.Errorf("%q is not an HTTP method", c.text("method"))
	}
	return validatePairs(c)
}

func validatePairs(c Call) error {
	if len(c.Step.Table) > 0 && len(c.Step.Table[0]) != 2 {
		return errors.New("this table has two columns: a name and a value")
	}
	return nil
}

// send takes a table as a form, and a text that reads as JSON as JSON.
func send(ctx context.Context, w *World, c Call) error {
	address, err := w.address(c.text("url"))
	if err != nil {
		return err
	}
	out := request{cmp.Or(strings.ToUpper(c.text("method")), http.MethodGet), address, c.text("body"), w.headers.Clone()}
	if c.fields != nil {
		out.body = fieldsAsJSON(c.fields)
	}
	form := url.Values{}
	for _, row := range c.Step.Table {
		form.Add(row[0], row[1])
	}
	kind := "application/x-www-form-urlencoded"
	trimmed := strings.TrimSpace(out.body)
	switch {
	case len(form) > 0 && out.method == http.MethodGet && strings.Contains(out.url, "?"):
		out.url += "&" + form.Encode()
	case len(form) > 0 && out.method == http.MethodGet:
		out.url += "?" + form.Encode()
	case len(form) > 0:
		out.body = form.Encode()
	case strings.HasPrefix(trimmed, "{"), strings.HasPrefix(trimmed, "["):
		kind = "application/json"
	}
	if out.body != "" {
		out.headers.Set("Content-Type", cmp.Or(out.headers.Get("Content-Type"), kind))
	}
	return w.exchange(ctx, out)
}

func followRedirect(ctx context.Context, w *World, _ Call) error {
	from, location := w.response.Request.URL, w.response.Header.Get("Location")
	next, err := from.Parse(location)
	if location == "" || err != nil {
		w.showResponse()
		return &Mismatch{"a redirect", fmt.Sprintf("HTTP %d with no Location", w.response.StatusCode)}
	}
	out := request{method: http.MethodGet, url: next.String()}
	if next.Host == from.Host {
		out.headers = w.headers
	}
	return w.exchange(ctx, out)
}

// exchange sends a request, and keeps its response for the checks that follow.
func (w *World) exchange(ctx context.Context, out request) error {
	body := proc.Buffer{Limit: bodyLimit}
	got, err := fetch(ctx, w.cookies, out)
	if err == nil {
		defer got.Body.Close()
		_, err = io.Copy(&body, got.Body)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", out.method, out.url, err)
	}
	w.response = &response{Response: got}
	if got.StatusCode >= http.StatusInternalServerError && w.crashed == nil && !w.checking {
		w.crashed = w.response
	}
	w.response.text, w.response.garbled = decode(body.String())
	w.showResponse()
	return nil
}

// fetch sends a request, and follows no redirect. The cookies may be nil.
func fetch(ctx context.Context, cookies http.CookieJar, out request) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(ctx, out.method, strings.ReplaceAll(out.url, " ", "%20"), strings.NewReader(out.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(sent.Header, out.headers.Clone())
	// No connection is kept, since the app may be restarted before the next request.
	sent.Close = true
	sent.Host = cmp.Or(out.headers.Get("Host"), sent.Host)
	client := http.Client{Jar: cookies, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	got, err := client.Do(sent)
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return got, err
}
