package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
)

type procedureDocument struct {
	Procedures []tapes.ProcedureFiles `json:"procedures"`
	// Sitting is the one page that holds them all, if there are several.
	Sitting string `json:"sitting,omitempty"`
}

func (a *app) procedureCommand() *cobra.Command {
	var request handin.Briefing
	var out string
	cmd := &cobra.Command{
		Use:   "procedure [SCENARIO...]",
		Short: "Write the steps by which a person tests Genie or Copilot in an IDE",
		Long: `Write test-procedure-<scenario>.md, and a tape of the same steps, for each
scenario that is named, or else for all. Scenario 0 asks whether the skill loads.
For several, also write sitting-<runtime>.md: one page for all, which installs once.`,
		Example: "  helix-bench procedure bootstrap --runtime genie --skill ../helix --out procedures",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			request.Scenarios = args
			assignments, err := handin.Brief(ctx, b, request)
			if err != nil {
				return err
			}
			var document procedureDocument
			document.Procedures, err = tapes.WriteProcedures(cmp.Or(out, "."), assignments, tapes.Style{})
			if err == nil && len(assignments) > 1 {
				document.Sitting, err = tapes.WriteSitting(cmp.Or(out, "."), assignments)
			}
			if err != nil {
				return err
			}
			var text strings.Builder
			for _, files := range document.Procedures {
				fmt.Fprintf(&text, "%s\n%s\n", files.Procedure, files.Tape)
			}
			if document.Sitting != "" {
				fmt.Fprintln(&text, document.Sitting)
			}
			return a.finish(document, text.String(), nil)
		}),
	}
	cmd.Flags().StringVar(&request.Runtime, "runtime", "", "the manual runtime's `NAME`: genie or copilot-ide")
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write to (default: the current folder)")
	cmd.Flags().StringVar(&request.Skill, "skill", "", "the `DIR` of the skill's checkout, for the commands to name")
	cmd.Flags().StringVar(&request.Run, "run", "", "the `RUN` that takes the results (default: one of the skill's version)")
	return cmd
}

type submitDocument struct {
	cellOfRun
	Signoff *recordings.Signoff `json:"signoff,omitempty"`
}

func (a *app) submitCommand() *cobra.Command {
	var submission handin.Submission
	var opinion release.Opinion
	var accept bool
	var turnWork, turnReplies []string
	cmd := &cobra.Command{
		Use:   "submit RUN SCENARIO DIR",
		Short: "Hand in the result of a manual procedure, and grade it",
		Long: `Hand in the workspace of a manual procedure, as a folder or a zip, and grade it.
The run need not have planned the cell. A later submission takes the place of an
earlier one, which is kept. The exit code is the cell's: 0 for a pass or a known gap.
In place of a RUN, "candidate" finds or makes a run of the skill's present version.

For a conversation, DIR and --reply are those of the last turn. Give --turn-work
and --turn-reply for each earlier one, in order; without them a pass is unsure.`,
		Example: "  helix-bench submit candidate 1 genie-1.zip --runtime genie --reply reply.md --video genie-1.mp4 --accept",
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 2 {
				return []string{"zip"}, cobra.ShellCompDirectiveFilterFileExt
			}
			return a.completeArgs(cmd, args, typed)
		},
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			signs := accept || opinion.Reject
			switch {
			case accept && opinion.Reject:
				return errors.New("give --accept or --reject, not both")
			case opinion.Note != "" && !signs:
				return errors.New("--note belongs to a sign-off; add --accept or --reject")
			case len(turnWork) != len(turnReplies):
				return errors.New("give --turn-work and --turn-reply once each for every earlier turn")
			}
			for i, work := range turnWork {
				submission.Earlier = append(submission.Earlier, handin.TurnFiles{From: work, Reply: turnReplies[i]})
			}
			submission.Scenario, submission.From = args[1], args[2]
			submission.By = release.Who(submission.By)
			entry, err := submit(ctx, b, args[0], submission)
			if err != nil {
				return err
			}
			document := submitDocument{cellOfRun: cellOfRun{entry.Recording.ID, entry.Cell}}
			text := report.Submitted(entry.Recording, entry.Cell)
			if signs {
				opinion.By = submission.By
				if signoff, err := release.SignOff(b, entry.Recording, entry.Cell, opinion); err != nil {
					a.warn("it is handed in, but not signed off: " + err.Error())
				} else {
					document.Signoff = &signoff
					text += printable.Line(signoff.String()) + "\n"
				}
			}
			return a.finish(document, text, exitForStatus(entry.Cell.Status))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&submission.Runtime, "runtime", "", "the manual runtime's `NAME`, unless the run has just one")
	flags.IntVar(&submission.Trial, "trial", 0, "the cell's trial `N` (default: the first)")
	flags.StringVar(&submission.Reply, "reply", "", replyHelp)
	flags.StringArrayVar(&turnWork, "turn-work", nil, "the workspace after an earlier turn: the `PATH` of a folder or a zip")
	flags.StringArrayVar(&turnReplies, "turn-reply", nil, "a `FILE` that holds the reply of an earlier turn")
	flags.StringVar(&submission.Video, "video", "", "the screen recording: an .mp4, .mov or .webm `FILE`")
	flags.StringVar(&submission.Skill, "skill", "", "the `DIR` of the skill that was used, for a workspace that does not say")
	flags.BoolVar(&accept, "accept", false, "sign the cell off, having read what it wrote")
	flags.BoolVar(&opinion.Reject, "reject", false, "reject the cell, which blocks a release")
	flags.StringVar(&opinion.Note, "note", "", "what you saw, as `TEXT`, for --accept or --reject")
	addByFlag(cmd, &submission.By)
	return cmd
}

// submit hands in to the named run or, for the candidate, to a run of its version.
func submit(ctx context.Context, b *bench.Bench, name string, submission handin.Submission) (entry recordings.Entry, err error) {
	if name == candidateName {
		return handin.SubmitToVersion(ctx, b, submission)
	}
	if entry.Recording, err = b.Store.Find(name); err != nil {
		return entry, err
	}
	entry.Cell, err = handin.Submit(ctx, b, entry.Recording, submission)
	return entry, err
}

func addByFlag(cmd *cobra.Command, by *string) {
	cmd.Flags().StringVar(by, "by", "", "your `NAME` (default: $GIT_AUTHOR_NAME, else your login)")
}
