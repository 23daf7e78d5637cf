package amount_test

import (
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/amount"
	"github.com/helix-bench/helix-bench/internal/outcome"
)

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		"1 token":            amount.Tokens(1),
		"1.0M tokens":        amount.Tokens(999_700),
		"281k tokens, $0.46": amount.Usage(&outcome.Usage{Input: 1000, CacheRead: 280_000, CostUSD: new(0.456)}),
		"$0.0004":            amount.USD(0.0004),
		"":                   amount.Usage(nil),
		"12 tokens":          amount.Usage(&outcome.Usage{Output: 12}),
		"2m14s":              amount.Duration(134400 * time.Millisecond),
		"3.4s":               amount.Duration(3420 * time.Millisecond),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
