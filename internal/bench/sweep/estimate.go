package sweep

import (
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// An estimate uses the newest few cells of each scenario and runtime.
const (
	estimateRuns    = 200
	estimateSamples = 5
)

// Estimate is what the paid cells of a sweep are likely to use.
type Estimate struct {
	Cells  int   `json:"paid_cells"`
	Tokens int64 `json:"tokens"`
	// CostUSD is nil unless earlier runs give a cost for every cell.
	CostUSD *float64 `json:"cost_usd"`
	// Guessed counts the cells that have no earlier run; they use the suite's figures.
	Guessed int `json:"guessed_cells"`
}

func (e Estimate) String() string {
	if e.Cells == 0 {
		return "no tokens"
	}
	usage := &outcome.Usage{Input: e.Tokens, CostUSD: e.CostUSD}
	text := fmt.Sprintf("about %s on %s", usage, figure.Count(e.Cells, "cell"))
	switch e.Guessed {
	case 0:
		return text + " (an estimate from your earlier runs)"
	case e.Cells:
		return text + " (the suite's own estimate; real runs have used far more, up to 40 times as much)"
	}
	return fmt.Sprintf("%s (an estimate: %d from your earlier runs and %d from the suite, and real runs have used far more than it says)",
		text, e.Cells-e.Guessed, e.Guessed)
}

type kindOfCell struct{ scenario, runtime string }

// Estimate reads this user's earlier runs of the same scenarios on the same runtimes.
func (s *Sweep) Estimate() Estimate {
	cells := map[kindOfCell]int{}
	for _, key := range s.Pending {
		if s.runtimes[key.Runtime].Paid {
			cells[kindOfCell{key.Scenario, key.Runtime}]++
		}
	}
	var estimate Estimate
	if len(cells) == 0 {
		return estimate
	}
	samples := s.samples(cells)
	cost := 0.0
	priced := true
	for kind, count := range cells {
		estimate.Cells += count
		sum := outcome.Sum(samples[kind]...)
		priced = priced && sum != nil && sum.CostUSD != nil
		if sum == nil {
			estimate.Tokens += int64(count) * s.scenario(kind.scenario).Tokens
			estimate.Guessed += count
			continue
		}
		share := float64(count) / float64(len(samples[kind]))
		estimate.Tokens += int64(share * float64(sum.Tokens()))
		cost += share * sum.Cost()
	}
	if priced {
		estimate.CostUSD = &cost
	}
	return estimate
}

// samples leaves out rehearsals, whose tokens are scripted, and turns that did not finish.
func (s *Sweep) samples(wanted map[kindOfCell]int) map[kindOfCell][]*outcome.Usage {
	samples := map[kindOfCell][]*outcome.Usage{}
	runs := 0
	for recording := range s.bench.Store.All() {
		runs++
		if runs > estimateRuns {
			break
		}
		if recording.Suite.Name != s.Header.Suite.Name || recording.Regrades != "" {
			continue
		}
		for key := range recording.Keys() {
			kind := kindOfCell{key.Scenario, key.Runtime}
			if wanted[kind] == 0 || len(samples[kind]) == estimateSamples || key.Arm != recordings.WithSkill {
				continue
			}
			cell := recording.Cell(key)
			if cell.Source == agent.FromAgent && cell.Status.Graded() && cell.Usage != nil {
				samples[kind] = append(samples[kind], cell.Usage)
			}
		}
	}
	return samples
}
