package child

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

// lineWriter passes one stream on by whole lines, so that two streams never mix
// within a line, and a secret is never split between two writes.
type lineWriter struct {
	session  *Session
	onLine   func([]byte) *outcome.Failure
	isStderr bool
	pending  []byte
	tail     string // the end of stderr
}

func (w *lineWriter) Write(data []byte) (int, error) {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if len(w.pending)+len(first) > LineLimit {
		w.pending = nil
		return 0, OverLimit("a line of the transcript", LineLimit)
	}
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		w.pending = append(w.pending, data[:end]...)
		if err := w.flush(); err != nil {
			return 0, err
		}
	}
	w.pending = append(w.pending, data[end:]...)
	return len(data), nil
}

// close flushes a last line that has no line end. If we ended the program, that
// line may stop in the middle of a secret, so a long last word is dropped.
func (w *lineWriter) close(exited bool) error {
	const shortWord = 8
	lastWord := bytes.LastIndexAny(w.pending, " \t\r") + 1
	if !exited && len(w.pending)-lastWord > shortWord {
		w.pending = w.pending[:lastWord]
	}
	if len(w.pending) == 0 {
		return nil
	}
	return w.flush()
}

func (w *lineWriter) flush() error {
	lines := w.pending
	w.pending = w.pending[:0]
	s := w.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.transcriptSize += len(lines)
	if s.transcriptSize > transcriptLimit {
		return OverLimit("the transcript", transcriptLimit)
	}
	whole := append(bytes.TrimSuffix(lines, []byte("\n")), '\n')
	if _, err := cmp.Or(s.turn.Transcript, io.Discard).Write(whole); err != nil {
		return err
	}
	if w.isStderr {
		w.tail = appendTail(s.turn.Secrets, w.tail, string(lines))
	}
	for line := range bytes.Lines(lines) {
		if w.isStderr {
			s.Note(line)
		}
		if w.onLine == nil {
			continue
		}
		if failure := w.onLine(line); failure != nil {
			return failure
		}
	}
	return nil
}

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
