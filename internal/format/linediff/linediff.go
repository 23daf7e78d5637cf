// Package linediff compares two texts line by line, for the views that draw a diff.
package linediff

import "github.com/aymanbagabas/go-udiff"

// Op says what became of a line.
type Op string

// The values are also the names of HTML's elements for them.
const (
	Kept    Op = ""
	Added   Op = "ins"
	Removed Op = "del"
)

// Line is a line of either text.
type Line struct {
	Op Op
	// Number counts the lines of the text after. A removed line has that of the next one there.
	Number int
	// Text keeps its line's end.
	Text string
}

// Hunks returns each run of changes, with so many unchanged lines around it.
func Hunks(before, after string, around int) (hunks [][]Line) {
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), around) // its own edits always apply
	// grown is how many more lines the text after has than the text before, so far.
	grown := 0
	for _, hunk := range diff.Hunks {
		number := max(hunk.FromLine, 1) + grown
		var lines []Line
		for _, line := range hunk.Lines {
			next := Line{Number: number, Text: line.Content}
			switch line.Kind {
			case udiff.Delete:
				next.Op = Removed
				grown--
			case udiff.Insert:
				next.Op = Added
				grown++
				number++
			default:
				number++
			}
			lines = append(lines, next)
		}
		hunks = append(hunks, lines)
	}
	return hunks
}
