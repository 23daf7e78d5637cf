package printable_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

func TestNoControlSequenceSurvives(t *testing.T) {
	if got, want := printable.Text("a\x1b[2J\x07\r\u009b\u202e\x7f\tb\n"), "a␛[2J␇␍\ufffd\ufffd␡\tb\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClipCountsCharacters(t *testing.T) {
	for text, want := range map[string]string{"日本語です": "日本語…", "日本\n語": "日本 語"} {
		if got := printable.Clip(text, 4); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
