package pane

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

var style = lazy.MustCompile(`\x1b\[[0-9;:]*m`)

// Safe turns untrusted text into one plain line, cut so that a huge one cannot slow a frame. All that
// comes from an agent, a file or an error goes through it, or through printable.Text, before it is styled.
func Safe(text string) string { return printable.Line(printable.Limit(text, 1200)) }

// Clean keeps a line's styles, and makes any other control character visible.
// It is the last guard before the terminal.
func Clean(line string) string {
	var clean strings.Builder
	for {
		text, rest, more := strings.Cut(line, "\x1b")
		clean.WriteString(strings.ReplaceAll(strings.ReplaceAll(printable.Text(text), "\t", " "), "\n", " "))
		if !more {
			return clean.String()
		}
		parameters, opens := strings.CutPrefix(rest, "[")
		after, closes := strings.CutPrefix(strings.TrimLeft(parameters, "0123456789;:"), "m")
		if opens && closes {
			line = after
			clean.WriteString("\x1b" + rest[:len(rest)-len(line)])
		} else {
			line = rest
			clean.WriteString("␛")
		}
	}
}

// Plain is a line without its styles.
func Plain(line string) string { return style.ReplaceAllString(line, "") }

// Width counts the cells that a line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Spaces is n spaces, or none.
func Spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// Clip cuts a line that is too wide.
func Clip(line string, width int) string { return ansi.Truncate(line, max(0, width), "…") }

// Fit cuts or pads a line to a width.
func Fit(line string, width int) string {
	has := Width(line)
	if has > width {
		line = Clip(line, width)
		has = Width(line)
	}
	return line + Spaces(width-has)
}

// ClipStart cuts a line that is too wide at its start, as suits a path.
func ClipStart(line string, width int) string {
	if over := Width(line) - width; over > 0 {
		return ansi.TruncateLeft(line, over+1, "…")
	}
	return line
}
