package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

type response struct {
	*http.Response
	// text is the decoded body, and garbled is true if some of it could not be read.
	text    string
	garbled bool
	// checked is set once a step has judged the status, and stale once something else has acted.
	checked, stale bool
}

func responseSteps() []definition {
	status := func(pattern, example string, implies test) definition {
		return claim(pattern, example, implies, lookAtStatus).with(judgesStatus).validatedBy(validateNumber).accepting(namesItsReason)
	}
	const theStatus = "[the] ((response|response's) [HTTP] (status [code]|code)|[HTTP] status [code] [of the response])"
	const coded = " [a|an|the] [HTTP] ((status [code]|code) [of] {value} [{reason:rest}]|" +
		"{value} [{reason:rest}] (response|status [code]|error))"
	return []definition{
		status(theStatus, "the response status should be 200", ""),
		status("("+theStatus+"|the response) (be~|return~) [a] {value:count} {reason:rest}", "the status should be 404 Not Found", equals),
		status("the (response|request|server|API) (have~|return~|respond~ with|fail~ with)"+coded, "the response should have status 200",
			equals),
		status("the (request|server|API) (return~|respond~ with|fail~ with) [a] [HTTP] {value:count} [{reason:rest}]",
			"the server should respond with 404", equals),
		status("I (get~|receive~) [back] ("+coded+"|[a] {value:count} [{reason:rest}])", "I should get a 200 response", equals),
		claim("(a GET [request] (to|for|on)|GET|requesting|fetching) {url} (return~|respond~ with|give~)"+
			" [a] [status [code]] {value:count} [{reason:rest}]",
			"a GET request to /recipes/9 should return 404", equals, lookAfresh).with(standalone | judgesStatus).accepting(namesItsReason),
		claim("the (response|request) (be~ successful|succeed~)",
			"the response should be successful", holds, lookForSuccess).with(judgesStatus),
		claim("the (JSON [response]|response) (be~ valid (according to|against)|match~) (this|the [following]) [JSON] schema [{schema}]",
			`the JSON should be valid according to the schema '{"required": ["id"]}'`, holds, lookAtSchema),
		subject("the {url} endpoint", "the /health endpoint returns 200", lookAtEndpoint).with(standalone | judgesStatus),
		subject("the [response] header {header:word}", `the header "Content-Type" should contain "json"`, lookAtHeader),
		subject("the {header:word} [response] header", `the "Location" header should be "/recipes/1"`, lookAtHeader),
		subject("the [response] (content type|content-type) [header]", `the content type should contain "json"`, lookAtContentType),
		claim("the response have~ [a|the] (content type|content-type) [of] {value}", `the response should have content type "text/html"`,
			equals, lookAtContentType),
		claim("the response have~ (a|an|the) {header:word} header containing {value}",
			`the response should have a "Vary" header containing "Origin"`, contains, lookAtHeader),
		claim("the response (have~|include~|contain~) (a|an|the) ({header:word} header|header {header:word})",
			`the response should have a "Location" header`, exists, lookAtHeader),
		claim("the response (have~|include~|contain~) [a|an|the] ({header:word} header|header {header:word})"+
			" (of|equal to|set to|with [the] value) {value}",
			`the response should have the header "X-Total-Count" equal to 3`, equals, lookAtHeader),
		subject("the ([response] JSON [response] [(node|path|field|at) {path:word}]|response field {path:word})",
			`the JSON node "items[0].name" should be "flour"`, lookAtJSON).validatedBy(validatePath),
		claim("the [response] JSON [response] have~ {path} (equal to|with [the] value) {value}",
			`the JSON should have "name" equal to "Soup"`, equals, lookAtJSON).validatedBy(validatePath),
		subject("the [response] body", `the response body should be "ok"`, lookAtBody),
		subject("the response", `the response should contain "Pancakes"`, lookAtBody).validatedBy(validateNoStatus),
	}
}

// namesItsReason takes the words after a status only if they are its name, as in "404 Not Found".
func namesItsReason(c *Call) bool {
	code, _ := strconv.Atoi(c.text("value"))
	if c.has("reason") {
		return code > 0 && strings.EqualFold(strings.Trim(c.text("reason"), "()"), http.StatusText(code))
	}
	return c.values["value"].IsLiteral() || c.definition.takesPredicate()
}

