package sweep

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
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
	// DurationMS allows for cells that run at once. It is 0 unless earlier runs give a time for every cell.
	DurationMS int64 `json:"duration_ms,omitempty"`
	// Models gives a runtime's configured model or else the one that it last used, where that is known.
	Models map[string]string `json:"models,omitempty"`
}

// Money is "about $1.60", or is empty when that is not known.
func (e Estimate) Money() string {
	if e.CostUSD == nil {
		return ""
	}
	return "about " + figure.USD(*e.CostUSD)
}

// Time is "about 6m00s", or is empty when that is not known.
func (e Estimate) Time() string {
	if e.DurationMS == 0 {
		return ""
	}
	return "about " + figure.Duration(time.Duration(e.DurationMS)*time.Millisecond)
}

// Short is the money, or else the tokens, and the time where it is known.
func (e Estimate) Short() string {
	if e.Cells == 0 {
		return "no tokens"
	}
	spend := cmp.Or(e.Money(), "about "+figure.Tokens(e.Tokens))
	return spend + strings.Replace(e.Time(), "about", ",", 1)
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

// Estimate reads this user's earlier runs of the same scenarios on the same runtimes.
func (s *Sweep) Estimate() Estimate {
	cells := map[recordings.Pair]int{}
	for _, key := range s.Pending {
		entry := s.runtimes[key.Runtime]
		if entry.Paid && bench.LimitsOf(entry).WhyNot(s.scenario(key.Scenario)) == "" {
			cells[key.Pair()]++
		}
	}
	var estimate Estimate
	if len(cells) == 0 {
		return estimate
	}
	samples := s.samples(cells)
	estimate.DurationMS, estimate.Models = s.estimateTime(cells, samples), s.models(samples)
	cost := 0.0
	priced := true
	for kind, count := range cells {
		estimate.Cells += count
		var usages []*outcome.Usage
		for _, cell := range samples[kind] {
			if cell.Usage != nil {
				usages = append(usages, cell.Usage)
			}
		}
		sum := outcome.Sum(usages...)
		priced = priced && sum != nil && sum.CostUSD != nil
		if sum == nil {
			estimate.Tokens += int64(count) * s.scenario(kind.Scenario).Tokens
			estimate.Guessed += count
			continue
		}
		share := float64(count) / float64(len(usages))
		estimate.Tokens += int64(share * float64(sum.Tokens()))
		cost += share * sum.Cost()
	}
	if priced {
		estimate.CostUSD = &cost
	}
	return estimate
}

// estimateTime takes the longest of: one cell, each runtime's cells at its own number of jobs, and all cells at the run's.
func (s *Sweep) estimateTime(cells map[recordings.Pair]int, samples map[recordings.Pair][]recordings.Cell) (longest int64) {
	var total int64
	byRuntime := map[string]int64{}
	for kind, count := range cells {
		if len(samples[kind]) == 0 {
			return 0
		}
		var sum int64
		for _, cell := range samples[kind] {
			sum += cell.DurationMS
		}
		mean := sum / int64(len(samples[kind]))
		total += mean * int64(count)
		byRuntime[kind.Runtime] += mean * int64(count)
		jobs := cmp.Or(s.runtimes[kind.Runtime].Settings.Jobs, s.limits.Jobs)
		longest = max(longest, mean, byRuntime[kind.Runtime]/int64(jobs), total/int64(s.limits.Jobs))
	}
	return longest
}

func (s *Sweep) models(samples map[recordings.Pair][]recordings.Cell) map[string]string {
	models := map[string]string{}
	for _, name := range s.Paid() {
		var newest recordings.Cell
		for kind, cells := range samples {
			if kind.Runtime == name && cells[0].Started.After(newest.Started) {
				newest = cells[0]
			}
		}
		if model := cmp.Or(s.runtimes[name].Settings.Model, newest.Versions.Model); model != "" {
			models[name] = model
		}
	}
	return models
}

// samples leaves out rehearsals, whose tokens are scripted, and turns that did not finish.
func (s *Sweep) samples(wanted map[recordings.Pair]int) map[recordings.Pair][]recordings.Cell {
	samples := map[recordings.Pair][]recordings.Cell{}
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
			kind := key.Pair()
			if wanted[kind] == 0 || len(samples[kind]) == estimateSamples || key.Arm != recordings.WithSkill {
				continue
			}
			cell := recording.Cell(key)
			if cell.Source == agent.FromAgent && cell.Status.Graded() {
				samples[kind] = append(samples[kind], cell)
			}
		}
	}
	return samples
}
