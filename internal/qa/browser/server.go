package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// RefusedError means that the page, as it is, does not allow an action or a look, though it may in a moment.
// Any other error is a fault of the step or the tools, or an app that cannot be reached.
type RefusedError struct {
	Reason string
	// Ours is true if the page may be working, and it is we who cannot get at the element.
	Ours bool
	// NoList is true if the page has no list that we know for one: it is empty, or of another make.
	NoList bool
}

func (e *RefusedError) Error() string { return e.Reason }

func refusef(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// errNavigating is a page that went away while it was read.
var errNavigating = refusef("the page is still loading")

// errInterrupted is code that has given no answer, since it opened a dialog or a file chooser.
var errInterrupted = errors.New("a dialog opened")

type arguments struct {
	URL        string   `json:"url,omitempty"`
	Code       string   `json:"code,omitempty"`
	Paths      []string `json:"paths,omitempty"`
	Accept     *bool    `json:"accept,omitempty"`
	PromptText string   `json:"promptText,omitempty"`
}

func (b *Browser) call(ctx context.Context, tool string, with arguments) (string, error) {
	result, err := b.session.CallTool(ctx, &mcp.CallToolParams{Name: "browser_" + tool, Arguments: with})
	if err != nil {
		return "", fmt.Errorf("playwright-mcp: %w", cmp.Or(context.Cause(ctx), err))
	}
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	reply := strings.Join(texts, "")
	b.modal = section(reply, "Modal state")
	if result.IsError {
		return "", b.explain(tool, section(reply, "Error"))
	}
	return reply, nil
}

// explain turns the server's error into a RefusedError if the page is the cause.
func (b *Browser) explain(tool, message string) error {
	switch {
	case b.modal != "":
		return b.blocked()
	case strings.Contains(message, "Execution context was destroyed"):
		return errNavigating
	case strings.Contains(message, "related modal state"):
		return refusef("no dialog is open")
	}
	return fmt.Errorf("browser_%s: %s", tool, strings.Replace(message, "browserBackend.callTool: ", "", 1))
}

func (b *Browser) blocked() error {
	return refusef("a dialog is open: %s", strings.TrimPrefix(strings.Split(b.modal, ": can be handled")[0], "- "))
}

var dialogMessage = lazy.MustCompile(`(?s)dialog with message "(.*)"\]: can be handled`)

// OpenDialog returns the message of the alert or question that was open at the last call.
func (b *Browser) OpenDialog() (message string, ok bool) {
	match := dialogMessage.FindStringSubmatch(b.modal)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// evaluate has the server run a JavaScript expression, in which page is Playwright's and input is data, and decodes its value.
func evaluate[Input, Output any](ctx context.Context, b *Browser, expression string, input Input, output *Output) error {
	data, err := json.Marshal(input)
	if err != nil {
		return err
	}
	// The answer is escaped, so that it does not matter how the server prints a value.
	const program = "async (page) => { const input = %s; return encodeURIComponent(JSON.stringify(await (%s) ?? null)) }"
	reply, err := b.call(ctx, "run_code_unsafe", arguments{Code: fmt.Sprintf(program, data, expression)})
	if err != nil {
		return err
	}
	result, _ := url.PathUnescape(strings.Trim(section(reply, "Result"), `"'`))
	if result == "" && b.modal != "" {
		return errInterrupted
	}
	if err := json.Unmarshal([]byte(result), output); err != nil {
		return fmt.Errorf("cannot read playwright-mcp's answer: %w", err)
	}
	return nil
}

// section returns what stands under a heading of a reply.
func section(reply, heading string) string {
	_, text, _ := strings.Cut("\n"+reply, "\n### "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n### ")
	return strings.TrimSpace(text)
}
