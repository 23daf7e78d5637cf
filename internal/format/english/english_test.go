package english_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/english"
)

func TestIsNegation(t *testing.T) {
	for word, want := range map[string]bool{
		"not": true, "Never": true, "nobody": true, "isn't": true, "won’t": true, "dont": true,
		"note": false, "without": false, "want": false, "": false,
	} {
		if got := english.IsNegation(word); got != want {
			t.Errorf("IsNegation(%q) = %v, want %v", word, got, want)
		}
	}
}
