package steps

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
)

const (
	checksStatus   = "the response status should be 200"
	checksAnswer   = "I should get a 200 response"
	checksHaving   = "the response should have status 200"
	checksSuccess  = "the response should be successful"
	checksEndpoint = "the /health endpoint returns 200"
)

func httpSteps() []definition {
	const body = " [with [the|a|this|the following] [JSON|form] [body|data|fields|parameters] [{body}]]"
	header := func(pattern, example string) definition {
		return definition{driver: HTTP, pattern: pattern, example: example, act: func(w *World, _ context.Context, c Call) (Evidence, error) {
			w.Secrets.LearnNamed(c.text("header"), c.text("value"))
			w.headers.Set(c.text("header"), c.text("value"))
			return Evidence{}, nil
		}}
	}
	send := func(pattern, example string) definition {
		return definition{driver: HTTP, pattern: pattern + body, example: example, slot: "body", takes: docString | dataTable, vet: vetRequest, act: (*World).send}
	}
	terse := func(pattern, example string) definition {
		d := send(pattern, example)
		d.vet = vetTerse
		return d
	}
	return []definition{
		send("I (send~|make~) [a|an] {method:word} [request] to {url}", `I send a POST request to "/recipes" with body '{"title": "Soup"}'`),
		send("(a|an) {method:word} request be~ (sent|made) to {url}", `a GET request is sent to "/recipes"`),
		terse("I (request~ [{method:method}]|call~ {method:method}) {url}", `I request "/recipes"`),
		terse("I {method:method} [to] {url}", "I GET /recipes"),
		{driver: HTTP, pattern: "I follow the redirect", example: "I follow the redirect", act: (*World).followRedirect},
		header("I (add~|set~) [the] [request] header {header:word} (to|equal to|with value) {value:word}", `I set the header "Accept" to "text/plain"`),
		header("I (add~|set~) [the|a|an] {header:word} header (to|equal to|with value) {value:word}", `I add "Accept" header equal to "text/plain"`),
		{
			driver: HTTP, pattern: "I authenticate as {user} with [the] password {password}", example: `I authenticate as "ann" with password "${PASSWORD}"`,
			act: func(w *World, _ context.Context, c Call) (Evidence, error) {
				credentials := base64.StdEncoding.EncodeToString([]byte(c.text("user") + ":" + c.text("password")))
				w.Secrets.Learn(c.text("password"), credentials)
				w.headers.Set("Authorization", "Basic "+credentials)
				return Evidence{}, nil
			},
		},
		{driver: HTTP, pattern: "[the] (response (status [code]|code)|[HTTP] status [code])", example: checksStatus, vet: vetNumber, look: (*World).lookAtStatus},
		{driver: HTTP, pattern: "the response have~ [a|the] status [code] [of] {value}", example: checksHaving, implies: equals, vet: vetNumber, look: (*World).lookAtStatus},
		{
			driver: HTTP, example: checksAnswer, implies: equals, vet: vetNumber, look: (*World).lookAtStatus,
			pattern: "I (get~|receive~) [a|an] ({value} (response|status [code])|status [code] [of] {value})",
		},
		{driver: HTTP, pattern: "the (response|request) (be~ successful|succeed~)", example: checksSuccess, implies: holds, look: (*World).lookForSuccess},
		{
			driver: HTTP, pattern: "the (JSON [response]|response) (be~ valid (according to|against)|match~) (this|the [following]) [JSON] schema [{schema}]",
			example: `the JSON should be valid according to the schema '{"required": ["id"]}'`,
			slot:    "schema", takes: docString, implies: holds, look: (*World).lookAtShape,
		},
		{driver: HTTP, pattern: "the {url} endpoint", example: checksEndpoint, look: (*World).lookAtEndpoint},
		{driver: HTTP, pattern: "the [response] header {header:word}", example: `the header "Content-Type" should contain "json"`, look: (*World).lookAtHeader},
		{driver: HTTP, pattern: "the {header:word} [response] header", example: `the "Location" header should be "/recipes/1"`, look: (*World).lookAtHeader},
		{
			driver: HTTP, pattern: "the ([response] JSON [response] [(node|path|field|at) {path:word}]|response field {path:word})",
			example: `the JSON node "items[0].name" should be "flour"`, vet: vetPath, look: (*World).lookAtJSON,
		},
		{
			driver: HTTP, pattern: "the [response] JSON [response] have~ {path} (equal to|with [the] value) {value}",
			example: `the JSON should have "name" equal to "Soup"`, implies: equals, vet: vetPath, look: (*World).lookAtJSON,
		},
		{driver: HTTP, pattern: "the [response] body", example: `the response body should be "ok"`, look: (*World).lookAtBody},
		{driver: HTTP, pattern: "the response", example: `the response should contain "Pancakes"`, vet: vetNoStatus, look: (*World).lookAtBody},
	}
}

