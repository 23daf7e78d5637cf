package fix

import (
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// Status is how the work on an issue stands.
type Status string

// The statuses. Only a green scenario makes an issue Fixed.
const (
	Fixed Status = "fixed"
	// Blocked means a crossed boundary, an agent that could not work, or no failing test to work from.
	Blocked Status = "blocked"
	// Stalled means that every round was used.
	Stalled Status = "stalled"
	Working Status = "working"
)

// Ledger records the work on one issue.
type Ledger struct {
	Issue       string `json:"issue"`
	ExternalRef string `json:"external_ref"`
	Status      Status `json:"status"`
	Rounds      int    `json:"rounds"`
	Reason      string `json:"reason"`
	// Test is the last one that we saw fail on an assertion.
	Test   *testrun.Test `json:"test,omitempty"`
	Phases []Phase       `json:"phases"`
}

// IsFixed reports whether the issue was fixed.
func (l Ledger) IsFixed() bool { return l.Status == Fixed }

// PhaseName is a part of a round.
type PhaseName string

// The phases, in their order.
const (
	Writing      PhaseName = "test writer"
	Red          PhaseName = "red test"
	Implementing PhaseName = "implementer"
	Green        PhaseName = "green test"
	Regression   PhaseName = "regression"
	Scenario     PhaseName = "scenario"
)

// Phase is one part of a round. It is under way until it has a summary.
type Phase struct {
	Round int       `json:"round"`
	Name  PhaseName `json:"name"`
	// By is the runtime or the command.
	By      string `json:"by,omitempty"`
	Passed  bool   `json:"passed"`
	Summary string `json:"summary"`
	// Output is the end of what a command printed, and Diff what an agent changed.
	Output string         `json:"output,omitempty"`
	Diff   string         `json:"diff,omitempty"`
	Usage  *outcome.Usage `json:"usage,omitempty"`
}

// Status is Running, Pass or Fail.
func (p Phase) Status() worker.Status {
	switch {
	case p.Passed:
		return worker.Pass
	case p.Summary == "":
		return worker.Running
	}
	return worker.Fail
}
