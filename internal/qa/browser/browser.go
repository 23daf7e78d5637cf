// Package browser drives Chromium through Playwright's MCP server. Each
// Browser is a process of its own, which shares no cookies or tabs.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Browser is one isolated browser with one page.
type Browser struct {
	conn    *proc.Conn
	session *mcp.ClientSession
	scratch string
	// dialog describes the alert or question that is open, if one is.
	dialog string
}

// Open starts the server that the settings name, or the project at root has, or the PATH has.
func Open(ctx context.Context, root string, settings config.Browser) (*Browser, error) {
	args, err := command(root, settings)
	if err != nil {
		return nil, err
	}
	b := &Browser{}
	if b.scratch, err = os.MkdirTemp("", "helix-bench-browser-"); err != nil {
		return nil, err
	}
	args = append(args, "--output-dir", b.scratch)
	stderr := proc.Buffer{Limit: disk.MiB, Truncate: true}
	passed := append(child.Network(), "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_*", "PLAYWRIGHT_BROWSERS_PATH")
	b.conn, err = proc.Connect(ctx, proc.Command{Args: args, Dir: b.scratch, Stderr: &stderr, Env: child.Environment(passed...)})
	if err == nil {
		client := mcp.NewClient(&mcp.Implementation{Name: "helix-bench", Version: "1"}, nil)
		options := &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"}
		b.session, err = client.Connect(ctx, &mcp.IOTransport{Reader: b.conn, Writer: b.conn}, options)
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("playwright-mcp did not start: %w %s", err, stderr.String())
	}
	return b, nil
}

func command(root string, s config.Browser) ([]string, error) {
	server := firstProgram(root, s.Server, filepath.Join(root, "node_modules/.bin/playwright-mcp"),
		filepath.Join(root, "assets/node_modules/.bin/playwright-mcp"), "playwright-mcp")
	if server == "" {
		const install = "npm install --save-dev @playwright/mcp@0.0.86" // the version that is tested
		return nil, errors.New("browser steps need playwright-mcp; run `" + install + "`, or set qa.browser.server")
	}
	args := []string{
		server, "--isolated", "--snapshot-mode", "none", "--codegen", "none", "--no-webmcp",
		// An action returns once the requests that it starts within this time have been answered.
		"--timeout-settle", "150", "--timeout-action", "5000",
	}
	if !s.Headed {
		args = append(args, "--headless")
	}
	// Without a path, the server looks for Google Chrome.
	chromium := firstProgram(root, s.Chromium, "chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium")
	if chromium != "" {
		args = append(args, "--executable-path", chromium)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to sandbox root
	}
	return args, nil
}

func firstProgram(root, configured string, usual ...string) string {
	if strings.ContainsRune(configured, filepath.Separator) {
		return config.Resolve(root, configured)
	} else if configured != "" {
		path, _ := proc.Find(configured)
		return cmp.Or(path, configured)
	}
	for _, name := range usual {
		if path, err := proc.Find(name); err == nil {
			return path
		}
	}
	return ""
}

// Close ends the server and its browser.
func (b *Browser) Close() {
	if b.conn != nil {
		b.conn.Stop()
		_ = b.conn.Close()
	}
	if b.session != nil {
		_ = b.session.Close()
	}
	tree.Remove(b.scratch)
}

// RefusedError means that the page, as it is, does not allow an action. Any
// other error is a fault of the tools or an app that cannot be reached.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Refusef makes a RefusedError.
func Refusef(format string, args ...any) error { return &RefusedError{fmt.Sprintf(format, args...)} }

// errNavigating is a page that went away while it was read.
var errNavigating = Refusef("the page is still loading")

type arguments struct {
	URL      string   `json:"url,omitempty"`
	Target   string   `json:"target,omitempty"`
	Text     *string  `json:"text,omitempty"`
	Values   []string `json:"values,omitempty"`
	Key      string   `json:"key,omitempty"`
	Function string   `json:"function,omitempty"`
	Accept   *bool    `json:"accept,omitempty"`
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
	b.dialog = section(reply, "Modal state")
	if result.IsError {
		return "", b.explain(tool, section(reply, "Error"))
	}
	return reply, nil
}

// explain turns the server's error into a RefusedError if the page is the cause.
func (b *Browser) explain(tool, message string) error {
	says := func(text string) bool { return strings.Contains(message, text) }
	message = strings.Replace(message, "browserBackend.callTool: ", "", 1)
	switch {
	case b.dialog != "":
		return Refusef("a dialog is open: %s", strings.TrimPrefix(strings.Split(b.dialog, ": can be handled")[0], "- "))
	case says("Execution context was destroyed"):
		return errNavigating
	case says("related modal state"):
		return Refusef("no dialog is open")
	case says("does not match any elements"), says("TimeoutError") && says("waiting for locator") && !strings.HasPrefix(tool, "navigate"):
		return &RefusedError{message}
	}
	return fmt.Errorf("browser_%s: %s", tool, message)
}

// section returns what stands under a heading of a reply.
func section(reply, heading string) string {
	_, text, _ := strings.Cut("\n"+reply, "\n### "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n### ")
	return strings.TrimSpace(text)
}
