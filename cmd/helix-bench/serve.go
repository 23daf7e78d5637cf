package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/routes"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tools"
)

type serveDocument struct {
	URL string `json:"url"`
	// Key is given only when it has just been made.
	Key story.Optional `json:"key"`
}

func (a *app) serveCommand() *cobra.Command {
	var addr string
	run := func(ctx context.Context, board *tdd.Board, _ []string) error {
		listener, err := a.listen(addr)
		if err != nil {
			return err
		}
		defer listener.Close() //nolint:errcheck // Serve has closed it, if it got that far
		key, err := a.ensureKey(ctx, board)
		if err != nil {
			return err
		}
		if key != "" && !a.json {
			fmt.Fprintln(a.stderr, "The reviewer's key, shown only this once:", key)
		}
		url := "http://" + listener.Addr().String()
		if err := a.printResult(serveDocument{url, story.Optional(key)}, url+"\n"); err != nil {
			return err
		}
		return routes.Serve(ctx, board, listener)
	}
	cmd := a.boardCommand("serve", "Serve the reviewer's HTTP routes", run)
	cmd.Long = "Serve the reviewer's HTTP routes, and print their URL. Every request needs the\n" +
		"reviewer's key: " + tdd.KeyVariable + ", or else one that is made and shown once."
	cmd.Example = `  curl -X POST "$URL/api/stories/$ID/approve-tests" -H "x-api-key: $KEY" -H "x-board-slug: main"`
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:7420", "the `HOST:PORT` to listen on; port 0 takes a free one")
	return cmd
}

// listen uses loopback unless another host is named.
func (a *app) listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("--addr %q is not HOST:PORT, such as 127.0.0.1:7420", addr)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --addr", err)
	}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		fmt.Fprintln(a.stderr, "Other machines can reach this address, and the key travels unencrypted. Put TLS in front of it.")
	}
	return listener, nil
}

// ensureKey makes sure that the board has a key, and returns the key if it was made here.
func (a *app) ensureKey(ctx context.Context, board *tdd.Board) (string, error) {
	if givenKey() != "" {
		_, err := a.reviewerByKey(ctx, board)
		return "", err
	}
	key := tdd.NewKey()
	if taken, err := board.OfferKey(ctx, key); !taken {
		return "", err
	}
	return key, nil
}

func (a *app) mcpCommand() *cobra.Command {
	run := func(ctx context.Context, board *tdd.Board, _ []string) error {
		if os.Getenv(tdd.KeyVariable) != "" {
			fmt.Fprintln(a.stderr, "helix-bench: the agent's environment holds "+tdd.KeyVariable+
				", with which it could approve its own tests; start it without")
		}
		if atTerminal() {
			fmt.Fprintln(a.stderr, "Waiting for an MCP client on stdin. This command is for an agent to start; see --help.")
		}
		return tools.Serve(ctx, board, a.options.Version, os.Stdin, os.Stdout)
	}
	cmd := a.boardCommand("mcp", "Serve the agent's TDD tools, as an MCP server on stdio", run)
	cmd.Long = "Serve the agent's TDD tools, as an MCP server on stdio. The agent's program\n" +
		"starts it, in the project's folder. No tool approves anything."
	cmd.Example = `  claude mcp add helix-bench -- helix-bench mcp
  codex mcp add helix-bench -- helix-bench mcp
  copilot mcp add helix-bench -- helix-bench mcp`
	return cmd
}
