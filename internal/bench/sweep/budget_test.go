package sweep

import (
	"context"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

func TestATurnOfUnknownUsageCostsTheBudget(t *testing.T) {
	timeout := outcome.Fail(outcome.Timeout, "")
	known := outcome.Outcome{Usage: &outcome.Usage{Input: 100, CostUSD: new(1.0)}, Failure: timeout}
	unknown := outcome.Outcome{Failure: timeout}
	unpriced := outcome.Outcome{Usage: &outcome.Usage{Input: 200}, Failure: timeout}
	refused := outcome.Outcome{Failure: outcome.Fail(outcome.Provider, "")}
	for name, c := range map[string]struct {
		budget Budget
		// turns repeats its last.
		turns []outcome.Outcome
		want  int
	}{
		"with none to go by":     {Budget{Tokens: 1e6}, []outcome.Outcome{unknown}, 1},
		"like the costliest":     {Budget{Tokens: 250}, []outcome.Outcome{known, unknown}, 3},
		"tokens without a cost":  {Budget{USD: 4.5}, []outcome.Outcome{known, unpriced}, 3},
		"before any work at all": {Budget{Tokens: 1}, []outcome.Outcome{refused}, 5},
	} {
		request := Request{Scenarios: []string{"7c"}, Runtimes: []string{"claude-code"}, Trials: 5, Limits: Limits{Jobs: 1, Budget: c.budget}}
		started := 0
		cellsOf(t, playing(planned(t, benchWith(t, ""), request), agent.FromAgent, func(context.Context, agent.Turn) outcome.Outcome {
			started++
			return c.turns[min(started, len(c.turns))-1]
		}))
		if started != c.want {
			t.Errorf("%s: %d cells started, want %d", name, started, c.want)
		}
	}
}

func TestARetryWaitsAsLongAsTheProviderAsks(t *testing.T) {
	s := planned(t, benchWith(t, ""), Request{Scenarios: []string{"7c"}, Runtimes: []string{"claude-code"}})
	playing(s, agent.FromAgent, func(context.Context, agent.Turn) outcome.Outcome {
		return outcome.Outcome{Failure: &outcome.Failure{Cause: outcome.RateLimit, RetryAfter: 5 * time.Minute}}
	})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var wait time.Duration
	_, _ = s.Run(ctx, RunOptions{Consent: true, Observe: func(p Progress) {
		if p.Phase == Waiting {
			wait = p.Wait
			stop()
		}
	}})
	if wait < 5*time.Minute {
		t.Errorf("it would wait %s", wait)
	}
}
