package child

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

const (
	// The lengths of excerpts, in characters.
	headLength = 500
	tailLength = 400
	// window is how many bytes of a long text are cleaned up for display.
	window = 16 << 10
)

// Excerpt returns the start of a text, without secrets or terminal escapes.
//
// Text is redacted before it is cut, since half of a secret is not found later.
// It is redacted again after it is cleaned up, which may join a split secret.
func Excerpt(secrets redact.Redactor, text string) string {
	text = secrets.Text(ansi.Strip(redactedStart(secrets, text)))
	if head := fmt.Sprintf("%.*s", headLength, text); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// Summary is Excerpt on one line.
func Summary(secrets redact.Redactor, text string) string {
	return Excerpt(secrets, printable.Squeeze(redactedStart(secrets, text)))
}

func redactedStart(secrets redact.Redactor, text string) string {
	text = secrets.Text(text)
	return text[:min(len(text), window)]
}

// appendTail is Summary for the end of tail and the lines that follow it.
func appendTail(secrets redact.Redactor, tail, lines string) string {
	lines = secrets.Text(lines)
	lines = ansi.Strip(lines[max(0, len(lines)-window):])
	runes := []rune(secrets.Text(printable.Line(tail + " " + lines)))
	if len(runes) > tailLength {
		return "…" + string(runes[len(runes)-tailLength:])
	}
	return string(runes)
}
