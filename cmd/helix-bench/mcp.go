package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/tools"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the agent's TDD tools, as an MCP server on stdio",
		Long: "Serve the agent's TDD tools, as an MCP server on stdio. The agent's program\n" +
			"starts it, in the project's folder. No tool approves anything.",
		Example: `  claude mcp add helix-bench -- helix-bench mcp
  codex mcp add helix-bench -- helix-bench mcp
  copilot mcp add helix-bench -- helix-bench mcp`,
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, _ []string) error {
			if os.Getenv(tdd.KeyVariable) != "" {
				fmt.Fprintln(os.Stderr, "helix-bench: the agent's environment holds "+tdd.KeyVariable+
					", with which it could approve its own tests; start it without")
			}
			if atTerminal() {
				fmt.Fprintln(os.Stderr, "Waiting for an MCP client on stdin. This command is for an agent to start; see --help.")
			}
			return tools.Serve(cmd.Context(), board, a.options.Version, os.Stdin, os.Stdout)
		}),
	}
}
