package score

import (
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// Cost is the mean of what the graded cells of a rate took.
type Cost struct {
	// Tokens and USD are nil where no cell reported them.
	Tokens     *int64   `json:"tokens"`
	USD        *float64 `json:"cost_usd"`
	DurationMS int64    `json:"duration_ms"`
}

// costSum adds up graded cells.
type costSum struct {
	usage          *outcome.Usage
	cells, reports int64
	durationMS     int64
}

func (s *costSum) add(cell recordings.Cell) {
	s.cells++
	s.durationMS += cell.DurationMS
	if cell.Usage != nil {
		s.reports++
		s.usage = outcome.Sum(s.usage, cell.Usage)
	}
}

// Cost is what one graded cell takes.
func (r *Rate) Cost() Cost {
	s := r.costs
	cost := Cost{DurationMS: s.durationMS / max(1, s.cells)}
	if s.usage != nil {
		cost.Tokens = new(s.usage.Tokens() / s.reports)
	}
	if s.usage != nil && s.usage.CostUSD != nil {
		cost.USD = new(s.usage.Cost() / float64(s.reports))
	}
	return cost
}

// CostShift is what a cell of one scenario takes in two runs.
type CostShift struct {
	Scenario string         `json:"scenario"`
	Runtime  string         `json:"runtime"`
	Arm      recordings.Arm `json:"arm"`
	Before   Cost           `json:"before"`
	After    Cost           `json:"after"`
}

// String is "281k tokens → 340k tokens (+21%), 2m14s → 2m01s (-10%)".
func (c CostShift) String() string {
	var parts []string
	add := func(before, after int64, format func(int64) string) {
		part := format(before) + " → " + format(after)
		if before > 0 {
			part += fmt.Sprintf(" (%+.0f%%)", 100*float64(after-before)/float64(before))
		}
		parts = append(parts, part)
	}
	if c.Before.Tokens != nil && c.After.Tokens != nil {
		add(*c.Before.Tokens, *c.After.Tokens, figure.Tokens)
	}
	add(c.Before.DurationMS, c.After.DurationMS, func(ms int64) string { return figure.Duration(time.Duration(ms) * time.Millisecond) })
	return strings.Join(parts, ", ")
}
