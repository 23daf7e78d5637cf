package render

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	// gutter is the room between two columns.
	gutter = 3
	// readable is the least width to which a column is narrowed.
	readable = 18
)

// table is a grid where that leaves its columns readable, and otherwise a list
// of records. Glamour's own tables would squeeze the words out.
func (l *layout) table(table *tables.Table, width int) []Row {
	widths, room := make([]int, len(table.Alignments)), width-gutter*(len(table.Alignments)-1)
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for i, cell := range cells(row) {
			widths[i] = max(widths[i], min(pane.Width(l.text(cell)), width), 1)
		}
	}
	natural := slices.Max(widths)
	for limit := natural; limit >= min(readable, natural); limit-- {
		total := 0
		for i := range widths {
			widths[i] = min(widths[i], limit)
			total += widths[i]
		}
		if total <= room {
			return l.grid(table, widths, limit < natural)
		}
	}
	return l.records(table, width)
}

func cells(row ast.Node) (all []ast.Node) {
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		all = append(all, cell)
	}
	return all
}

func (l *layout) text(cell ast.Node) string { return string(cell.Lines().Value(l.source)) }

func (l *layout) label(cell ast.Node, width int) []string {
	return wrap(strings.Trim(l.text(cell), "*_`"), width)
}

func (l *layout) cell(cell ast.Node, width int) []string {
	if text := l.text(cell); len(text) > blockBytes {
		return wrap(text, width)
	}
	return l.inline(cell, width)
}

// grid rules its rows apart only if some wrap.
func (l *layout) grid(table *tables.Table, widths []int, wraps bool) (rows []Row) {
	rule := func(line, cross string) string {
		parts := make([]string, len(widths))
		for i, width := range widths {
			parts[i] = strings.Repeat(line, width)
		}
		return l.theme.Faint.Render(strings.Join(parts, line+cross+line))
	}
	header, bar := table.FirstChild(), l.theme.Faint.Render(" │ ")
	for row := header; row != nil && l.ctx.Err() == nil; row = row.NextSibling() {
		columns, line := make([][]string, len(widths)), l.line(row.Pos())
		for i, cell := range cells(row) {
			if row == header {
				columns[i] = paint(l.theme.Strong, l.label(cell, widths[i]))
			} else {
				columns[i] = l.cell(cell, widths[i])
			}
		}
		switch rows = append(rows, rowsOf(line, abreast(columns, widths, bar)...)...); {
		case row == header:
			rows = append(rows, rowsOf(line+1, rule("─", "┼"))...)
		case wraps && row.NextSibling() != nil:
			rows = append(rows, Row{Text: rule("┄", "┼")})
		}
	}
	return rows
}

func (l *layout) records(table *tables.Table, width int) (rows []Row) {
	header, room := table.FirstChild(), 4
	labels := cells(header)
	for _, label := range labels {
		room = max(room, min(pane.Width(l.text(label)), width/3))
	}
	widths, row := []int{room, max(width-room-2, 8)}, header.NextSibling()
	if row == nil {
		for _, label := range labels {
			rows = append(rows, rowsOf(l.line(header.Pos()), paint(l.theme.Muted, l.label(label, width))...)...)
		}
	}
	for ; row != nil && l.ctx.Err() == nil; row = row.NextSibling() {
		if len(rows) > 0 {
			rows = append(rows, Row{Text: l.theme.Faint.Render(strings.Repeat("┄", width))})
		}
		for i, cell := range cells(row) {
			field := [][]string{paint(l.theme.Muted, l.label(labels[i], room)), l.cell(cell, widths[1])}
			rows = append(rows, rowsOf(l.line(row.Pos()), abreast(field, widths, "  ")...)...)
		}
	}
	return rows
}

// abreast sets columns of lines side by side.
func abreast(columns [][]string, widths []int, between string) []string {
	height := 1
	for _, column := range columns {
		height = max(height, len(column))
	}
	lines, parts := make([]string, height), make([]string, len(columns))
	for y := range lines {
		for i, column := range columns {
			if parts[i] = ""; y < len(column) {
				parts[i] = column[y]
			}
			parts[i] += pane.Spaces(widths[i] - pane.Width(parts[i]))
		}
		lines[y] = strings.Join(parts, between)
	}
	return lines
}
