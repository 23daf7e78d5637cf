package linediff

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLinesAreNumberedAsInTheTextAfter(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		around := rapid.SampledFrom([]int{0, 3, 31}).Draw(t, "around")
		hunks := Hunks(strings.Join(before, ""), strings.Join(after, ""), around)
		count := map[Op]int{}
		for _, line := range slices.Concat(hunks...) {
			count[line.Op]++
			if line.Op != Removed && after[line.Number-1] != line.Text {
				t.Fatalf("%+v is not that line of %q", line, after)
			}
		}
		if count[Added]-count[Removed] != len(after)-len(before) || slices.Equal(before, after) != (len(hunks) == 0) {
			t.Fatalf("the hunks are %+v", hunks)
		}
	})
}
