package table_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/table"
)

func TestColumnsAlignByWidthOnScreen(t *testing.T) {
	got := table.Format([][]string{
		{"日本語", "wide", ""},
		{"\x1b[1mab\x1b[m", "bold", "x"},
		{"e\u0301🙂", "mixed"},
		{"", "", "y"},
	})
	want := "日本語  wide\n" +
		"\x1b[1mab\x1b[m      bold   x\n" +
		"e\u0301🙂     mixed\n" +
		"               y\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
