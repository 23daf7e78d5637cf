package markdown

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// entryTag matches what opens an entry: an id such as "F1" or "SHARE-01", which a word in capitals may precede,
// or such a word in brackets.
var entryTag = lazy.MustCompile(`^[*_]*(?:\[?(?:[A-Z]{3,}\W{1,4})?([A-Z]+(?:-[A-Z]+)*)-?\d|(\[)[A-Z]{3,}\])`)

// entries splits a paragraph's lines. Lines that open with tags of one family are a list without bullets.
func entries(lines []string) (found [][]string) {
	if len(lines) == 0 {
		return nil
	}
	family, start := familyOf(lines[0]), 0
	for i := 1; i < len(lines) && family != ""; i++ {
		wrapped := strings.HasSuffix(lines[i-1], ",") || strings.HasSuffix(lines[i-1], " and")
		if !wrapped && familyOf(lines[i]) == family {
			found = append(found, lines[start:i])
			start = i
		}
	}
	return append(found, lines[start:])
}

func familyOf(line string) string {
	const longest = 40
	if match := entryTag.FindStringSubmatch(line[:min(len(line), longest)]); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// Rows are split here and not by goldmark's extension, which follows GitHub in
// cutting a code span at its pipe and in dropping the cells past the last
// column. Either would lose a command that its author wrote in full.

// tableStart finds a table's header, above a rule such as |---|:-:|, among a paragraph's lines. Without one it returns their number.
func tableStart(lines []string) int {
	for i, line := range lines {
		if i > 0 && strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-") {
			return i - 1
		}
	}
	return len(lines)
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
