package figure_test

import (
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/figure"
)

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		"1 token":     figure.Tokens(1),
		"1.0M tokens": figure.Tokens(999_700),
		"$0.0004":     figure.USD(0.0004),
		"2m14s":       figure.Duration(134400 * time.Millisecond),
		"3.4s":        figure.Duration(3420 * time.Millisecond),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