// lookAfresh sends a GET, whatever the last request was.
func lookAfresh(ctx context.Context, w *World, c Call) (observation, error) {
	w.response = nil
	return lookAtEndpoint(ctx, w, c)
}

// lookAtContentType leaves out the charset where the story does.
func lookAtContentType(ctx context.Context, w *World, c Call) (observation, error) {
	c.values = map[string]phrase.Value{"header": {Text: "Content-Type"}}
	seen, err := lookAtHeader(ctx, w, c)
	kind, _, _ := strings.Cut(seen.text, ";")
	seen.aliases = []string{kind}
	return seen, err
}

var statusCode = lazy.MustCompile(`^[1-5]\d\d$`)

// validateNoStatus refuses "the response should not be 500", which any error page would pass.
func validateNoStatus(c Call) error {
	if c.test == equals && statusCode.MatchString(c.values["value"].String()) {
		return errors.New(`say which is meant: "the response status" or "the response body"`)
	}
	return nil
}

func (w *World) showResponse() {
	r := w.response
	var head strings.Builder
	fmt.Fprintf(&head, "%s %s\nHTTP %d %s\n", r.Request.Method, r.Request.URL.Redacted(), r.StatusCode, http.StatusText(r.StatusCode))
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if name != "Date" {
			fmt.Fprintf(&head, "%s: %s\n", name, strings.Join(r.Header[name], ", "))
		}
	}
	w.show("http", head.String()+"\n"+r.text)
}

// observeResponse fills in what every observation of the last response shares.
func (w *World) observeResponse(what, text string) observation {
	w.showResponse()
	seen := observation{what: what, text: text, holds: true, garbled: w.response.garbled}
	next, checkedNext := w.nextStatusCheck(HTTP)
	if next.has("url") { // the check of an endpoint may be about another response
		checkedNext = wantsStatus(next) && w.response.answers(next.text("url"))
	}
	if status := w.response.StatusCode; isErrorPage(status) && !w.response.checked && !checkedNext {
		seen.doubt = fmt.Sprintf("the status is %d; check the status too, if that is meant", status)
	}
	return seen
}

// crashDoubt, unless empty, says that something may be absent only because a request crashed before it could add it.
func (w *World) crashDoubt() string {
	_, checkedNext := w.nextStatusCheck(HTTP)
	if w.crashed == nil || w.crashed.checked || w.crashed == w.response && checkedNext {
		return ""
	}
	sent := w.crashed.Request
	return fmt.Sprintf("%s %s had the status %d; check that status too, if it is meant", sent.Method, sent.URL.Path, w.crashed.StatusCode)
}

// wantsStatus tells an endpoint that returns 200 from one that returns "200".
func wantsStatus(c Call) bool {
	want := c.values["value"]
	return !want.Quoted && number(want.Text) != nil
}

// answers reports whether this response stands for the path. A stale GET does not, since it can be sent again.
func (r *response) answers(path string) bool {
	if r == nil || r.stale && r.Request.Method == http.MethodGet {
		return false
	}
	path = withoutFragment(path)
	return path == r.Request.URL.Path || path == r.Request.URL.RequestURI()
}

// isErrorPage reports whether the body of a status is an error or redirect page. 401 and 403 are real answers.
func isErrorPage(status int) bool {
	return status >= 300 && status != http.StatusUnauthorized && status != http.StatusForbidden
}

func lookAtStatus(_ context.Context, w *World, _ Call) (observation, error) {
	w.response.checked = true
	return w.observeResponse("the response status", strconv.Itoa(w.response.StatusCode)), nil
}

func lookForSuccess(ctx context.Context, w *World, c Call) (observation, error) {
	seen, err := lookAtStatus(ctx, w, c)
	seen.what, seen.holds = "the response status to be 2xx", strings.HasPrefix(seen.text, "2")
	return seen, err
}

