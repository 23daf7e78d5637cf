package htmlreport

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/linediff"
)

// The lines that stay in view around a change, and around a mark. A fold hides at least minFold.
const (
	aroundChange = 3
	aroundMark   = 8
	minFold      = 4
)

type line struct {
	// Number is 0 for a line that was removed.
	Number int
	// Change is also the line's class in the page.
	Change      linediff.Op
	Text        string
	Annotations []annotation
}

// stretch is lines that are in view, or behind one fold.
type stretch struct {
	Lines []line
	// Folded counts the lines of a fold, which may not hold them.
	Folded int
}

func linesOf(text string) (lines []line) {
	for l := range strings.Lines(text) {
		lines = append(lines, line{Number: len(lines) + 1, Text: strings.TrimSuffix(l, "\n")})
	}
	return lines
}

// diffLines is the whole of after, with the removed lines in their places.
func diffLines(before, after string) (lines []line) {
	everything := strings.Count(before, "\n") + 1
	hunks := linediff.Hunks(before, after, everything)
	if len(hunks) != 1 {
		return linesOf(after)
	}
	for _, l := range hunks[0] {
		next := line{Change: l.Op, Text: strings.TrimSuffix(l.Text, "\n")}
		if l.Op != linediff.Removed {
			next.Number = l.Number
		}
		lines = append(lines, next)
	}
	return lines
}

// fold hides the lines that are far from any change or mark. Unless keep is set, it only counts them.
func fold(lines []line, keep bool) (stretches []stretch) {
	inView := make([]bool, len(lines))
	for i, l := range lines {
		around := aroundChange
		if len(l.Annotations) > 0 {
			around = aroundMark
		} else if l.Change == linediff.Kept {
			continue
		}
		for near := max(0, i-around); near < min(len(lines), i+around+1); near++ {
			inView[near] = true
		}
	}
	for start, end := 0, 0; start < len(lines); start = end {
		for end < len(lines) && inView[end] == inView[start] {
			end++
		}
		next := stretch{Lines: lines[start:end]}
		if !inView[start] && end-start >= minFold {
			next.Folded = end - start
			if !keep {
				next.Lines = nil
			}
		}
		stretches = append(stretches, next)
	}
	return stretches
}
