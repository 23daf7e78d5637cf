package child

import (
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

// Text is redacted before it is cut, since half of a secret is not found later.
// It is redacted again after its white space is collapsed, which may join a secret.
const (
	// The lengths of excerpts, in characters.
	headLength = 500
	tailLength = 400
	// window is how many bytes of a long text are put on one line.
	window = 16 << 10
)

// Excerpt returns the start of a text, redacted.
func Excerpt(secrets redact.Redactor, text string) string {
	text = secrets.Text(text)
	if head := fmt.Sprintf("%.*s", headLength, text); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// Summary is Excerpt on one line.
func Summary(secrets redact.Redactor, text string) string {
	text = secrets.Text(text)
	return Excerpt(secrets, printable.Squeeze(text[:min(len(text), window)]))
}

// appendTail returns the end of tail and the lines that follow it, redacted and on one line.
func appendTail(secrets redact.Redactor, tail, lines string) string {
	lines = secrets.Text(lines)
	tail = printable.Line(tail + " " + lines[max(0, len(lines)-window):])
	runes := []rune(secrets.Text(tail))
	if len(runes) > tailLength {
		return "…" + string(runes[len(runes)-tailLength:])
	}
	return string(runes)
}
