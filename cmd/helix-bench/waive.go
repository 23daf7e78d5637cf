package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

type waiveDocument struct {
	versioned
	Run     string              `json:"run"`
	Waivers []recordings.Waiver `json:"waivers"`
}

func (a *app) waiveCommand() *cobra.Command {
	var plea release.Plea
	cmd := &cobra.Command{
		Use:   "waive RUN SCENARIO",
		Short: "Accept a failure or a parity difference for a release",
		Long: `Accept a runtime's failure or, without --runtime, the scenario's parity difference.
A waiver covers what fails now: other content, a further failed check or a new
difference blocks again. The run's own verdict stays as it is.`,
		Example: "  helix-bench waive latest review --reason 'Both reviews find all three defects.'",
		RunE: func(cmd *cobra.Command, args []string) error {
			bench, recording, err := a.benchAndRun(cmd, args[0])
			if err != nil {
				return err
			}
			plea.Scenario = args[1]
			waivers, err := release.Waive(bench, recording, plea)
			switch {
			case err != nil:
				return err
			case a.json:
				return printJSON(waiveDocument{schema(), recording.ID, waivers})
			}
			for _, waiver := range waivers {
				subject := "The failure of " + waiver.Key.String()
				if waiver.OfParity() {
					subject = "The parity of scenario " + waiver.Scenario
				}
				fmt.Println(printable.Line(subject + " is " + waiver.String()))
				for _, fault := range waiver.Faults {
					fmt.Println("  " + printable.Line(fault))
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&plea.Runtime, "runtime", "", "the `NAME` of the runtime that fails")
	cmd.Flags().IntVar(&plea.Trial, "trial", 0, "only its trial `N` (default: each that fails)")
	cmd.Flags().StringVar(&plea.Reason, "reason", "", "why this need not hold up the release, as `TEXT` (required)")
	addByFlag(cmd, &plea.By)
	return cmd
}
