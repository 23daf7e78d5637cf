package render

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// gutter is what Glamour puts around the text of a cell.
const gutter = 3

// table is a grid where every cell fits on its line, and otherwise a list of
// records, since Glamour would squeeze the words out of it.
func (l *layout) table(table *tables.Table, width int) []Row {
	widths, size := make([]int, len(table.Alignments)), 0
	var lines []int
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for i, text := range l.cells(row) {
			widths[i], size = max(widths[i], pane.Width(text)), size+len(text)+gutter
		}
		lines = append(lines, l.line(row.Pos()))
	}
	natural := 0
	for _, w := range widths {
		natural += w + gutter
	}
	if natural+gutter > width || size > blockBytes {
		return l.records(table, width)
	}
	// The rule below the header is a line of the source too.
	lines = slices.Insert(lines, 1, lines[0]+1)
	rows := rowsOf(0, l.glamour(table, min(width, natural+gutter+len(widths)))...)
	for i := range rows {
		line := lines[min(i, len(lines)-1)]
		rows[i].First, rows[i].Last = line, line
	}
	return rows
}

// cells gives the source of each cell of a row.
func (l *layout) cells(row ast.Node) (texts []string) {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		texts = append(texts, string(cell.Lines().Value(l.source)))
	}
	return texts
}

func (l *layout) records(table *tables.Table, width int) (rows []Row) {
	header := table.FirstChild()
	labels, room := l.cells(header), 0
	for i, label := range labels {
		labels[i] = strings.Trim(label, "*_`")
		room = max(room, min(pane.Width(labels[i]), width/3))
	}
	if header.NextSibling() == nil {
		return rowsOf(l.line(header.Pos()), paint(l.theme.Muted, wrap(strings.Join(labels, " · "), width))...)
	}
	for row := header.NextSibling(); row != nil && l.ctx.Err() == nil; row = row.NextSibling() {
		if len(rows) > 0 {
			rows = append(rows, Row{Text: l.theme.Faint.Render(strings.Repeat("┄", width))})
		}
		i := 0
		for cell := row.FirstChild(); cell != nil; cell, i = cell.NextSibling(), i+1 {
			rows = append(rows, rowsOf(l.line(row.Pos()), l.field(labels[i], room, cell, width)...)...)
		}
	}
	return rows
}

// field puts a cell beside its label; each wraps in its own column.
func (l *layout) field(label string, room int, cell ast.Node, width int) []string {
	left, width := wrap(label, room), max(width-room-2, 8)
	var right []string
	if source := cell.Lines().Value(l.source); len(source) > blockBytes {
		right = wrap(string(source), width)
	} else {
		right = l.inline(cell, width)
	}
	texts := make([]string, max(len(left), len(right)))
	for i := range texts {
		if i < len(left) {
			texts[i] = l.theme.Muted.Render(left[i])
		}
		if i < len(right) {
			texts[i] = pane.Fit(texts[i], room+2) + right[i]
		}
	}
	return texts
}
