package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

type signoffDocument struct {
	versioned
	Run string `json:"run"`
	recordings.Signoff
}

func (a *app) signoffCommand() *cobra.Command {
	var which cellFlags
	var request release.Opinion
	cmd := &cobra.Command{
		Use:   "signoff RUN SCENARIO",
		Short: "Accept or reject a cell, having read what it wrote",
		Long: `Accept or reject a cell, having read what it wrote: checks see structure, not sense.
The sign-off is for the cell's present content, and the latest one counts. To read a
cell, use the workbench's spot-check, "runs checkout" or an HTML report.`,
		Example: "  helix-bench signoff latest evolve --runtime genie --reject --note 'The new ADR gives no reasons.'",
		RunE: a.onBench(func(_ context.Context, b *bench.Bench, args []string) error {
			recording, cell, err := which.pick(b.Store, args)
			if err != nil {
				return err
			}
			signoff, err := release.SignOff(b, recording, cell, request)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(signoffDocument{schema(), recording.ID, signoff})
			case !release.Real(cell):
				a.warn("only an agent's or a person's cell, with the skill, counts towards a release")
			case recording.Plan.Trials > 1 && which.key.Trial == 0:
				fmt.Fprintf(a.stderr, "This is trial 1 of %d. A release needs the others too; give --trial N.\n", recording.Plan.Trials)
			}
			return a.print(printable.Line(signoff.Key.String()+": "+signoff.String()) + "\n")
		}),
	}
	which.add(cmd)
	cmd.Flags().BoolVar(&request.Reject, "reject", false, "reject the cell, which blocks a release")
	cmd.Flags().StringVar(&request.Note, "note", "", "what you saw, as `TEXT`")
	addByFlag(cmd, &request.By)
	return cmd
}
