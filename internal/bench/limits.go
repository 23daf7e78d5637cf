package bench

import (
	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Limits know which scenarios a runtime cannot take.
type Limits struct {
	runtime registry.Entry
	// byHand is nil unless a person drives it.
	byHand *manual.Runtime
}

// LimitsOf reads a manual runtime's procedures, so keep the result when asking about many scenarios.
func LimitsOf(runtime registry.Entry) Limits {
	limits := Limits{runtime: runtime}
	if runtime.Source != agent.FromPerson {
		return limits
	}
	if found, err := manual.Find(runtime.Name, runtime.Base); err == nil {
		limits.byHand = &found
	}
	return limits
}

// WhyNot says why the runtime cannot take a scenario, or is empty.
func (l Limits) WhyNot(scenario *scenarios.Scenario) string {
	switch {
	case l.byHand != nil:
		return l.byHand.WhyNot(scenario)
	case l.runtime.TakesOnlyPrompt && (len(scenario.Conversation) > 0 || scenario.Cwd != ""):
		return l.runtime.Base + " takes one prompt, at the top of the project"
	}
	return ""
}
