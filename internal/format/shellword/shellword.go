// Package shellword makes any text one word of a shell command.
package shellword

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bash quotes text on one line, and only if it must. It drops zero bytes, which no argument can hold.
func Bash(text string) string {
	word, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash) // it fails only on a zero byte
	return word
}

// POSIX puts text in single quotes, which every shell reads alike, even across lines.
func POSIX(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Escaped quotes text as bash's $'…', in printable ASCII alone.
func Escaped(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`'\!`, b) >= 0 {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}

// Operand spells a path so that no program takes it for an option. It does not quote it.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
