// Package render lays untrusted text out as rows that are safe to draw and know
// their source lines. It is slow on a large text, so it runs off the loop.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Row is one line of the terminal.
type Row struct {
	Text string
	// First and Last are the source lines that it shows. They are 0 for a row that shows none.
	First, Last int
}

// Page is a text laid out at one width.
type Page struct {
	Rows []Row

	// words is all rows in lower case, with single spaces; starts has each row's offset in it.
	words  string
	starts []int
}

// NewPage makes rows safe and ready to search.
func NewPage(rows []Row) Page {
	const rowBytes = 8 << 10 // characters without width could make a row huge
	page := Page{Rows: rows, starts: make([]int, len(rows))}
	var words strings.Builder
	for i, row := range rows {
		if len(row.Text) > rowBytes {
			row.Text = pane.Limit(pane.Plain(row.Text), rowBytes)
		}
		rows[i].Text = pane.Clean(row.Text)
		page.starts[i] = words.Len()
		if text := strings.TrimLeft(Fold(pane.Plain(rows[i].Text)), "│↪ "); text != "" {
			words.WriteString(text)
			// No space follows a row that ends inside a hyphenated word.
			if !strings.HasSuffix(text, "-") || strings.HasSuffix(text, " -") {
				words.WriteByte(' ')
			}
		}
	}
	page.words = words.String()
	return page
}

// Fold is text as a search compares it.
func Fold(text string) string { return strings.ToLower(printable.Squeeze(text)) }

// Search returns the rows on which a phrase begins, in any case, even if it runs on to the next.
func (p Page) Search(phrase string) (rows []int) {
	phrase = Fold(phrase)
	for row := 0; phrase != "" && row < len(p.starts); row++ {
		at := strings.Index(p.words[p.starts[row]:], phrase)
		if at < 0 {
			break
		}
		row = sort.SearchInts(p.starts, p.starts[row]+at+1) - 1
		rows = append(rows, row)
	}
	return rows
}

// Locate returns the rows that show a source line. When none does, it returns the
// nearest row after it, or else the last, and exact is false.
func (p Page) Locate(line int) (from, to int, exact bool) {
	from = slices.IndexFunc(p.Rows, func(row Row) bool { return row.Last >= line })
	if from < 0 {
		return max(0, len(p.Rows)-1), len(p.Rows), false
	}
	shows := func(i int) bool { return i < len(p.Rows) && p.Rows[i].First <= line && line <= p.Rows[i].Last }
	to = from + 1
	for shows(to) {
		to++
	}
	return from, to, shows(from)
}

// LineAt is the source line at a row or, for a row that shows none, the next.
func (p Page) LineAt(row int) int {
	for _, r := range p.Rows[min(row, len(p.Rows)):] {
		if r.First > 0 {
			return r.First
		}
	}
	return 0
}

// rowsOf makes rows that all show one source line.
func rowsOf(line int, texts ...string) []Row {
	rows := make([]Row, len(texts))
	for i, text := range texts {
		rows[i] = Row{text, line, line}
	}
	return rows
}

// indent puts one prefix before the first row, and another before the rest.
func indent(rows []Row, first, rest string) []Row {
	for i := range rows {
		rows[i].Text = first + rows[i].Text
		first = rest
	}
	return rows
}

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

func safe(text string) string { return strings.ReplaceAll(printable.Text(text), "\t", "    ") }

// wrap makes unstyled, untrusted text safe, and breaks it into lines.
func wrap(text string, width int) []string {
	text = safe(strings.TrimSuffix(text, "\n"))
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

// clockWidth is the room for an event's time.
const clockWidth = 6

// Events shows what a runtime said and did. Each event counts as one source line, from first.
// A tool's result is cut to a few rows, unless it is expanded.
func Events(t *theme.Theme, events []outcome.Event, first, width int, expanded bool) (rows []Row) {
	lastSecond := int64(-1)
	for i, event := range events {
		mark, lines := describe(t, event, width-clockWidth-2, expanded)
		clock := pane.Spaces(clockWidth)
		if seconds := event.AtMS / 1000; len(lines) > 0 && seconds != lastSecond {
			clock = t.Faint.Render(fmt.Sprintf("%2d:%02d ", seconds/60, seconds%60))
			lastSecond = seconds
		}
		rows = append(rows, indent(rowsOf(first+i, lines...), clock+mark+" ", pane.Spaces(clockWidth+2))...)
	}
	return rows
}

// describe cuts a long event, since the reply and the raw output are whole elsewhere.
func describe(t *theme.Theme, event outcome.Event, width int, expanded bool) (mark string, lines []string) {
	const resultRows = 3
	eventBytes := 16 << 10
	if expanded {
		eventBytes = 1 << 20
	}
	short := func(style lipgloss.Style, text string) []string {
		return paint(style, wrap(strings.TrimSpace(pane.Limit(text, eventBytes)), width))
	}
	switch {
	case event.Kind == outcome.Say:
		return t.Accent.Render("│"), short(lipgloss.NewStyle(), event.Text)
	case event.Kind == outcome.User:
		return t.Key.Render(">"), short(t.Key, event.Text)
	case event.Kind == outcome.Call:
		return t.Key.Render("→"), short(t.Key.UnsetBold(), event.Tool+" "+event.Target+" "+event.Text)
	case event.Kind == outcome.Note:
		return t.Warn.Render("!"), short(t.Warn, event.Text)
	case event.Failed:
		mark, lines = t.Mark(recordings.Fail), short(t.Bad, cmp.Or(event.Text, "failed"))
	case strings.TrimSpace(event.Text) != "":
		mark, lines = t.Muted.Render("←"), short(t.Muted, event.Text)
	}
	if more := len(lines) - resultRows; more > 1 && !expanded {
		lines = append(lines[:resultRows], t.Mutedf("… %d more lines; v expands", more))
	}
	return mark, lines
}
