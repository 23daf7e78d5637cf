package sweep

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
)

// Budget is what a run may spend; 0 sets no limit. No cell starts once it is
// spent. A cell that has started always runs to its end.
type Budget struct {
	Tokens int64
	USD    float64
}

func (b Budget) isSet() bool { return b != Budget{} }

// checkBudget refuses a budget that could not be kept.
func (s *Sweep) checkBudget() error {
	budget := s.limits.Budget
	if budget.Tokens < 0 || budget.USD < 0 || math.IsNaN(budget.USD) {
		return errors.New("a budget must be above 0")
	}
	if budget.USD == 0 {
		return nil
	}
	for _, name := range s.names(func(e registry.Entry) bool { return e.Runtime != nil && e.Source != agent.FromControl }) {
		entry := s.runtimes[name]
		switch {
		case entry.Base == registry.Command:
			return fmt.Errorf("--budget-usd cannot be kept for %s: a command reports no cost, and no tokens to put a price on", name)
		case !entry.ReportsCost && entry.Settings.Price == nil:
			return fmt.Errorf("--budget-usd cannot be kept for %s: it reports no cost; "+
				"give it a price in the configuration, or use --budget-tokens", name)
		}
	}
	return nil
}

// Warnings say what a user should know before the run starts.
func (s *Sweep) Warnings() []string {
	uncounted := s.names(func(e registry.Entry) bool { return e.Base == registry.Command })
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

// budgetTracker adds up what a run spends.
type budgetTracker struct {
	budget Budget
	spent  outcome.Usage
	// maxCellShare is the share of the budget that the costliest cell took. It is
	// negative until a cell has reported its usage.
	maxCellShare float64
}

func newBudgetTracker(budget Budget) budgetTracker {
	return budgetTracker{budget: budget, maxCellShare: -1}
}

// share is the part of the budget that a usage takes, by the tighter limit.
func (t *budgetTracker) share(usage outcome.Usage) (share float64) {
	if t.budget.Tokens > 0 {
		share = float64(usage.Tokens()) / float64(t.budget.Tokens)
	}
	if t.budget.USD > 0 {
		share = max(share, usage.Cost()/t.budget.USD)
	}
	return share
}

func (t *budgetTracker) pay(usage *outcome.Usage) {
	if usage != nil {
		t.spent = *outcome.Sum(&t.spent, usage)
		t.maxCellShare = max(t.maxCellShare, t.share(*usage))
	}
}

func (t *budgetTracker) isSpent() bool { return t.share(t.spent) >= 1 }

// affords reports whether one more cell may start beside those that are running.
// Each is taken to cost as much as the costliest so far, so a parallel run passes
// its budget by about one cell, as a serial one does.
func (t *budgetTracker) affords(running int) bool {
	if !t.budget.isSet() || running == 0 {
		return true
	}
	expected := t.share(t.spent) + float64(running)*t.maxCellShare
	return t.maxCellShare >= 0 && expected < 1
}

func (t *budgetTracker) String() string { return "the budget is spent: " + t.spent.String() }
