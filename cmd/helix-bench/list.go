package main

import (
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/recordings"
)

type listDocument struct {
	versioned
	Suite     string           `json:"suite"`
	Scenarios []listedScenario `json:"scenarios"`
}

type listedScenario struct {
	ID        string      `json:"id"`
	Name      string      `json:"name"`
	Title     string      `json:"title"`
	Summary   string      `json:"summary"`
	After     string      `json:"after,omitempty"`
	Preflight bool        `json:"preflight"`
	Last      *lastResult `json:"last"`
}

type lastResult struct {
	Run string `json:"run"`
	recordings.Cell
}

func (a *app) listCommand() *cobra.Command {
	var runtime string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Show the graph of scenarios, with each one's last result",
		RunE: func(cmd *cobra.Command, _ []string) error {
			bench, err := a.bench(cmd)
			if err == nil && runtime != "" {
				_, err = bench.Runtimes.Get(runtime, false)
			}
			if err != nil {
				return err
			}
			last := bench.LastResults(runtime)
			if !a.json {
				report.Graph(stdout(), bench.Suite, last)
				return nil
			}
			document := listDocument{versioned: schema(), Suite: bench.Suite.Name}
			for _, s := range bench.Suite.All() {
				listed := listedScenario{ID: s.ID, Name: s.Name, Title: s.Title, Summary: s.Summary, After: s.After, Preflight: s == bench.Suite.Preflight}
				if entry, ok := last[s.ID]; ok {
					listed.Last = &lastResult{entry.Recording.ID, entry.Cell}
				}
				document.Scenarios = append(document.Scenarios, listed)
			}
			return printJSON(document)
		},
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "show the last results of the runtime with this `NAME` only")
	return cmd
}
