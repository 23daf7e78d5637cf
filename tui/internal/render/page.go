// Package render makes rows that are safe to draw and ready to search, and lays out transcripts. It runs off the loop.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Page is a text laid out at one width.
type Page struct {
	Rows []typeset.Row

	// words is all rows in lower case, with single spaces; starts has each row's offset in it.
	words  string
	starts []int
}

// NewPage makes rows safe and ready to search.
func NewPage(rows []typeset.Row) Page {
	const rowBytes = 8 << 10 // characters without width could make a row huge
	page := Page{Rows: rows, starts: make([]int, len(rows))}
	var words strings.Builder
	for i, row := range rows {
		if len(row.Text) > rowBytes {
			row.Text = printable.Limit(pane.Plain(row.Text), rowBytes)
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
	from = slices.IndexFunc(p.Rows, func(row typeset.Row) bool { return row.Last >= line })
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

// clockWidth is the room for an event's time.
const clockWidth = 6

// Events shows what a runtime said and did. Each event counts as one source line, from first.
// A tool's result is cut to a few rows, unless it is expanded.
func Events(t *theme.Theme, events []outcome.Event, first, width int, expanded bool) (rows []typeset.Row) {
	lastSecond := int64(-1)
	for i, event := range events {
		mark, lines := describe(t, event, width-clockWidth-2, expanded)
		clock := pane.Spaces(clockWidth)
		if seconds := event.AtMS / 1000; len(lines) > 0 && seconds != lastSecond {
			clock = t.Faint.Render(fmt.Sprintf("%2d:%02d ", seconds/60, seconds%60))
			lastSecond = seconds
		}
		rows = append(rows, typeset.Indent(typeset.RowsOf(first+i, lines...), clock+mark+" ", pane.Spaces(clockWidth+2))...)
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
		return typeset.Paint(style, typeset.Lines(strings.TrimSpace(printable.Limit(text, eventBytes)), width))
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
