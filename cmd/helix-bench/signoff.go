package main

import (
	"fmt"

	"github.com/spf13/cobra"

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
	var opinion release.Opinion
	cmd := &cobra.Command{
		Use:   "signoff RUN SCENARIO",
		Short: "Accept or reject a cell, having read what it wrote",
		Long: `Accept or reject a cell, having read what it wrote: checks see structure, not sense.
The sign-off is for the cell's present content, and the latest one counts. To read a
cell, use the workbench's spot-check, "runs checkout" or an HTML report.`,
		Example: "  helix-bench signoff latest evolve --runtime genie --reject --note 'The new ADR gives no reasons.'",
		RunE: func(cmd *cobra.Command, args []string) error {
			bench, err := a.bench(cmd)
			if err != nil {
				return err
			}
			recording, cell, err := a.cell(cmd, which, args)
			if err != nil {
				return err
			}
			signoff, err := release.SignOff(bench, recording, cell, opinion)
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(signoffDocument{schema(), recording.ID, signoff})
			case !release.Real(cell):
				fmt.Fprintln(stderr(), "warning: only an agent's or a person's cell, with the skill, counts towards a release")
			case recording.Plan.Trials > 1 && which.key.Trial == 0:
				fmt.Fprintf(stderr(), "This is trial 1 of %d; a release needs each, so give --trial N for the others.\n", recording.Plan.Trials)
			}
			_, err = fmt.Println(printable.Line(signoff.Key.String() + ": " + signoff.String()))
			return err
		},
	}
	which.add(cmd)
	cmd.Flags().BoolVar(&opinion.Reject, "reject", false, "reject the cell, which blocks a release")
	cmd.Flags().StringVar(&opinion.Note, "note", "", "what you saw, as `TEXT`")
	addByFlag(cmd, &opinion.By)
	return cmd
}
