// Package table aligns rows of text in columns, for a terminal.
package table

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Format returns a line for each row, with two spaces between columns. A cell is
// one line of printable text, which may hold colours and wide characters.
func Format(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}
