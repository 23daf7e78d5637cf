package hint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

var bareWord = lazy.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// Quote makes a text one word of a shell command. The word is printable and never has
// two spaces in a row, so it is the same after a report has squeezed it onto one line.
func Quote(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	isPrintable := utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
	if isPrintable && !strings.Contains(text, "  ") {
		return shellword.POSIX(text)
	}
	return strings.ReplaceAll(shellword.Escaped(text), " ", `\040`)
}
