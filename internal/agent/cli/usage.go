package cli

import (
	"cmp"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// Spend adds one request to the usage, so that a turn which is cut short still has a count.
func (l *Log) Spend(request *outcome.Usage) {
	l.Usage = outcome.Sum(cmp.Or(l.Usage, l.earlierUsage), request)
	if request.CostUSD == nil {
		l.Usage.CostUSD = nil // what is known of it is too low
	}
	l.Tokens = l.Usage.Tokens()
}

// Total takes the program's own count for the whole conversation, unless it is nil or leaves out something that was spent.
func (l *Log) Total(total *outcome.Usage) {
	if total != nil && (l.Usage == nil || total.Tokens() >= l.Usage.Tokens()) {
		l.Usage = total
	}
}

// Settle takes the program's own count for this start alone, in place of what Spend was given.
func (l *Log) Settle(turn *outcome.Usage) { l.Usage = outcome.Sum(l.earlierUsage, turn) }

// InclusiveUsage makes usage from a count of input that includes the cached tokens.
func InclusiveUsage(input, cacheRead, cacheWrite, output int64) *outcome.Usage {
	return &outcome.Usage{Input: max(0, input-cacheRead-cacheWrite), CacheRead: cacheRead, CacheWrite: cacheWrite, Output: output}
}
