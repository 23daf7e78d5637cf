// Package typeset lays untrusted text out as rows for a terminal, which know their source lines. The workbench and
// the reels both draw documents with it. It is slow on a large text.
package typeset

import (
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/linediff"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Row is one line of the terminal.
type Row struct {
	Text string
	// First and Last are the source lines that it shows. They are 0 for a row that shows none.
	First, Last int
}

// RowsOf makes rows that all show one source line.
func RowsOf(line int, texts ...string) []Row {
	rows := make([]Row, len(texts))
	for i, text := range texts {
		rows[i] = Row{text, line, line}
	}
	return rows
}

// Indent puts one prefix before the first row, and another before the rest.
func Indent(rows []Row, first, rest string) []Row {
	for i := range rows {
		rows[i].Text = first + rows[i].Text
		first = rest
	}
	return rows
}

// Notes shows warnings above a text. It leaves out the empty ones.
func Notes(t *Styles, width int, notes ...string) (rows []Row) {
	for _, note := range notes {
		if note != "" {
			rows = append(rows, RowsOf(0, Hang(t.Warn.Render("△ "), t.Warn.Render(printable.Text(printable.Clip(note, 1200))), width)...)...)
			rows = append(rows, Row{})
		}
	}
	return rows
}

// Source shows every character of a text, with line numbers.
func Source(t *Styles, text string, width int) (rows []Row) {
	digits, number := lineDigits(text), 0
	for line := range strings.Lines(text) {
		number++
		prefix := t.Faint.Render(fmt.Sprintf("%*d ", digits, number))
		rows = append(rows, Indent(RowsOf(number, Lines(line, width-digits-1)...), prefix, spaces(digits+1))...)
	}
	return rows
}

func lineDigits(text string) int { return len(strconv.Itoa(strings.Count(text, "\n") + 1)) }

// Diff shows what changed. Its source lines are those of the text after.
func Diff(t *Styles, before, after string, width int) (rows []Row) {
	const aroundChange = 3
	digits := lineDigits(after)
	for _, hunk := range linediff.Hunks(before, after, aroundChange) {
		if hunk[0].Number > 1 {
			rows = append(rows, Row{Text: t.Faint.Render(spaces(digits-1) + "⋮")})
		}
		showWhiteSpace(hunk)
		for _, line := range hunk {
			texts := Lines(line.Text, width-digits-3)
			prefix, hanging := t.Faint.Render(fmt.Sprintf("%*d ", digits, line.Number)), spaces(digits+3)
			switch line.Op {
			case linediff.Removed:
				rows = append(rows, Indent(RowsOf(0, Paint(t.Bad, texts)...), spaces(digits+1)+t.Bad.Render("- "), hanging)...)
			case linediff.Added:
				rows = append(rows, Indent(RowsOf(line.Number, Paint(t.Good, texts)...), prefix+t.Good.Render("+ "), hanging)...)
			default:
				rows = append(rows, Indent(RowsOf(line.Number, texts...), prefix+"  ", hanging)...)
			}
		}
	}
	return rows
}

// showWhiteSpace makes spaces, tabs and newlines visible in the changed lines that differ in nothing else.
func showWhiteSpace(hunk []linediff.Line) {
	byWords := map[linediff.Op]map[string]string{linediff.Removed: {}, linediff.Added: {}, linediff.Kept: {}}
	for _, line := range hunk {
		byWords[line.Op][printable.Squeeze(line.Text)] = line.Text
	}
	visible := strings.NewReplacer(" ", "·", "\t", "→", "\n", "↵")
	for i, line := range hunk {
		words := printable.Squeeze(line.Text)
		old, changed := byWords[linediff.Removed][words], byWords[linediff.Added][words]
		respaced := old != "" && changed != "" && old != changed
		if respaced && line.Op != linediff.Kept {
			hunk[i].Text = visible.Replace(line.Text)
		}
	}
}

// Lines makes unstyled, untrusted text safe, and breaks it into lines.
func Lines(text string, width int) []string {
	text = printable.Untabbed(strings.TrimSuffix(text, "\n"))
	if len(text) > width {
		text = ansi.Wrap(text, max(width, 4), "")
	}
	return strings.Split(text, "\n")
}

// Paint styles each line, in place.
func Paint(style lipgloss.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(0, n)) }
