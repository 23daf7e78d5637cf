package printable

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var colourCode = lazy.MustCompile(`^\x1b\[[0-9;]*m`)

// Log is a writer whose text cannot control a terminal or a CI runner. It replaces control
// characters as Text does, except in colour codes. It puts a backslash into GitHub's two forms
// of workflow command: before a "::" that starts a line, and before the bracket of "##[".
// A write must not end inside a character or a colour code.
type Log struct {
	To io.Writer

	mu sync.Mutex
	// midLine is whether the current line has anything but blanks, and hashes counts the # at its end.
	midLine bool
	hashes  int
}

func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	out := make([]byte, 0, len(data))
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == '\x1b' && colourCode().Match(rest) {
			size = len(colourCode().Find(rest))
			out = append(out, rest[:size]...)
		} else {
			out = l.appendRune(out, visible(r), rest[size:])
		}
		rest = rest[size:]
	}
	_, err := l.To.Write(out)
	return len(data), err
}

func (l *Log) appendRune(out []byte, r rune, rest []byte) []byte {
	// A runner may ignore zero-width characters when it looks for a command.
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Mn) {
		return utf8.AppendRune(out, r)
	}
	// What follows a colon is not known at the end of a write, or before a colour code or a zero-width character.
	mayBeColon := len(rest) == 0 || rest[0] == ':' || rest[0] == '\x1b' || rest[0] >= utf8.RuneSelf
	startsCommand := r == ':' && !l.midLine && mayBeColon
	if startsCommand || r == '[' && l.hashes >= 2 {
		out = append(out, '\\')
	}
	l.midLine = r != '\n' && (l.midLine || !unicode.IsSpace(r))
	l.hashes++
	if r != '#' {
		l.hashes = 0
	}
	return utf8.AppendRune(out, r)
}

// JSON makes encoded JSON safe for a log. It uses JSON's own escapes, so the data is unchanged.
func JSON(encoded string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(encoded, "##[", `##\u005b`) {
		if visible(r) == r {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// Markup makes encoded HTML or XML safe for a log. Character references keep the text as it reads.
func Markup(encoded string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Text(encoded), "::", "&#58;:"), "##[", "##&#91;")
}
