// Package printable makes untrusted text, such as an agent's, safe to show on a terminal, in a CI log and in markdown.
package printable

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text replaces control characters with visible symbols, keeping newlines and tabs.
func Text(text string) string { return strings.Map(visible, text) }

func visible(r rune) rune {
	switch {
	case r == '\n' || r == '\t':
		return r
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
		return utf8.RuneError
	}
	return r
}

// Untabbed is Text with four spaces for each tab, so that its width can be measured.
func Untabbed(text string) string { return strings.ReplaceAll(Text(text), "\t", "    ") }

// Line is Text on a single line.
func Line(text string) string { return Text(Squeeze(text)) }

// Clip puts text on one line of at most limit characters.
func Clip(text string, limit int) string {
	count := 0
	line := Squeeze(text)
	for i := range line {
		count++
		if count == limit && utf8.RuneCountInString(line[i:]) > 1 {
			return line[:i] + "…"
		}
	}
	return line
}

// Limit cuts text that has more than so many bytes, and keeps its lines.
func Limit(text string, bytes int) string {
	if len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

// Squeeze puts text on one line, with single spaces between its words.
func Squeeze(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}
