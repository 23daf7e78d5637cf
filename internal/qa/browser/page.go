package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// script reads the page as a person sees it. The server's own snapshot is
// not used, since it also holds typed values, link targets and transparent text.
//
//go:embed page.js
var script string

// Page is what the browser shows.
type Page struct {
	URL, Title string
	// Status is the HTTP status, or 0 when it is not known.
	Status int
	// Text is the visible text of the part that was asked for, and Found is false if there is no such part.
	Text  string
	Found bool
	// Matches are the visible elements that were asked for, and Names the labels of all of their kind.
	Matches []Element
	Names   []string
}

// Kind is a family of elements that steps name by their labels.
type Kind string

// The kinds of element.
const (
	Clickable Kind = "button or link"
	Link      Kind = "link"
	Button    Kind = "button"
	Field     Kind = "field"
	Checkbox  Kind = "checkbox or radio button"
)

// Element is a control of the page.
type Element struct {
	Value                       string
	Checked, Disabled, Password bool
	// Options are those of a drop-down list.
	Options []string
}

// Query asks for the elements of a kind with a label, or else for text. Within, unless empty, is a CSS selector of where to look.
type Query struct {
	Kind   Kind   `json:"kind,omitempty"`
	Name   string `json:"name,omitempty"`
	Within string `json:"within,omitempty"`
}

// Read returns the page, with what the query asks for.
func (b *Browser) Read(ctx context.Context, q Query) (Page, error) {
	given, _ := json.Marshal(q) // strings always encode
	function := fmt.Sprintf("() => encodeURIComponent(JSON.stringify((%s)(%s)))", script, given)
	reply, err := b.call(ctx, "evaluate", arguments{Function: function})
	if err != nil {
		return Page{}, err
	}
	var answer struct {
		Page
		Loading, BadSelector bool
	}
	// The answer is escaped, so that it does not matter how the server prints a value.
	result, _ := url.PathUnescape(strings.Trim(section(reply, "Result"), `"'`))
	err = json.Unmarshal([]byte(result), &answer)
	switch {
	case err != nil && b.dialog != "":
		err = b.explain("evaluate", "")
	case err != nil:
		err = fmt.Errorf("cannot read playwright-mcp's answer: %w", err)
	case answer.BadSelector:
		err = fmt.Errorf("%q is not a CSS selector", q.Within)
	case strings.HasPrefix(answer.URL, "chrome-error:"):
		err = errors.New("the browser could not load the page")
	case answer.Loading:
		err = errNavigating
	}
	return answer.Page, err
}

// Snapshot returns the page's accessibility tree, for evidence.
func (b *Browser) Snapshot(ctx context.Context) string {
	reply, err := b.call(ctx, "snapshot", arguments{})
	if err != nil {
		return err.Error()
	}
	return section(reply, "Page") + "\n" + strings.Trim(strings.TrimPrefix(section(reply, "Snapshot"), "```yaml"), "`\n")
}

// Find returns the one visible element with a label, which Click, Type and Select then act on.
func (b *Browser) Find(ctx context.Context, q Query) (Element, error) {
	page, err := b.Read(ctx, q)
	switch {
	case err != nil:
		return Element{}, err
	case !page.Found:
		return Element{}, Refusef("nothing visible matches %q", q.Within)
	case len(page.Matches) == 0:
		return Element{}, Refusef("no %s is named %q; the page has %q", q.Kind, q.Name, page.Names)
	case len(page.Matches) > 1:
		return Element{}, fmt.Errorf(`%d elements are named %q; add: within "SELECTOR"`, len(page.Matches), q.Name)
	}
	return page.Matches[0], nil
}

// Action is a tool of the server that changes the page.
type Action string

// The actions.
const (
	Go     Action = "navigate"
	Back   Action = "navigate_back"
	Click  Action = "click"
	Type   Action = "type"
	Select Action = "select_option"
	Press  Action = "press_key"
	Answer Action = "handle_dialog"
)

// Do carries out an action. The value is its URL, text, option or key, or "accept" or "dismiss" for a dialog.
func (b *Browser) Do(ctx context.Context, action Action, value string) error {
	const found = "css=[data-helix-bench-target]" // the script's mark on what Find found
	with := map[Action]arguments{
		Go: {URL: value}, Press: {Key: value}, Answer: {Accept: new(value == "accept")},
		Click: {Target: found}, Type: {Target: found, Text: &value}, Select: {Target: found, Values: []string{value}},
	}
	_, err := b.call(ctx, string(action), with[action])
	return err
}
