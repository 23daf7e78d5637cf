package present

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// row is a line of a panel, and how it appears.
type row struct {
	text string
	// pause follows it. Rows with none appear together with the next.
	pause time.Duration
	typed bool
	// wrote is a file that is in the workspace from this row on.
	wrote string
}

// atOnce makes rows that all appear together.
func atOnce(texts []string) []row {
	rows := make([]row, len(texts))
	for i, text := range texts {
		rows[i].text = text
	}
	return rows
}

// cut keeps as many lines as fit, and says in the last how many are left out.
func (p *painter) cut(lines []string, height int) []string {
	height = max(height, 1)
	if len(lines) <= height {
		return lines
	}
	return append(lines[:height-1:height-1], p.Muted.Render("  … "+figure.Count(len(lines)-height+1, "more line")))
}

// fit pads a line to a width, or cuts it after a whole word.
func fit(line string, width int) string {
	if ansi.StringWidth(line) > width {
		head := ansi.Strip(ansi.Truncate(line, width-1, ""))
		kept := width
		if space := strings.LastIndexByte(head, ' '); space >= 0 && ansi.StringWidth(head[:space]) > width/2 {
			kept = ansi.StringWidth(head[:space]) + 2
		}
		line = ansi.Truncate(line, kept, "…")
	}
	return line + strings.Repeat(" ", max(0, width-ansi.StringWidth(line)))
}

// shortPath drops folders from the front of a path until it fits.
func shortPath(path string, width int) string {
	for rest, found := path, true; found && ansi.StringWidth(path) > width; {
		if _, rest, found = strings.Cut(rest, "/"); found {
			path = "…/" + rest
		}
	}
	return ansi.Truncate(path, width, "…")
}
