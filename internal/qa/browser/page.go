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

// marked selects the element that the script last found.
const marked = "css=[data-helix-bench-target]"

// Page is what the browser shows.
type Page struct {
	URL, Title string
	// Status is the HTTP status, or 0 when it is not known.
	Status int
	// Text is the visible text of the part that was asked for, and Found is false if there is no such part.
	Text  string
	Found bool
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

type question struct {
	Kind   Kind   `json:"kind,omitempty"`
	Name   string `json:"name,omitempty"`
	Within string `json:"within,omitempty"`
}

type answer struct {
	Page
	Loading     bool
	BadSelector bool
	Matches     []Element
	// Names are those of the elements of the kind that did not match.
	Names []string
}

func (b *Browser) ask(ctx context.Context, q question) (answer, error) {
	var a answer
	given, _ := json.Marshal(q) // strings always encode
	function := fmt.Sprintf("() => encodeURIComponent(JSON.stringify((%s)(%s)))", script, given)
	reply, err := b.call(ctx, "evaluate", arguments{Function: function})
	if err != nil {
		return a, err
	}
	// The answer is escaped, so that it does not matter how the server prints a value.
	result, _ := url.PathUnescape(strings.Trim(section(reply, "Result"), `"'`))
	if err := json.Unmarshal([]byte(result), &a); err != nil {
		if b.dialog != "" {
			return a, b.explain("evaluate", "")
		}
		return a, fmt.Errorf("cannot read playwright-mcp's answer: %w", err)
	}
	switch {
	case a.BadSelector:
		return a, fmt.Errorf("%q is not a CSS selector", q.Within)
	case strings.HasPrefix(a.URL, "chrome-error:"):
		return a, errors.New("the browser could not load the page")
	case a.Loading:
		return a, errNavigating
	}
	return a, nil
}

// Read returns the page, with the text of what matches a CSS selector, or of all of it.
func (b *Browser) Read(ctx context.Context, within string) (Page, error) {
	a, err := b.ask(ctx, question{Within: within})
	return a.Page, err
}

// Snapshot returns the page's accessibility tree, for evidence.
func (b *Browser) Snapshot(ctx context.Context) string {
	reply, err := b.call(ctx, "snapshot", arguments{})
	if err != nil {
		return err.Error()
	}
	return section(reply, "Page") + "\n" + strings.Trim(strings.TrimPrefix(section(reply, "Snapshot"), "```yaml"), "`\n")
}

// Offers reports whether any visible element has a label. If none does, it returns the labels that there are.
func (b *Browser) Offers(ctx context.Context, kind Kind, name, within string) (found bool, others []string, err error) {
	a, err := b.ask(ctx, question{Kind: kind, Name: name, Within: within})
	return len(a.Matches) > 0, a.Names, err
}

// Find returns the one visible element with a label, which Click, Type and Select then act on.
func (b *Browser) Find(ctx context.Context, kind Kind, name, within string) (Element, error) {
	a, err := b.ask(ctx, question{Kind: kind, Name: name, Within: within})
	switch {
	case err != nil:
		return Element{}, err
	case !a.Found:
		return Element{}, &RefusedError{Reason: fmt.Sprintf("nothing visible matches %q", within)}
	case len(a.Matches) == 0:
		return Element{}, &RefusedError{Reason: fmt.Sprintf("no %s is named %q; the page has %q", kind, name, a.Names)}
	case len(a.Matches) > 1:
		return Element{}, fmt.Errorf(`%d elements are named %q; add: within "SELECTOR"`, len(a.Matches), name)
	}
	return a.Matches[0], nil
}

func (b *Browser) do(ctx context.Context, tool string, with arguments) error {
	_, err := b.call(ctx, tool, with)
	return err
}

// Go opens a URL.
func (b *Browser) Go(ctx context.Context, address string) error {
	return b.do(ctx, "navigate", arguments{URL: address})
}

// Back returns to the page before.
func (b *Browser) Back(ctx context.Context) error { return b.do(ctx, "navigate_back", arguments{}) }

// Click clicks what Find found.
func (b *Browser) Click(ctx context.Context) error {
	return b.do(ctx, "click", arguments{Target: marked})
}

// Type replaces the text of what Find found.
func (b *Browser) Type(ctx context.Context, text string) error {
	return b.do(ctx, "type", arguments{Target: marked, Text: &text})
}

// Select chooses an option of what Find found.
func (b *Browser) Select(ctx context.Context, option string) error {
	return b.do(ctx, "select_option", arguments{Target: marked, Values: []string{option}})
}

// Press presses a key, such as Enter.
func (b *Browser) Press(ctx context.Context, key string) error {
	return b.do(ctx, "press_key", arguments{Key: key})
}

// Answer accepts or dismisses the open dialog.
func (b *Browser) Answer(ctx context.Context, accept bool) error {
	return b.do(ctx, "handle_dialog", arguments{Accept: &accept})
}