var plainRequest = regexp.MustCompile(`^(?:(?:(?i:the|an?) )?\S+ )?(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|requests?|calls?) `)

// vetTerse keeps "Then the log shows GET /a" from being a request made by "the log shows".
func vetTerse(c Call) error {
	if c.Step.Kind == gherkin.Then && !plainRequest.MatchString(c.Step.Text) {
		return errors.New("this step would send a request and check nothing; put a value in quotes, or make the step a When")
	}
	return vetRequest(c)
}

func vetRequest(c Call) error {
	if c.has("method") && !slices.Contains(strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS"), strings.ToUpper(c.text("method"))) {
		return fmt.Errorf("%q is not an HTTP method", c.text("method"))
	}
	return vetPairs(c)
}

var statusCode = regexp.MustCompile(`^[1-5]\d\d$`)

// vetNoStatus refuses "the response should not be 500", which any error page would pass.
func vetNoStatus(c Call) error {
	if c.test == equals && statusCode.MatchString(c.values["value"].String()) {
		return errors.New(`say which is meant: "the response status" or "the response body"`)
	}
	return nil
}

func vetPairs(c Call) error {
	if len(c.Step.Table) > 0 && len(c.Step.Table[0]) != 2 {
		return errors.New("this table has two columns: a name and a value")
	}
	return nil
}