// lookAtEndpoint asks for a path, unless the last response came from it.
func lookAtEndpoint(ctx context.Context, w *World, c Call) (observation, error) {
	address, err := w.address(c.text("url"))
	if err == nil && !w.response.answers(c.text("url")) {
		err = w.exchange(ctx, request{method: http.MethodGet, url: address, headers: w.headers})
	}
	if err != nil {
		return observation{}, err
	}
	if wantsStatus(c) {
		return lookAtStatus(ctx, w, c)
	}
	seen, err := lookAtBody(ctx, w, c)
	seen.holds = w.response.StatusCode != http.StatusNotFound
	return seen, err
}

func lookAtHeader(_ context.Context, w *World, c Call) (observation, error) {
	name := c.text("header")
	values := w.response.Header.Values(name)
	seen := w.observeResponse(fmt.Sprintf("the header %q", name), strings.Join(values, ", "))
	seen.holds = len(values) > 0
	seen.secret = seen.text != "" && w.settings.Secrets.IsName(name)
	return seen, nil
}

func lookAtBody(_ context.Context, w *World, c Call) (observation, error) {
	seen := w.observeResponse("the response body", w.response.text)
	if strings.TrimSpace(seen.text) == "" && c.negated {
		seen.doubt = "the body is empty; say that it is empty, if that is meant"
	}
	// An encoder may write é as \u00e9, and < as \u003c.
	if document, ok := parseJSON(seen.text); ok && c.test == contains && !strings.Contains(seen.text, c.text("value")) {
		seen.text = document.encoded()
		if part, _ := parseJSON(c.text("value")); part.isComposite() && !strings.Contains(seen.text, c.text("value")) {
			seen.json = &document
		}
	}
	return seen, nil
}

func lookAtJSON(_ context.Context, w *World, c Call) (observation, error) {
	seen := w.observeResponse("the JSON", "")
	if c.has("path") {
		seen.what = fmt.Sprintf("the JSON node %q", c.text("path"))
	}
	document, ok := parseJSON(w.response.text)
	if !ok {
		seen.unreadable = fmt.Sprintf("HTTP %d with a body that is not JSON", w.response.StatusCode)
		return seen, nil
	}
	keys := keysOf(c.text("path"))
	found, err := document.at(keys)
	seen.json, seen.holds = found, found != nil
	if seen.holds {
		seen.text, seen.null = found.String(), found.value == nil
		text, _ := found.value.(string)
		seen.secret = text != "" && len(keys) > 0 && w.settings.Secrets.IsName(keys[len(keys)-1])
	} else if err != nil {
		seen.unreadable = err.Error()
	}
	return seen, nil
}

var knownDraft = lazy.MustCompile(`^$|^https?://json-schema\.org/draft-07/schema#$|^https://json-schema\.org/draft/2020-12/schema$`)

// lookAtSchema holds if the last response is valid by a JSON Schema.
func lookAtSchema(ctx context.Context, w *World, c Call) (observation, error) {
	schema, err := w.schema(c.text("schema"))
	if err != nil {
		return observation{}, fmt.Errorf("the schema cannot be used: %w", err)
	}
	seen, err := lookAtJSON(ctx, w, c)
	seen.what, seen.json = "the JSON to be valid by the schema", nil
	if err != nil || seen.unreadable != "" {
		return seen, err
	}
	var document any
	if err := json.Unmarshal([]byte(w.response.text), &document); err != nil {
		return seen, err
	}
	if fault := schema.Validate(document); fault != nil {
		seen.holds, seen.text = false, fault.Error()
	}
	return seen, nil
}

// schema reads a schema that is spelt out, or else the file with that path. It fetches no $ref.
func (w *World) schema(text string) (*jsonschema.Resolved, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		data, err := disk.Read(w.path(text), disk.MiB)
		if err != nil {
			return nil, err
		}
		if err := textfile.Check(text, data); err != nil {
			return nil, err
		}
		text = textfile.Decode(data)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, err
	}
	switch {
	case !knownDraft.MatchString(schema.Schema):
		return nil, fmt.Errorf("%s is neither draft 7 nor draft 2020-12", schema.Schema)
	case reflect.DeepEqual(schema, jsonschema.Schema{Schema: schema.Schema, Extra: schema.Extra, PropertyOrder: schema.PropertyOrder}):
		return nil, errors.New("it has no known keyword, so it checks nothing")
	}
	return schema.Resolve(nil)
}
