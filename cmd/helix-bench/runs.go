package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

type runsDocument struct {
	Runs []score.Summary `json:"runs"`
}

func (a *app) runsCommand() *cobra.Command {
	var limit uint
	var filter score.Filter
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the recorded runs, newest first; look into one, or prune them",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, _ []string) error {
			ids, err := store.IDs()
			if err != nil {
				return err
			}
			if limit > 0 && filter == (score.Filter{}) {
				ids = ids[:min(limit, uint(len(ids)))]
			}
			if len(ids) == 0 && !a.json {
				fmt.Fprintf(a.stderr, "No runs in %s yet. %s\n", store.Dir(), a.hints().Show(hint.New("Try", "run --runtime reference")))
				return nil
			}
			summaries := slices.DeleteFunc(score.Summaries(store, ids), func(s score.Summary) bool { return !filter.Takes(s) })
			if limit > 0 {
				summaries = summaries[:min(limit, uint(len(summaries)))]
			}
			return a.finish(runsDocument{summaries}, report.Runs(summaries), nil)
		}),
	}
	cmd.Flags().UintVar(&limit, "limit", 0, "list only the newest `N`")
	cmd.Flags().StringVar(&filter.Label, "label", "", "only those whose label holds this `TEXT`")
	cmd.Flags().StringVar(&filter.Runtime, "runtime", "", "only those with the runtime of this `NAME`")
	cmd.Flags().StringVar(&filter.Text, "find", "", "only those whose id, label, skill or runtimes hold this `TEXT`")
	cmd.Flags().BoolVar(&filter.Real, "real", false, "hide those that have only controls and rehearsals")
	cmd.AddCommand(a.showCellCommand(), a.checkoutCommand(), a.labelCommand(), a.replayCommand(), a.pruneCommand())
	return cmd
}

type labelDocument struct {
	Run   string `json:"run"`
	Label string `json:"label"`
}

func (a *app) labelCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "label RUN TEXT",
		Short:   "Give a run a label; an empty one removes it",
		Example: "  helix-bench runs label latest 'shorter Evolve section'",
		RunE: a.onRun(func(_ context.Context, b *bench.Bench, run *recordings.Recording, args []string) error {
			label := recordings.CleanLabel(b.Secrets.Text(args[1]))
			if err := run.SetLabel(label); err != nil {
				return err
			}
			return a.printResult(labelDocument{run.ID, label}, fmt.Sprintf("Run %s is labelled “%s”.\n", run.ID, label))
		}),
	}
}

type pruneDocument struct {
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
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, _ []string) error {
			if keep.Newest < 0 || days < 0 {
				return errors.New("--keep and --keep-days cannot be below 0")
			}
			if days > 0 {
				keep.Since = time.Now().AddDate(0, 0, -days)
			}
			pruned, err := store.Prune(keep, dryRun)
			if err != nil {
				return err
			}
			for _, damage := range pruned.Damaged {
				fmt.Fprintf(a.stderr, "warning: %s; all stored files are kept until its run is resumed or pruned\n", damage)
			}
			verb := "Removed"
			if dryRun {
				verb = "Would remove"
			}
			return a.printResult(pruneDocument{dryRun, pruned}, fmt.Sprintf("%s %s and %s (%s).\n",
				verb, figure.Count(len(pruned.Runs), "run"), figure.Count(pruned.Objects, "stored file"), figure.Bytes(pruned.Bytes)))
		}),
	}
	cmd.Flags().IntVar(&keep.Newest, "keep", 20, "keep the newest `N` runs")
	cmd.Flags().IntVar(&days, "keep-days", 0, "also keep every run of the last `N` days")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would go, and remove nothing")
	return cmd
}

// cellFlags choose one cell of a run, for commands whose first arguments are RUN SCENARIO.
type cellFlags struct {
	key          recordings.Key
	withoutSkill bool
}

func (f *cellFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.key.Runtime, "runtime", "", "the `NAME` of the cell's runtime, where the run has several")
	cmd.Flags().IntVar(&f.key.Trial, "trial", 0, "the cell's trial `N` (default: the first)")
	cmd.Flags().BoolVar(&f.withoutSkill, "without-skill", false, "the cell from the arm without the skill")
}

func (f *cellFlags) keyFor(scenario string) recordings.Key {
	key := f.key
	key.Scenario = scenario
	key.Arm = recordings.WithSkill
	if f.withoutSkill {
		key.Arm = recordings.WithoutSkill
	}
	return key
}

func (f *cellFlags) find(store *recordings.Store, args []string) (*recordings.Recording, recordings.Cell, error) {
	run, err := store.Find(args[0])
	if err != nil {
		return nil, recordings.Cell{}, err
	}
	cell, err := run.Pick(f.keyFor(args[1]))
	return run, cell, err
}

type cellOfRun struct {
	Run string `json:"run"`
	recordings.Cell
}

type cellDocument struct {
	cellOfRun
	Prompt     string          `json:"prompt"`
	Reply      string          `json:"reply"`
	Events     []outcome.Event `json:"events"`
	Transcript string          `json:"transcript,omitempty"`
}

func (a *app) showCellCommand() *cobra.Command {
	var which cellFlags
	var transcript bool
	cmd := &cobra.Command{
		Use:     "show RUN SCENARIO",
		Short:   "Show one cell: its files, its reply, and each check with its evidence",
		Example: "  helix-bench runs show latest evolve --runtime claude-code",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, args []string) error {
			run, cell, err := which.find(store, args)
			read := store.WorkWithoutTranscript
			if transcript {
				read = store.Work
			}
			var work recordings.Work
			if err == nil && cell.HasWork() {
				work, err = read(cell)
			}
			if err != nil {
				return err
			}
			events := append([]outcome.Event{}, work.Events...)
			document := cellDocument{cellOfRun{run.ID, cell}, work.Prompt, work.Reply, events, work.Transcript}
			if transcript {
				return a.printResult(document, work.Transcript)
			}
			return a.finish(document, report.Cell(run.Run, cell, work), nil)
		}),
	}
	which.add(cmd)
	cmd.Flags().BoolVar(&transcript, "transcript", false, "print the program's raw output")
	return cmd
}

func (a *app) checkoutCommand() *cobra.Command {
	var which cellFlags
	cmd := &cobra.Command{
		Use:     "checkout RUN SCENARIO DIR",
		Short:   "Write a copy of one cell's workspace, with the runtime's changes uncommitted",
		Example: "  helix-bench runs checkout latest evolve /tmp/evolve --runtime claude-code",
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			_, cell, err := which.find(b.Store, args)
			if err != nil {
				return err
			}
			work, err := b.Store.WorkWithoutTranscript(cell)
			if err == nil {
				err = b.Checkout(ctx, args[2], work)
			}
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(stageDocument{cell.Scenario, args[2], work.Prompt})
			}
			fmt.Fprintf(a.stderr, "Wrote the workspace of %s to %s.\n", cell.Key, args[2])
			return nil
		}),
	}
	which.add(cmd)
	return cmd
}
