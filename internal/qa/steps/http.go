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
	const headerValue = " (to|equal to|with value) {value:word}"
	send := func(pattern, example string, validate func(Call) error) definition {
		d := action(pattern+body, example, (*World).send)
		d.slot, d.takes, d.validate = "body", docString|dataTable, validate
		return d
	}
	status := func(pattern, example string, implies test) definition {
		return definition{pattern: pattern, example: example, implies: implies, validate: validateNumber, look: (*World).lookAtStatus}
	}
	return []definition{
		saving("the JSON (node|path|field) {path}", `I save the JSON node "id" as ID`, (*World).lookAtJSON),
		saving("the [response] header {header}", `I save the header "Location" as PLACE`, (*World).lookAtHeader),
		send("I (send~|make~) [a|an] {method:word} [request] to {url}",
			`I send a POST request to "/recipes" with body '{"title": "Soup"}'`, validateRequest),
		send("(a|an) {method:word} request be~ (sent|made) to {url}", `a GET request is sent to "/recipes"`, validateRequest),
		send("I (request~ [{method:method}]|call~ {method:method}) {url}", `I request "/recipes"`, validateTerse),
		send("I {method:method} [to] {url}", "I GET /recipes", validateTerse),
		action("I follow the redirect", "I follow the redirect", (*World).followRedirect),
		setting("I (add~|set~) [the] [request] header {header:word}"+headerValue, `I set the header "Accept" to "text/plain"`, setHeader),
		setting("I (add~|set~) [the|a|an] {header:word} header"+headerValue, `I add "Accept" header equal to "text/plain"`, setHeader),
		setting("I authenticate as {user} with [the] password {password}", `I authenticate as "ann" with password "${PASSWORD}"`, logIn),
		status("[the] (response (status [code]|code)|[HTTP] status [code])", checksStatus, ""),
		status("the response have~ [a|the] status [code] [of] {value}", checksHaving, equals),
		status("I (get~|receive~) [a|an] ({value} (response|status [code])|status [code] [of] {value})", checksAnswer, equals),
		claim("the (response|request) (be~ successful|succeed~)", checksSuccess, (*World).lookForSuccess),
		{
			pattern: "the (JSON [response]|response) (be~ valid (according to|against)|match~) " +
				"(this|the [following]) [JSON] schema [{schema}]",
			example: `the JSON should be valid according to the schema '{"required": ["id"]}'`,
			slot:    "schema", takes: docString, implies: holds, look: (*World).lookAtSchema,
		},
		subject("the {url} endpoint", checksEndpoint, (*World).lookAtEndpoint),
		subject("the [response] header {header:word}", `the header "Content-Type" should contain "json"`, (*World).lookAtHeader),
		subject("the {header:word} [response] header", `the "Location" header should be "/recipes/1"`, (*World).lookAtHeader),
		{
			pattern: "the ([response] JSON [response] [(node|path|field|at) {path:word}]|response field {path:word})",
			example: `the JSON node "items[0].name" should be "flour"`, validate: validatePath, look: (*World).lookAtJSON,
		},
		{
			pattern: "the [response] JSON [response] have~ {path} (equal to|with [the] value) {value}",
			example: `the JSON should have "name" equal to "Soup"`, implies: equals, validate: validatePath, look: (*World).lookAtJSON,
		},
		subject("the [response] body", `the response body should be "ok"`, (*World).lookAtBody),
		{pattern: "the response", example: `the response should contain "Pancakes"`, validate: validateNoStatus, look: (*World).lookAtBody},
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

var plainRequest = regexp.MustCompile(`^(?:(?:(?i:the|an?) )?\S+ )?(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|requests?|calls?) `)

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

var statusCode = regexp.MustCompile(`^[1-5]\d\d$`)

// validateNoStatus refuses "the response should not be 500", which any error page would pass.
func validateNoStatus(c Call) error {
	if c.test == equals && statusCode.MatchString(c.values["value"].String()) {
		return errors.New(`say which is meant: "the response status" or "the response body"`)
	}
	return nil
}

func validatePairs(c Call) error {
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

func (w *World) exchange(ctx context.Context, out request) (Evidence, error) {
	got, err := fetch(ctx, w.cookies, out)
	w.response = got
	if err != nil {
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
		return w.response.evidence(), &Mismatch{"a redirect", fmt.Sprintf("HTTP %d with no Location", w.response.status)}
	}
	out := request{method: http.MethodGet, url: next.String()}
	if next.Host == w.response.url.Host {
		out.headers = w.headers.Clone()
	}
	return w.exchange(ctx, out)
}

var errNoResponse = errors.New("no request has been sent yet")

// lookAtResponse fills in what every observation of the last response shares.
func (w *World) lookAtResponse(what string) (observation, error) {
	if w.response == nil {
		return observation{}, errNoResponse
	}
	seen := observation{what: what, holds: true, garbled: w.response.garbled, evidence: w.response.evidence()}
	if status := w.response.status; isErrorPage(status) && !w.checksStatus() {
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

// answers reports whether this response stands for the path. A stale GET does not, since it can be sent again.
func (r *response) answers(path string) bool {
	if r == nil || r.stale && r.method == http.MethodGet {
		return false
	}
	return path == r.url.Path || path == r.url.RequestURI()
}

// isErrorPage reports whether the body of a status is an error or redirect page. 401 and 403 are real answers.
func isErrorPage(status int) bool {
	return status >= 300 && status != http.StatusUnauthorized && status != http.StatusForbidden
}

func (w *World) lookAtStatus(context.Context, Call) (observation, error) {
	if w.response == nil {
		return observation{}, errNoResponse
	}
	w.response.checked = true
	seen, err := w.lookAtResponse("the response status")
	seen.text = strconv.Itoa(w.response.status)
	return seen, err
}

func (w *World) lookForSuccess(ctx context.Context, c Call) (observation, error) {
	seen, err := w.lookAtStatus(ctx, c)
	seen.what, seen.holds = "the response status to be 2xx", strings.HasPrefix(seen.text, "2")
	return seen, err
}

// lookAtEndpoint asks for a path, unless the last response came from it.
func (w *World) lookAtEndpoint(ctx context.Context, c Call) (observation, error) {
	address, err := w.address(c.text("url"))
	if err == nil && !w.response.answers(c.text("url")) {
		_, err = w.exchange(ctx, request{method: http.MethodGet, url: address, headers: w.headers.Clone()})
	}
	if err != nil {
		return observation{}, err
	}
	if wantsStatus(c) {
		return w.lookAtStatus(ctx, c)
	}
	seen, err := w.lookAtBody(ctx, c)
	seen.holds = w.response.status != http.StatusNotFound
	return seen, err
}

func (w *World) lookAtHeader(_ context.Context, c Call) (observation, error) {
	seen, err := w.lookAtResponse(fmt.Sprintf("the header %q", c.text("header")))
	if err == nil {
		values := w.response.headers.Values(c.text("header"))
		seen.text, seen.holds = strings.Join(values, ", "), len(values) > 0
		seen.secret = seen.text != "" && w.settings.Secrets.IsName(c.text("header"))
	}
	return seen, err
}

func (w *World) lookAtBody(_ context.Context, c Call) (observation, error) {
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

func (w *World) lookAtJSON(_ context.Context, c Call) (observation, error) {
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
	keys := keysOf(c.text("path"))
	found, ok, err := document.at(keys)
	seen.holds = ok
	if ok {
		seen.json, seen.text, seen.null = &found, found.String(), found.value == nil
		text, _ := found.value.(string)
		seen.secret = text != "" && len(keys) > 0 && w.settings.Secrets.IsName(keys[len(keys)-1])
	} else if err != nil {
		seen.unreadable = err.Error()
	}
	return seen, nil
}
