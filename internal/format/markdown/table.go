package markdown

import "strings"

// Rows are split here and not by goldmark's extension, which follows GitHub in
// cutting a code span at its pipe and in dropping the cells past the last
// column. Either would lose a command that its author wrote in full.

// isTableRule reports whether a line is the |---|:-:| beneath a table's header.
func isTableRule(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// splitRow returns the source of each cell.
func splitRow(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	var cells []string
	start := 0
	cut := func(end int) {
		cells = append(cells, strings.ReplaceAll(strings.TrimSpace(row[start:end]), `\|`, "|"))
		start = end + 1
	}
	for i := 0; i < len(row); i++ {
		switch row[i] {
		case '\\':
			i++
		case '`':
			i += codeSpanLength(row[i:]) - 1
		case '|':
			cut(i)
		}
	}
	if start < len(row) {
		cut(len(row))
	}
	return cells
}

// codeSpanLength measures the code span that opens text, or its backticks alone when they are never closed.
func codeSpanLength(text string) int {
	rest := strings.TrimLeft(text, "`")
	ticks := text[:len(text)-len(rest)]
	if end := strings.Index(rest, ticks); end >= 0 {
		return end + 2*len(ticks)
	}
	return len(ticks)
}