// send takes a table as a form, and a text that reads as JSON as JSON.
func (w *World) send(ctx context.Context, c Call) (Evidence, error) {
	out := request{method: cmp.Or(strings.ToUpper(c.text("method")), http.MethodGet), body: c.text("body"), headers: w.headers.Clone()}
	var err error
	if out.url, err = w.address(c.text("url")); err != nil {
		return Evidence{}, err
	}
	form := url.Values{}
	for _, row := range c.Step.Table {
		form.Add(row[0], row[1])
	}
	kind := "application/x-www-form-urlencoded"
	switch trimmed := strings.TrimSpace(out.body); {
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

func (w *World) exchange(ctx context.Context, out request) (Evidence, error) {
	got, err := fetch(ctx, w.client, out)
	if w.response = got; err != nil {
		return Evidence{}, fmt.Errorf("%s %s: %w", out.method, out.url, err)
	}
	return got.evidence(), nil
}

func (w *World) followRedirect(ctx context.Context, _ Call) (Evidence, error) {
	if w.response == nil {
		return Evidence{}, errNoResponse
	}
	location := w.response.headers.Get("Location")
	next, err := w.response.url.Parse(location)
	if location == "" || err != nil {
		return w.response.evidence(), &Mismatch{Expected: "a redirect", Observed: fmt.Sprintf("HTTP %d with no Location", w.response.status)}
	}
	out := request{method: http.MethodGet, url: next.String()}
	if next.Host == w.response.url.Host {
		out.headers = w.headers.Clone()
	}
	return w.exchange(ctx, out)
}

var errNoResponse = errors.New("no request has been sent yet")

// lookAtResponse is the start of each look at the last response.
func (w *World) lookAtResponse(what string) (sight, error) {
	if w.response == nil {
		return sight{}, errNoResponse
	}
	seen := sight{what: what, holds: true, evidence: w.response.evidence()}
	if status := w.response.status; isAstray(status) && !w.checksStatus() {
		seen.doubt = fmt.Sprintf("the status is %d; check the status too, if that is meant", status)
	}
	return seen, nil
}

// checksStatus reports whether the scenario judges the status of the last response, and not just that of another.
func (w *World) checksStatus() bool {
	next, ok := w.nextCheck(checksStatus, checksAnswer, checksHaving, checksSuccess, checksEndpoint)
	if ok && next.definition.example == checksEndpoint {
		ok = wantsStatus(next) && w.response.answers(next.text("url"))
	}
	return ok || w.response.checked
}

// wantsStatus tells an endpoint that returns 200 from one that returns "200".
func wantsStatus(c Call) bool {
	want := c.values["value"]
	return !want.Quoted && number(want.Text) != nil
}

// answers reports whether this is what a path gives now. Only a GET can be sent again.
func (r *response) answers(path string) bool {
	return r != nil && (path == r.url.Path || path == r.url.RequestURI()) && (!r.overtaken || r.method != http.MethodGet)
}

// isAstray is true of a status whose body is not the thing that was asked for.
func isAstray(status int) bool {
	return status >= 300 && status != http.StatusUnauthorized && status != http.StatusForbidden
}

func (w *World) lookAtStatus(context.Context, Call) (sight, error) {
	if w.response == nil {
		return sight{}, errNoResponse
	}
	w.response.checked = true
	seen, err := w.lookAtResponse("the response status")
	seen.text = strconv.Itoa(w.response.status)
	return seen, err
}

func (w *World) lookForSuccess(ctx context.Context, c Call) (sight, error) {
	seen, err := w.lookAtStatus(ctx, c)
	seen.what, seen.holds = "the response status to be 2xx", strings.HasPrefix(seen.text, "2")
	return seen, err
}

// lookAtEndpoint asks for a path, unless the last response came from it.
func (w *World) lookAtEndpoint(ctx context.Context, c Call) (sight, error) {
	address, err := w.address(c.text("url"))
	if err == nil && !w.response.answers(c.text("url")) {
		_, err = w.exchange(ctx, request{method: http.MethodGet, url: address, headers: w.headers.Clone()})
	}
	if err != nil {
		return sight{}, err
	}
	if wantsStatus(c) {
		return w.lookAtStatus(ctx, c)
	}
	seen, err := w.lookAtBody(ctx, c)
	seen.holds = w.response.status != http.StatusNotFound
	return seen, err
}

func (w *World) lookAtHeader(_ context.Context, c Call) (sight, error) {
	seen, err := w.lookAtResponse(fmt.Sprintf("the header %q", c.text("header")))
	if err == nil {
		values := w.response.headers.Values(c.text("header"))
		seen.text, seen.holds = strings.Join(values, ", "), len(values) > 0
	}
	return seen, err
}

func (w *World) lookAtBody(_ context.Context, c Call) (sight, error) {
	seen, err := w.lookAtResponse("the response body")
	if err != nil {
		return seen, err
	}
	seen.text = w.response.body
	if strings.TrimSpace(seen.text) == "" && c.negated {
		seen.doubt = "the body is empty; say that it is empty, if that is meant"
	}
	// An encoder may write é as \u00e9, and < as \u003c.
	if document, err := parseJSON(seen.text); err == nil && c.test == contains && !strings.Contains(seen.text, c.text("value")) {
		seen.text = document.encoded()
	}
	return seen, nil
}

func (w *World) lookAtJSON(_ context.Context, c Call) (sight, error) {
	seen, err := w.lookAtResponse("the JSON")
	if err != nil {
		return seen, err
	}
	if c.has("path") {
		seen.what = fmt.Sprintf("the JSON node %q", c.text("path"))
	}
	document, err := parseJSON(w.response.body)
	if err != nil {
		seen.unreadable = fmt.Sprintf("HTTP %d with a body that is not JSON", w.response.status)
		return seen, nil
	}
	found, ok, err := document.at(keysOf(c.text("path")))
	if seen.holds = ok; ok {
		seen.json, seen.text, seen.null = &found, found.String(), found.value == nil
	} else if err != nil {
		seen.unreadable = err.Error()
	}
	return seen, nil
}
