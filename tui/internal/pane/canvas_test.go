package pane

import (
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

func TestOnlyStylesPassTheCanvas(t *testing.T) {
	for line, want := range map[string]string{
		"\x1b[1;38;2;1;2;3mbold\x1b[m": "\x1b[1;38;2;1;2;3mbold\x1b[m",
		"\x1b[2J\x1b]0;title\a\x1b":    "␛[2J␛]0;title␇␛",
		"\x1b[>4;2m\x1bm":              "␛[>4;2m␛m",
		"a\tb\nc\rd\u009b\x9b\u202e":   "a b c␍d���",
	} {
		if got := Clean(line); got != want {
			t.Errorf("Clean(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestLaterAreasCoverEarlierOnes(t *testing.T) {
	c := NewCanvas(theme.New(true, false), 10, 3, time.Time{})
	c.Put(c.Area, "0123456789", "a line that is too long", "日本語日本")
	c.Put(Rect{4, 0, 2, 1}, "ab")
	c.Put(Rect{8, 0, 9, 1}, "xyz")
	c.Put(Rect{3, 2, 1, 5}, "|")
	if got, want := Plain(c.String()), "0123ab67x…\na line th…\n日 |語日本"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
