package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
)

type trialDocument struct {
	versioned
	tdd.Trial
}

func (a *app) storyTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "test ID",
		Short:             "Run the project's tests on a story's branch, and its QA scenarios",
		ValidArgsFunction: a.completeStories,
		RunE: a.onBoard(func(cmd *cobra.Command, board *tdd.Board, args []string) error {
			trial, err := board.Try(cmd.Context(), args[0], safeStderr{})
			if err == nil && a.json {
				err = printJSON(trialDocument{schema(), trial})
			} else if err == nil {
				for _, check := range trial.Checks {
					fmt.Println(printable.Line(check.String()))
				}
			}
			if err != nil {
				return err
			}
			return exitFor(trial.Verdict())
		}),
	}
}

// safeStderr keeps what an agent's tests print from steering the terminal.
type safeStderr struct{}

func (safeStderr) Write(data []byte) (int, error) {
	_, err := os.Stderr.WriteString(printable.Text(string(data)))
	return len(data), err
}
