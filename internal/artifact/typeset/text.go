package typeset

import (
	"regexp"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var reset = lazy.MustCompile(`\x1b\[0?m`)

// Wrap breaks styled text into lines, each of which carries its own styles.
// It keeps names such as ADR-001 whole, and paths too, unless one is wider than a line.
func Wrap(text string, width int) []string {
	const unbreakable = "\u2011"
	var breaks string
	for word := range strings.FieldsSeq(text) {
		if len(word) > width && ansi.StringWidth(word) > width {
			breaks = "/"
		}
	}
	text = lipgloss.Wrap(strings.ReplaceAll(text, "-", unbreakable), max(width, 4), breaks)
	return strings.Split(strings.ReplaceAll(text, unbreakable, "-"), "\n")
}

// Hang wraps text with a hanging indent, to the right of a prefix such as a mark.
func Hang(prefix, text string, width int) []string {
	indent := ansi.StringWidth(prefix)
	lines := Wrap(text, width-indent)
	for i := range lines {
		lines[i] = prefix + lines[i]
		prefix = spaces(indent)
	}
	return lines
}

// Mark restyles the words of a styled line that a pattern matches. A nil pattern matches none.
func Mark(line string, words *regexp.Regexp, style lipgloss.Style) string {
	if words == nil {
		return line
	}
	plain := ansi.Strip(line)
	var ranges []lipgloss.Range
	for _, match := range words.FindAllStringIndex(plain, -1) {
		if match[0] < match[1] {
			ranges = append(ranges, lipgloss.NewRange(ansi.StringWidth(plain[:match[0]]), ansi.StringWidth(plain[:match[1]]), style))
		}
	}
	return lipgloss.StyleRanges(line, ranges...)
}

// Highlight lays a style, such as a background, under the styles that a line has.
func Highlight(line string, under lipgloss.Style) string {
	open, _, _ := strings.Cut(under.Render("|"), "|")
	return open + reset().ReplaceAllLiteralString(line, ansi.ResetStyle+open) + ansi.ResetStyle
}
