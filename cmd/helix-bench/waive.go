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

type waiveDocument struct {
	versioned
	Run     string              `json:"run"`
	Waivers []recordings.Waiver `json:"waivers"`
}

func (a *app) waiveCommand() *cobra.Command {
	var request release.Plea
	cmd := &cobra.Command{
		Use:   "waive RUN SCENARIO",
		Short: "Accept a failure or a parity difference for a release",
		Long: `Accept a runtime's failure or, without --runtime, the scenario's parity difference.
A waiver covers what fails now: other content, a further failed check or a new
difference blocks again. The run's own verdict stays as it is.`,
		Example: "  helix-bench waive latest review --reason 'Both reviews find all three defects.'",
		RunE: a.onBench(func(_ context.Context, b *bench.Bench, args []string) error {
			recording, err := b.Store.Find(args[0])
			if err != nil {
				return err
			}
			request.Scenario = args[1]
			waivers, err := release.Waive(b, recording, request)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(waiveDocument{schema(), recording.ID, waivers})
			}
			for _, waiver := range waivers {
				subject := "The failure of " + waiver.Key.String()
				if waiver.OfParity() {
					subject = "The parity of scenario " + waiver.Scenario
				}
				fmt.Fprintln(a.stdout, printable.Line(subject+" is "+waiver.String()))
				for _, fault := range waiver.Faults {
					fmt.Fprintln(a.stdout, "  "+printable.Line(fault))
				}
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&request.Runtime, "runtime", "", "the `NAME` of the runtime that fails")
	cmd.Flags().IntVar(&request.Trial, "trial", 0, "only its trial `N` (default: each that fails)")
	cmd.Flags().StringVar(&request.Reason, "reason", "", "why this need not hold up the release, as `TEXT` (required)")
	addByFlag(cmd, &request.By)
	return cmd
}
