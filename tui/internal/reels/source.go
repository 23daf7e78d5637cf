package reels

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// mostOffers bounds how far back runs are read for the list of sources.
const mostOffers = 50

type offer struct {
	source
	label, note string
}

// offers are the suite's prepared answers, and then each runtime of the newest runs.
func offers(bench *bench.Bench) (all []offer) {
	for _, control := range []string{"reference", "flawed"} {
		all = append(all, offer{source{cell: recordings.Key{Runtime: control}}, session.Label(control, agent.FromControl), "the suite's prepared answers"})
	}
	for run := range bench.Store.All() {
		if len(all) >= mostOffers {
			break
		}
		if run.Suite.Name != bench.Suite.Name {
			continue
		}
		for _, runtime := range run.Plan.Runtimes {
			all = append(all, offer{
				source{run.ID, recordings.Key{Runtime: runtime.Name, Arm: recordings.WithSkill}}, session.Label(runtime.Name, runtime.Source),
				"run " + pane.Safe(run.ID) + ", " + figure.Count(len(run.Plan.Scenarios), "scenario"),
			})
		}
	}
	return all
}

func (s *Screen) askSource() {
	bench := s.desk.Bench
	s.desk.Tasks().Go(func(context.Context) func() {
		all := offers(bench)
		return func() {
			s.desk.Ask(&dialog.Picker{Title: "What should the reels replay?", Options: func(t *theme.Theme) (options []dialog.Option) {
				for _, o := range all {
					options = append(options, dialog.Option{Label: o.label, Note: t.Muted.Render(o.note), Pick: func() { s.source = o.source }})
				}
				return options
			}})
		}
	})
}
