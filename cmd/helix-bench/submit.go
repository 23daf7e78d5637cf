package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
)

type procedureDocument struct {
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
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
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
			var text strings.Builder
			for _, files := range written {
				fmt.Fprintf(&text, "%s\n%s\n", files.Procedure, files.Tape)
			}
			return a.finish(procedureDocument{written}, text.String(), nil)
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

func (a *app) submitCommand() *cobra.Command {
	var submission handin.Submission
	cmd := &cobra.Command{
		Use:   "submit RUN SCENARIO DIR",
		Short: "Hand in the result of a manual procedure, and grade it",
		Long: `Hand in the workspace of a manual procedure, as a folder or a zip, and grade it.
The run need not have planned the cell. A later submission takes the place of an
earlier one, which is kept. The exit code is the cell's: 0 for a pass or a known gap.`,
		Example: "  helix-bench submit latest bootstrap genie-1.zip --runtime genie --reply reply.md --video genie-1.mp4",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 2 {
				return []string{"zip"}, cobra.ShellCompDirectiveFilterFileExt
			}
			return a.completeArgs(cmd, args, typed)
		},
		RunE: a.onRun(func(ctx context.Context, b *bench.Bench, run *recordings.Recording, args []string) error {
			submission.Scenario, submission.From = args[1], args[2]
			submission.By = release.Who(submission.By)
			cell, err := handin.Submit(ctx, b, run, submission)
			if err != nil {
				return err
			}
			return a.finish(cellOfRun{run.ID, cell}, report.Submitted(run, cell), exitForStatus(cell.Status))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&submission.Runtime, "runtime", "", "the manual runtime's `NAME`, unless the run has just one")
	flags.IntVar(&submission.Trial, "trial", 0, "the cell's trial `N` (default: the first)")
	flags.StringVar(&submission.Reply, "reply", "", replyHelp)
	flags.StringVar(&submission.Video, "video", "", "the screen recording: an .mp4, .mov or .webm `FILE`")
	flags.StringVar(&submission.Skill, "skill", "", "the `DIR` of the skill that was used, for a workspace that does not say")
	addByFlag(cmd, &submission.By)
	return cmd
}

func addByFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "your `NAME` (default: $GIT_AUTHOR_NAME, else your login)")
}
