// Package typeset lays untrusted text out as rows for a terminal, which know their source lines. The workbench and
// the reels both draw documents with it. It is slow on a large text.
package typeset

import (
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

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
	diff, err := udiff.ToUnifiedDiff("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil {
		return Source(t, after, width)
	}
	digits := lineDigits(after)
	// grown is how many more lines the text after has than the text before, so far.
	grown := 0
	for _, hunk := range diff.Hunks {
		number := max(hunk.FromLine, 1) + grown
		if number > 1 {
			rows = append(rows, Row{Text: t.Faint.Render(spaces(digits-1) + "⋮")})
		}
		showWhiteSpace(hunk)
		for _, line := range hunk.Lines {
			texts := Lines(line.Content, width-digits-3)
			prefix, hanging := t.Faint.Render(fmt.Sprintf("%*d ", digits, number)), spaces(digits+3)
			switch line.Kind {
			case udiff.Delete:
				rows = append(rows, Indent(RowsOf(0, Paint(t.Bad, texts)...), spaces(digits+1)+t.Bad.Render("- "), hanging)...)
				grown--
				continue
			case udiff.Insert:
				rows = append(rows, Indent(RowsOf(number, Paint(t.Good, texts)...), prefix+t.Good.Render("+ "), hanging)...)
				grown++
			default:
				rows = append(rows, Indent(RowsOf(number, texts...), prefix+"  ", hanging)...)
			}
			number++
		}
	}
	return rows
}

// showWhiteSpace makes spaces, tabs and newlines visible in the changed lines that differ in nothing else.
func showWhiteSpace(hunk *udiff.Hunk) {
	byWords := map[udiff.OpKind]map[string]string{udiff.Delete: {}, udiff.Insert: {}, udiff.Equal: {}}
	for _, line := range hunk.Lines {
		byWords[line.Kind][printable.Squeeze(line.Content)] = line.Content
	}
	visible := strings.NewReplacer(" ", "·", "\t", "→", "\n", "↵")
	for i, line := range hunk.Lines {
		words := printable.Squeeze(line.Content)
		old, changed := byWords[udiff.Delete][words], byWords[udiff.Insert][words]
		respaced := old != "" && changed != "" && old != changed
		if respaced && line.Kind != udiff.Equal {
			hunk.Lines[i].Content = visible.Replace(line.Content)
		}
	}
}

func safe(text string) string { return strings.ReplaceAll(printable.Text(text), "\t", "    ") }

// Lines makes unstyled, untrusted text safe, and breaks it into lines.
func Lines(text string, width int) []string {
	text = safe(strings.TrimSuffix(text, "\n"))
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
