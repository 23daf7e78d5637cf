// Package outcome describes what a runtime's turn left behind.
package outcome

import "github.com/helix-bench/helix-bench/internal/tree"

// Outcome is all the evidence of one turn.
type Outcome struct {
	// End is the workspace once the runtime and its descendants are gone.
	// The bench takes this snapshot; a runtime never does.
	End tree.Tree
	// Reply is the runtime's last word to the user.
	Reply  string
	Events []Event
	// ReportsTools is true when Events holds every tool call that was made.
	ReportsTools bool
	// Usage is nil when the runtime does not report it.
	Usage *Usage
	// Model is the model that answered, where the runtime names it.
	Model string
	// Confinement names what kept the runtime's writes inside the workspace.
	// It is empty when nothing did.
	Confinement string
	// Failure is nil when the turn finished and can be judged.
	Failure *Failure
}

// Cause says why a turn cannot be judged.
type Cause string

// The causes of an error.
const (
	NotInstalled Cause = "not-installed"
	Auth         Cause = "auth"
	RateLimit    Cause = "rate-limit"
	Provider     Cause = "provider"
	Timeout      Cause = "timeout"
	// Permission is a denied write inside the workspace, or a denied read of the skill.
	Permission  Cause = "permission"
	Crash       Cause = "crash"
	Limit       Cause = "limit"
	Interrupted Cause = "interrupted"
)

// Failure is a cause with the words that explain it to a person.
type Failure struct {
	Cause  Cause
	Detail string
	// Lasting marks a failure that waiting will not mend, such as a spent
	// quota among rate limits.
	Lasting bool
}

func (f *Failure) Error() string { return string(f.Cause) + ": " + f.Detail }

// Usage counts a turn's tokens in buckets that do not overlap.
type Usage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cache_read_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
	Output     int64 `json:"output_tokens"`
	// CostUSD is nil when the runtime reports no cost.
	CostUSD *float64 `json:"cost_usd"`
}

// Tokens adds up the buckets.
func (u Usage) Tokens() int64 { return u.Input + u.CacheRead + u.CacheWrite + u.Output }
