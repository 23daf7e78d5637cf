package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/tapes"
)

type procedureDocument struct {
	versioned
	Procedures []tapes.ProcedureFiles `json:"procedures"`
}

func (a *app) procedureCommand() *cobra.Command {
	var request handin.Briefing
	var out string
	cmd := &cobra.Command{
		Use:   "procedure [SCENARIO...]",
		Short: "Write the steps by which a person tests Genie or Copilot in an IDE",
		Long: `Write test-procedure-<scenario>.md, and a tape of its terminal steps, for each
scenario that is named, or else for all. Scenario 0 asks whether the skill loads.`,
		Example: "  helix-bench procedure bootstrap --runtime genie --skill ../helix --out procedures",
		RunE: a.onBench(func(ctx context.Context, b *bench.Bench, args []string) error {
			request.Scenarios = args
			request.Flags = a.sharedFlags()
			assignments, err := handin.Brief(ctx, b, request)
			if err != nil {
				return err
			}
			written, err := tapes.WriteProcedures(cmp.Or(out, "."), assignments, tapes.Style{})
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(procedureDocument{schema(), written})
			}
			for _, files := range written {
				fmt.Fprintf(a.stdout, "%s\n%s\n", files.Procedure, files.Tape)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&request.Runtime, "runtime", "", "the manual runtime's `NAME`: genie or copilot-ide")
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write to (default: the current folder)")
	cmd.Flags().StringVar(&request.Skill, "skill", "", "the `DIR` of the skill's checkout, for the commands to name")
	cmd.Flags().StringVar(&request.Run, "run", "", "the `RUN` that takes the results (default: the procedure makes one)")
	return cmd
}

// sharedFlags repeats the flags that say where a bench's parts are, for commands that a person is to run.
func (a *app) sharedFlags() (flags []string) {
	for _, flag := range [][]string{{"--config", a.options.Config}, {"--data-dir", a.options.DataDir}, {"--suite", a.options.Suite}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	return flags
}
