package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

type runsDocument struct {
	versioned
	Runs []score.Summary `json:"runs"`
}

func (a *app) runsCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the recorded runs, newest first; look into one, or prune them",
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.store(cmd)
			if err != nil {
				return err
			}
			ids, err := store.IDs()
			if err != nil {
				return err
			}
			if limit > 0 {
				ids = ids[:min(limit, uint(len(ids)))]
			}
			summaries := score.Summaries(store, ids)
			switch {
			case a.json:
				return a.printJSON(runsDocument{schema(), summaries})
			case len(ids) == 0:
				fmt.Fprintf(a.stderr, "No runs in %s yet. Try: helix-bench run --runtime reference\n", store.Dir())
			default:
				report.Runs(a.stdout, summaries)
			}
			return nil
		},
	}
	cmd.Flags().UintVar(&limit, "limit", 0, "list only the newest `N`")
	cmd.AddCommand(a.showCellCommand(), a.checkoutCommand(), a.replayCommand(), a.pruneCommand())
	return cmd
}

type pruneDocument struct {
	versioned
	DryRun bool `json:"dry_run"`
	recordings.Pruned
}

func (a *app) pruneCommand() *cobra.Command {
	var keep recordings.Retention
	var days int
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove old runs, and the stored files that only they used",
		Example: "  helix-bench runs prune --keep 5 --keep-days 30 --dry-run",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if keep.Newest < 0 || days < 0 {
				return errors.New("--keep and --keep-days cannot be below 0")
			}
			if days > 0 {
				keep.Since = time.Now().AddDate(0, 0, -days)
			}
			store, err := a.store(cmd)
			if err != nil {
				return err
			}
			pruned, err := store.Prune(keep, dryRun)
			if err != nil {
				return err
			}
			for _, damage := range pruned.Damaged {
				fmt.Fprintf(a.stderr, "warning: %s; all stored files are kept until its run is resumed or pruned\n", damage)
			}
			if a.json {
				return a.printJSON(pruneDocument{schema(), dryRun, pruned})
			}
			verb := "Removed"
			if dryRun {
				verb = "Would remove"
			}
			runs := figure.Count(len(pruned.Runs), "run")
			_, err = fmt.Fprintf(a.stdout, "%s %s and %s (%s).\n", verb, runs, figure.Count(pruned.Objects, "stored file"),
				figure.Bytes(pruned.Bytes))
			return err
		},
	}
	cmd.Flags().IntVar(&keep.Newest, "keep", 20, "keep the newest `N` runs")
	cmd.Flags().IntVar(&days, "keep-days", 0, "also keep every run of the last `N` days")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would go, and remove nothing")
	return cmd
}
