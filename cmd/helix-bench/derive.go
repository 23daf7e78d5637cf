package main

import (
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/derive"
)

func (a *app) regradeCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "regrade RUN",
		Short: "Apply today's checks to a run's stored work, as a new run",
		Long: `Apply today's checks and known gaps to a run's stored work, as a new run.
No runtime is started, and the old run stays as it is.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			b, err := a.bench(cmd)
			if err != nil {
				return err
			}
			from, err := b.Store.Find(args[0])
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("strict") {
				strict = from.Plan.Strict
			}
			recording, err := derive.Regrade(cmd.Context(), b, from, strict)
			if err != nil {
				return err
			}
			return a.conclude(recording)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail deviations (default: as the run did)")
	return cmd
}

func (a *app) mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge DATA_DIR...",
		Short: "Join the shards of a sweep into one run",
		Long: `Join the latest run of each DATA_DIR into one new run, in your own data folder.
The runs must share a plan, with no shard missing.`,
		Example: "  helix-bench merge shard-1 shard-2 shard-3",
		RunE: func(cmd *cobra.Command, args []string) error {
			b, err := a.bench(cmd)
			if err != nil {
				return err
			}
			recording, err := derive.Merge(cmd.Context(), b, args)
			if err != nil {
				return err
			}
			return a.conclude(recording)
		},
	}
}
