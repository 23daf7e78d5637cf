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
