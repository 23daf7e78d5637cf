// Package render lays untrusted text out as rows that are safe to draw and know
// their source lines. It is slow on a large text, so it runs off the loop.
package render

import (
	"slices"
	"sort"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// rowBytes bounds a row, which characters without width could make huge.
const rowBytes = 8 << 10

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
