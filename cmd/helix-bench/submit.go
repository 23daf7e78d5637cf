package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
)

type submitDocument struct {
	versioned
	Run string `json:"run"`
	recordings.Cell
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
		RunE: a.onBench(func(ctx context.Context, b *bench.Bench, args []string) error {
			recording, err := b.Store.Find(args[0])
			if err != nil {
				return err
			}
			submission.Scenario, submission.From = args[1], args[2]
			submission.By = release.Who(submission.By)
			cell, err := handin.Submit(ctx, b, recording, submission)
			if err != nil {
				return err
			}
			if a.json {
				err = a.printJSON(submitDocument{schema(), recording.ID, cell})
			} else {
				report.Submitted(a.stdout, recording, cell)
			}
			return cmp.Or(err, exitForStatus(cell.Status))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&submission.Runtime, "runtime", "", "the manual runtime's `NAME`, unless the run has just one")
	flags.IntVar(&submission.Trial, "trial", 0, "the cell's trial `N` (default: the first)")
	flags.StringVar(&submission.Reply, "reply", "", "a `FILE` that holds the runtime's last reply, or - for standard input")
	flags.StringVar(&submission.Video, "video", "", "the screen recording: an .mp4, .mov or .webm `FILE`")
	flags.StringVar(&submission.Skill, "skill", "", "the `DIR` of the skill that was used, for a workspace that does not say")
	addByFlag(cmd, &submission.By)
	return cmd
}

func addByFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "your `NAME` (default: $GIT_AUTHOR_NAME, else your login)")
}
