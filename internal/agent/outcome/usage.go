package outcome

import (
	"github.com/helix-bench/helix-bench/internal/format/figure"
)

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

// String is "281k tokens, $0.46", leaving out what is not known.
func (u *Usage) String() string {
	switch {
	case u == nil:
		return ""
	case u.CostUSD == nil:
		return figure.Tokens(u.Tokens())
	}
	return figure.Tokens(u.Tokens()) + ", " + figure.USD(*u.CostUSD)
}

// Sum adds up the usages that are known, and is nil when none is. Its cost is
// that of the usages that have one.
func Sum(usages ...*Usage) *Usage {
	var sum *Usage
	for _, u := range usages {
		if u == nil {
			continue
		}
		if sum == nil {
			sum = &Usage{}
		}
		sum.Input += u.Input
		sum.CacheRead += u.CacheRead
		sum.CacheWrite += u.CacheWrite
		sum.Output += u.Output
		if u.CostUSD != nil {
			sum.CostUSD = new(sum.Cost() + *u.CostUSD)
		}
	}
	return sum
}

// Cost is the cost in US dollars, or 0 when it is not known.
func (u Usage) Cost() float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}
