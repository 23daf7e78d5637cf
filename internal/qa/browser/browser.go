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
	// modal describes the alert, question or file chooser that is open, if one is.
	modal string
	// recognised are the unquoted names that have fitted an element, and so are known to be the page's own.
	recognised []string
}

// Open starts the server that the settings name, or the project at root has, or the PATH has.
func Open(ctx context.Context, root string, settings config.Browser) (*Browser, error) {
	args, err := command(root, settings)
	if err != nil {
		return nil, err
	}
	b := &Browser{recognised: []string{}}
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
		"--timeout-settle", "20", // the server waits this long after every call, even a look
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
