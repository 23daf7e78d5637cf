package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

type verifyDocument struct {
	versioned
	Scenario string         `json:"scenario"`
	Status   verify.Status  `json:"status"`
	Strict   bool           `json:"strict"`
	Checks   verify.Results `json:"checks"`
	Warnings []string       `json:"warnings,omitempty"`
}

func (a *app) verifyCommand() *cobra.Command {
	var replyFile string
	var strict, verbose bool
	cmd := &cobra.Command{
		Use:     "verify SCENARIO DIR",
		Short:   "Check a folder against a scenario's start tree and criteria",
		Long:    "Check a folder against a scenario's start tree and criteria. Nothing is recorded.",
		Example: "  helix-bench verify evolve /tmp/try\n  helix-bench verify 7c /tmp/try --reply reply.md",
		RunE: a.onBench(func(ctx context.Context, b *bench.Bench, args []string) error {
			scenario, err := b.Workable(args[0])
			if err != nil {
				return err
			}
			reply, warnings, err := bench.ReadReply(replyFile)
			if err != nil {
				return err
			}
			work := recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, Reply: reply}
			graded, err := b.Verify(ctx, scenario, work, args[1], strict, replyFile)
			if err != nil {
				return err
			}
			results := graded.Checks
			warnings = append(warnings, graded.Warnings...)
			a.warn(warnings...)
			if a.json {
				err = a.printJSON(verifyDocument{schema(), scenario.ID, results.Status(), strict, results, warnings})
			} else {
				report.Checks(a.stdout, scenario.Label(), results, verbose)
			}
			return cmp.Or(err, exitForStatus(recordings.StatusOf(results.Status())))
		}),
	}
	cmd.Flags().StringVar(&replyFile, "reply", "", "a `FILE` that holds the runtime's last reply, or - for standard input")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail deviations from a criterion's letter")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show the evidence of passes too")
	return cmd
}

// exitForStatus is the exit code of one graded cell. A known gap does not fail.
func exitForStatus(status recordings.Status) error {
	return map[recordings.Status]error{
		recordings.Fail: exitFailed, recordings.Skipped: exitIncomplete, recordings.Error: exitIncomplete,
	}[status]
}
