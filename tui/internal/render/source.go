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

// Notes shows warnings above a text. It leaves out the empty ones.
func Notes(t *theme.Theme, width int, notes ...string) (rows []Row) {
	for _, note := range notes {
		if note != "" {
			rows = append(rows, rowsOf(0, pane.Hang(t.Warn.Render("△ "), t.Warn.Render(pane.Safe(note)), width)...)...)
			rows = append(rows, Row{})
		}
	}
	return rows
}

// Source shows every character of a text, with line numbers.
func Source(t *theme.Theme, text string, width int) (rows []Row) {
	digits, number := lineDigits(text), 0
	for line := range strings.Lines(text) {
		number++
		prefix := t.Faint.Render(fmt.Sprintf("%*d ", digits, number))
		rows = append(rows, indent(rowsOf(number, wrap(line, width-digits-1)...), prefix, pane.Spaces(digits+1))...)
	}
	return rows
}

func lineDigits(text string) int { return len(strconv.Itoa(strings.Count(text, "\n") + 1)) }

// Diff shows what changed. Its source lines are those of the text after.
func Diff(t *theme.Theme, before, after string, width int) (rows []Row) {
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
			rows = append(rows, Row{Text: t.Faint.Render(pane.Spaces(digits-1) + "⋮")})
		}
		showWhiteSpace(hunk)
		for _, line := range hunk.Lines {
			texts := wrap(line.Content, width-digits-3)
			prefix, hanging := t.Faint.Render(fmt.Sprintf("%*d ", digits, number)), pane.Spaces(digits+3)
			switch line.Kind {
			case udiff.Delete:
				rows = append(rows, indent(rowsOf(0, paint(t.Bad, texts)...), pane.Spaces(digits+1)+t.Bad.Render("- "), hanging)...)
				grown--
				continue
			case udiff.Insert:
				rows = append(rows, indent(rowsOf(number, paint(t.Good, texts)...), prefix+t.Good.Render("+ "), hanging)...)
				grown++
			default:
				rows = append(rows, indent(rowsOf(number, texts...), prefix+"  ", hanging)...)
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

// wrap makes unstyled, untrusted text safe, and breaks it into lines.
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
