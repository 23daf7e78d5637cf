package sweep

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/roster"
	"github.com/helix-bench/helix-bench/internal/amount"
	"github.com/helix-bench/helix-bench/internal/outcome"
)

// Budget is what a run may spend; 0 sets no limit. No cell starts once it is
// spent. A cell that has started is finished, since half a turn is worth nothing.
type Budget struct {
	Tokens int64
	USD    float64
}

func (b Budget) set() bool { return b != Budget{} }

// checkBudget refuses a budget that could not be kept.
func (s *Sweep) checkBudget() error {
	budget := s.limits.Budget
	if budget.Tokens < 0 || budget.USD < 0 || math.IsNaN(budget.USD) {
		return errors.New("a budget must be above 0")
	}
	if budget.USD == 0 {
		return nil
	}
	for _, name := range s.names(func(e roster.Entry) bool { return e.Runtime != nil && e.Source != agent.FromControl }) {
		switch entry := s.runtimes[name]; {
		case entry.Base == roster.Command:
			return fmt.Errorf("--budget-usd cannot be kept for %s: a command reports no cost, and no tokens to put a price on", name)
		case !entry.ReportsCost && entry.Settings.Price == nil:
			return fmt.Errorf("--budget-usd cannot be kept for %s: it reports no cost; give it a price in the configuration, or use --budget-tokens", name)
		}
	}
	return nil
}

// Warnings say what a user should know before the run starts.
func (s *Sweep) Warnings() []string {
	uncounted := s.names(func(e roster.Entry) bool { return e.Base == roster.Command })
	if s.limits.Budget.Tokens == 0 || len(uncounted) == 0 {
		return nil
	}
	return []string{"a command reports no tokens, so the budget does not count " + strings.Join(uncounted, " or ")}
}

// priced works out a cost from the configured price, where the runtime gave none.
func priced(usage *outcome.Usage, price *agent.Price) *outcome.Usage {
	if usage == nil || price == nil || usage.Cost() > 0 {
		return usage
	}
	u := *usage
	u.CostUSD = new((float64(u.Input)*price.Input + float64(u.CacheRead)*price.CacheRead +
		float64(u.CacheWrite)*price.CacheWrite + float64(u.Output)*price.Output) / 1e6)
	return &u
}

// purse tracks a budget.
type purse struct {
	budget Budget
	spent  outcome.Usage
	// dearest is the share of the budget that the costliest cell took; it is
	// negative until a cell has reported its usage.
	dearest float64
}

func newPurse(budget Budget) purse { return purse{budget: budget, dearest: -1} }

// share is the part of the budget that a usage takes, by the tighter limit.
func (p *purse) share(usage outcome.Usage) (share float64) {
	if p.budget.Tokens > 0 {
		share = float64(usage.Tokens()) / float64(p.budget.Tokens)
	}
	if p.budget.USD > 0 {
		share = max(share, usage.Cost()/p.budget.USD)
	}
	return share
}

func (p *purse) pay(usage *outcome.Usage) {
	if usage != nil {
		p.spent, p.dearest = *outcome.Sum(&p.spent, usage), max(p.dearest, p.share(*usage))
	}
}

func (p *purse) empty() bool { return p.share(p.spent) >= 1 }

// affords reports whether one more cell may start beside those that are
// running, each of which is taken to cost as much as the dearest so far. So a
// parallel run passes its budget by about one cell, as a serial one does.
func (p *purse) affords(running int) bool {
	return !p.budget.set() || running == 0 || p.dearest >= 0 && p.share(p.spent)+float64(running)*p.dearest < 1
}

func (p *purse) String() string { return "the budget is spent: " + amount.Usage(&p.spent) }
