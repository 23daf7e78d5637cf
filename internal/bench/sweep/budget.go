package sweep

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/format/figure"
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

// mayHaveCost is false for a turn that failed before the model did anything. One that timed out may have been in mid-request.
func mayHaveCost(work outcome.Outcome) bool {
	if work.Usage != nil || work.Failure == nil || work.Failure.Cause == outcome.Timeout {
		return true
	}
	return slices.ContainsFunc(work.Events, func(e outcome.Event) bool { return e.Kind != outcome.Note })
}

// budgetTracker adds up what a run spends, on cells and on its judge. Any goroutine may use it.
type budgetTracker struct {
	budget Budget

	mu sync.Mutex
	// spent is what was reported, and assumed what is charged on top of that for the turns that did not report enough.
	spent, assumed outcome.Usage
	unreported     int
	// costliest is nil until a turn has reported all that the budget counts.
	costliest *outcome.Usage
}

func newBudgetTracker(budget Budget) *budgetTracker { return &budgetTracker{budget: budget} }

// share is the part of the budget that some usages take, by the tighter limit.
func (t *budgetTracker) share(usages ...*outcome.Usage) (share float64) {
	sum := outcome.Sum(usages...)
	if t.budget.Tokens > 0 {
		share = float64(sum.Tokens()) / float64(t.budget.Tokens)
	}
	if t.budget.USD > 0 {
		share = max(share, sum.Cost()/t.budget.USD)
	}
	return share
}

// pay counts a turn. If its usage is nil, or lacks a cost that the budget needs, the turn is taken to be like the costliest so far.
func (t *budgetTracker) pay(usage *outcome.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spent = *outcome.Sum(&t.spent, usage)
	if usage == nil || usage.CostUSD == nil && t.budget.USD > 0 {
		t.unreported++
		t.assumed = *outcome.Sum(&t.assumed, t.assume(usage))
	} else if t.costliest == nil || t.share(usage) > t.share(t.costliest) {
		t.costliest = usage
	}
}

// assume returns what to charge for the part of a usage that is missing. With no turn to go by, that is the whole budget.
func (t *budgetTracker) assume(known *outcome.Usage) *outcome.Usage {
	switch {
	case t.costliest == nil:
		return &outcome.Usage{Input: t.budget.Tokens, CostUSD: &t.budget.USD}
	case known == nil:
		return t.costliest
	}
	times := float64(known.Tokens()) / float64(max(1, t.costliest.Tokens()))
	return &outcome.Usage{CostUSD: new(t.costliest.Cost() * max(1, times))}
}

func (t *budgetTracker) isSpent() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.share(&t.spent, &t.assumed) >= 1
}

// affords reports whether one more cell may start beside those that are running.
// Each is taken to cost as much as the costliest so far, so a parallel run passes
// its budget by about one cell, as a serial one does.
func (t *budgetTracker) affords(running int) bool {
	if !t.budget.isSet() || running == 0 {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.costliest != nil && t.share(&t.spent, &t.assumed)+float64(running)*t.share(t.costliest) < 1
}

func (t *budgetTracker) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unreported == 0 {
		return "the budget is spent: " + t.spent.String()
	}
	return fmt.Sprintf("the budget is taken to be spent: %s, and %s of unknown cost", &t.spent, figure.Count(t.unreported, "turn"))
}
