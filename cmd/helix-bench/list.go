package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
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
		RunE: a.onBench(func(_ context.Context, b *bench.Bench, _ []string) error {
			if _, err := b.Runtimes.Get(runtime, false); err != nil && runtime != "" {
				return err
			}
			last := b.LastResults(runtime)
			if !a.json {
				report.Graph(a.stdout, b.Suite, last)
				return nil
			}
			document := listDocument{versioned: schema(), Suite: b.Suite.Name}
			for _, s := range b.Suite.All() {
				listed := listedScenario{ID: s.ID, Name: s.Name, Title: s.Title, Summary: s.Summary, After: s.After}
				listed.Preflight = s == b.Suite.Preflight
				if entry, ok := last[s.ID]; ok {
					listed.Last = &lastResult{entry.Recording.ID, entry.Cell}
				}
				document.Scenarios = append(document.Scenarios, listed)
			}
			return a.printJSON(document)
		}),
	}
	cmd.Flags().StringVar(&runtime, "runtime", "", "show the last results of the runtime with this `NAME` only")
	return cmd
}
