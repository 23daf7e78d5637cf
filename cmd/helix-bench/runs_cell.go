package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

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

// keyFor is the chosen cell of a scenario.
func (f *cellFlags) keyFor(scenario string) recordings.Key {
	key := f.key
	key.Scenario = scenario
	key.Arm = recordings.WithSkill
	if f.withoutSkill {
		key.Arm = recordings.WithoutSkill
	}
	return key
}

// pick finds the chosen cell, given the arguments RUN SCENARIO.
func (f *cellFlags) pick(store *recordings.Store, args []string) (*recordings.Recording, recordings.Cell, error) {
	recording, err := store.Find(args[0])
	if err != nil {
		return nil, recordings.Cell{}, err
	}
	cell, err := recording.Pick(f.keyFor(args[1]))
	return recording, cell, err
}

type cellDocument struct {
	versioned
	Run string `json:"run"`
	recordings.Cell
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
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := a.store(cmd)
			if err != nil {
				return err
			}
			recording, cell, err := which.pick(store, args)
			read := store.WorkWithoutTranscript
			if transcript {
				read = store.Work
			}
			var work recordings.Work
			if err == nil && cell.HasWork() {
				work, err = read(cell)
			}
			switch {
			case err != nil:
				return err
			case a.json:
				events := append([]outcome.Event{}, work.Events...)
				return a.printJSON(cellDocument{schema(), recording.ID, cell, work.Prompt, work.Reply, events, work.Transcript})
			case transcript:
				return a.print(printable.Text(work.Transcript))
			}
			report.Cell(a.stdout, recording.Run, cell, work)
			return nil
		},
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
		RunE: a.onBench(func(ctx context.Context, b *bench.Bench, args []string) error {
			_, cell, err := which.pick(b.Store, args)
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
				return a.printJSON(stageDocument{schema(), cell.Scenario, args[2], work.Prompt})
			}
			fmt.Fprintf(a.stderr, "Wrote the workspace of %s to %s.\n", cell.Key, args[2])
			return nil
		}),
	}
	which.add(cmd)
	return cmd
}
