package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/coverage"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
)

func (a *app) coverageCommand() *cobra.Command {
	var skillDir string
	cmd := &cobra.Command{
		Use:   "coverage [RUN]",
		Short: "Show the skill's modes and sections that no scenario aims at",
		Long: `List the skill's modes and the sections of its SKILL.md, each with the scenarios
that aim at it, and any aim at something that the skill no longer has. With a
RUN, also show which of the skill's files each runtime opened.`,
		Example: "  helix-bench coverage --skill ../helix\n  helix-bench coverage --skill ../helix latest",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			checkout, err := b.LoadSkill(ctx, skillDir, "")
			if err != nil {
				return err
			}
			var run *recordings.Recording
			if len(args) > 0 {
				if run, err = b.Store.Find(args[0]); err != nil {
					return err
				}
			}
			found, err := coverage.OfRun(ctx, b, checkout, run)
			if err != nil {
				return err
			}
			return a.printOutline(found, report.Coverage(found))
		}),
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", skillHelp)
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}
