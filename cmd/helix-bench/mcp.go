package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/tools"
)

func (a *app) mcpCommand() *cobra.Command {
	run := func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
		if os.Getenv(tdd.KeyVariable) != "" {
			fmt.Fprintln(a.stderr, "helix-bench: the agent's environment holds "+tdd.KeyVariable+
				", with which it could approve its own tests; start it without")
		}
		if atTerminal() {
			fmt.Fprintln(a.stderr, "Waiting for an MCP client on stdin. This command is for an agent to start; see --help.")
		}
		return tools.Serve(cmd.Context(), board, a.options.Version, os.Stdin, os.Stdout)
	}
	cmd := a.boardCommand("mcp", "Serve the agent's TDD tools, as an MCP server on stdio", run)
	cmd.Long = "Serve the agent's TDD tools, as an MCP server on stdio. The agent's program\n" +
		"starts it, in the project's folder. No tool approves anything."
	cmd.Example = `  claude mcp add helix-bench -- helix-bench mcp
  codex mcp add helix-bench -- helix-bench mcp
  copilot mcp add helix-bench -- helix-bench mcp`
	return cmd
}
