package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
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

func (a *app) cell(cmd *cobra.Command, f cellFlags, args []string) (*recordings.Recording, recordings.Cell, error) {
	recording, err := a.recording(cmd, args[0])
	if err != nil {
		return nil, recordings.Cell{}, err
	}
	if f.key.Scenario, f.key.Arm = args[1], recordings.WithSkill; f.withoutSkill {
		f.key.Arm = recordings.WithoutSkill
	}
	cell, err := recording.Pick(f.key)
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
			recording, cell, err := a.cell(cmd, which, args)
			var work recordings.Work
			if err == nil && cell.HasWork() {
				work, err = recording.Store().Work(cell)
			}
			if !transcript {
				work.Transcript = ""
			}
			switch {
			case err != nil:
			case a.json:
				err = printJSON(cellDocument{schema(), recording.ID, cell, work.Prompt, work.Reply, append([]outcome.Event{}, work.Events...), work.Transcript})
			case transcript:
				_, err = fmt.Print(printable.Text(work.Transcript))
			default:
				report.Cell(stdout(), recording.Run, cell, work)
			}
			return err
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
		RunE: func(cmd *cobra.Command, args []string) error {
			bench, err := a.bench(cmd)
			if err != nil {
				return err
			}
			_, cell, err := a.cell(cmd, which, args)
			if err != nil {
				return err
			}
			work, err := bench.Store.Work(cell)
			if err == nil {
				err = bench.Checkout(cmd.Context(), args[2], work)
			}
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(stageDocument{schema(), cell.Scenario, args[2], work.Prompt})
			}
			fmt.Fprintf(os.Stderr, "Wrote the workspace of %s to %s.\n", cell.Key, args[2])
			return nil
		},
	}
	which.add(cmd)
	return cmd
}
