package render

import (
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Source shows every character of a text, with line numbers.
func Source(t *theme.Theme, text string, width int) []Row {
	var rows []Row
	digits, number := len(strconv.Itoa(strings.Count(text, "\n")+1)), 0
	for line := range strings.Lines(text) {
		number++
		lead := t.Faint.Render(fmt.Sprintf("%*d ", digits, number))
		rows = append(rows, indent(rowsOf(number, wrap(line, width-digits-1)...), lead, pane.Spaces(digits+1))...)
	}
	return rows
}

// Diff shows what changed. Its source lines are those of the text after.
func Diff(t *theme.Theme, before, after string, width int) []Row {
	diff, err := udiff.ToUnifiedDiff("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil {
		return Source(t, after, width)
	}
	var rows []Row
	digits := len(strconv.Itoa(strings.Count(after, "\n") + 1))
	// grown is how many more lines the text after has than the text before, so far.
	grown := 0
	for _, hunk := range diff.Hunks {
		number := max(hunk.FromLine, 1) + grown
		if number > 1 {
			rows = append(rows, Row{Text: t.Faint.Render(pane.Spaces(digits-1) + "⋮")})
		}
		for _, line := range hunk.Lines {
			shown, sign, style := number, "  ", lipgloss.NewStyle()
			lead := fmt.Sprintf("%*d ", digits, number)
			switch line.Kind {
			case udiff.Delete:
				shown, lead, sign, style, grown = 0, pane.Spaces(digits+1), "- ", t.Bad, grown-1
			case udiff.Insert:
				sign, style, grown, number = "+ ", t.Good, grown+1, number+1
			default:
				number++
			}
			texts := paint(style, wrap(line.Content, width-digits-3))
			rows = append(rows, indent(rowsOf(shown, texts...), t.Faint.Render(lead)+style.Render(sign), pane.Spaces(digits+3))...)
		}
	}
	return rows
}

// wrap makes unstyled foreign text safe, and breaks it into lines.
func wrap(text string, width int) []string {
	text = strings.ReplaceAll(printable.Text(strings.TrimSuffix(text, "\n")), "\t", "    ")
	if len(text) > width {
		text = ansi.Wrap(text, max(width, 4), "")
	}
	return strings.Split(text, "\n")
}

func paint(style lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}
