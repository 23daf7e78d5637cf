package typeset

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// The room between two columns, and the least width to which one is narrowed.
const gutter, minColumn = 3, 18

// table is a grid where that leaves its columns readable, and otherwise a list
// of records. Glamour's own tables would squeeze the words out.
func (l *layout) table(table *tables.Table, width int) []Row {
	widths := make([]int, len(table.Alignments))
	least := make([]int, len(widths))
	room := width - gutter*(len(widths)-1)
	for _, row := range children(table) {
		for i, cell := range children(row) {
			widths[i] = max(widths[i], min(ansi.StringWidth(l.text(cell)), width), 1)
			least[i] = max(least[i], longestWord(l.text(cell)))
		}
	}
	natural := slices.Max(widths)
	for limit := natural; limit >= min(minColumn, natural); limit-- {
		total := 0
		for i := range widths {
			widths[i] = min(widths[i], max(limit, least[i]))
			total += widths[i]
		}
		if total <= room {
			return l.grid(table, widths, limit < natural)
		}
	}
	return l.records(table, width)
}

// longestWord is the width that a column needs so that no word is broken. A path may be broken after a slash.
func longestWord(text string) (longest int) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "/", "/ ")) {
		longest = max(longest, ansi.StringWidth(strings.Trim(word, "*`")))
	}
	return longest
}

// children is a copy, since rendering takes a node from its parent.
func children(parent ast.Node) (all []ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		all = append(all, child)
	}
	return all
}

func (l *layout) text(cell ast.Node) string { return string(cell.Lines().Value(l.source)) }

func (l *layout) label(cell ast.Node, width int) []string {
	return Lines(strings.Trim(l.text(cell), "*_`"), width)
}

func (l *layout) cell(cell ast.Node, width int) []string {
	if text := l.text(cell); len(text) > blockBytes {
		return Lines(text, width)
	}
	return l.glamour(cell, width)
}

// grid draws a rule between its rows only if some wrap.
func (l *layout) grid(table *tables.Table, widths []int, wraps bool) (rows []Row) {
	rule := func(line, cross string) string {
		parts := make([]string, len(widths))
		for i, width := range widths {
			parts[i] = strings.Repeat(line, width)
		}
		return l.styles.Faint.Render(strings.Join(parts, line+cross+line))
	}
	header := table.FirstChild()
	for row := header; row != nil && l.ctx.Err() == nil; row = row.NextSibling() {
		columns := make([][]string, len(widths))
		for i, cell := range children(row) {
			if row == header {
				columns[i] = Paint(l.styles.Strong, l.label(cell, widths[i]))
			} else {
				columns[i] = l.cell(cell, widths[i])
			}
		}
		line := l.line(row.Pos())
		rows = append(rows, RowsOf(line, joinColumns(columns, widths, l.styles.Faint.Render(" │ "))...)...)
		if row == header {
			rows = append(rows, RowsOf(line+1, rule("─", "┼"))...)
		} else if wraps && row.NextSibling() != nil {
			rows = append(rows, Row{Text: rule("┄", "┼")})
		}
	}
	return rows
}

func (l *layout) records(table *tables.Table, width int) (rows []Row) {
	header := table.FirstChild()
	labels := children(header)
	room := 4
	for _, label := range labels {
		room = max(room, min(ansi.StringWidth(l.text(label)), width/3))
		if table.ChildCount() == 1 {
			rows = append(rows, RowsOf(l.line(header.Pos()), Paint(l.styles.Muted, l.label(label, width))...)...)
		}
	}
	widths := []int{room, max(width-room-2, 8)}
	for row := header.NextSibling(); row != nil && l.ctx.Err() == nil; row = row.NextSibling() {
		if len(rows) > 0 {
			rows = append(rows, Row{Text: l.styles.Faint.Render(strings.Repeat("┄", width))})
		}
		for i, cell := range children(row) {
			field := [][]string{Paint(l.styles.Muted, l.label(labels[i], room)), l.cell(cell, widths[1])}
			rows = append(rows, RowsOf(l.line(row.Pos()), joinColumns(field, widths, "  ")...)...)
		}
	}
	return rows
}

// joinColumns sets columns of lines side by side.
func joinColumns(columns [][]string, widths []int, between string) []string {
	height := 1
	for _, column := range columns {
		height = max(height, len(column))
	}
	lines := make([]string, height)
	for y := range lines {
		parts := make([]string, len(columns))
		for i, column := range columns {
			part := ""
			if y < len(column) {
				part = column[y]
			}
			parts[i] = part + spaces(widths[i]-ansi.StringWidth(part))
		}
		lines[y] = strings.Join(parts, between)
	}
	return lines
}
