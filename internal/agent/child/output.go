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
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// The limits of one turn's output.
const (
	// TextLimit bounds the reply, and also the events that checks read.
	TextLimit = 8 * disk.MiB
	// LineLimit bounds one line of output.
	LineLimit       = 16 * disk.MiB
	transcriptLimit = 256 * disk.MiB
	// eventOverhead is what an event counts toward TextLimit beside its text.
	eventOverhead = 128
	// noteLimit bounds the number of notes, which no check reads. The transcript has them all.
	noteLimit = 500
)

// OverLimit is the failure for output that is too large.
func OverLimit(what string, limit int) *outcome.Failure {
	return outcome.Fail(outcome.Limit, fmt.Sprintf("%s is past the limit of %d MiB", what, limit/disk.MiB))
}

// Emit passes on an event that checks may read, and reports whether it was within the limit.
func (s *Session) Emit(event outcome.Event) bool {
	s.eventsSize += eventOverhead + storedSize(event.ID) + storedSize(event.Tool) + storedSize(event.Target) + storedSize(event.Text)
	if s.eventsSize > TextLimit {
		return false
	}
	s.turn.Notify(event)
	return true
}

// storedSize is about the size of a text in JSON, where some bytes take six.
func storedSize(text string) int {
	size := len(text)
	for _, b := range []byte(text) {
		if b < ' ' && b != '\n' || b == '<' || b == '>' || b == '&' {
			size += 5
		}
	}
	return size
}

// Note passes on the start of a message from the program.
func (s *Session) Note(text []byte) {
	text = bytes.TrimSpace(text)
	if s.notes < noteLimit && len(text) > 0 {
		s.notes++
		s.turn.Notify(outcome.Event{Kind: outcome.Note, Text: Excerpt(s.turn.Secrets, string(text))})
	}
}

// lineWriter passes one stream on by whole lines, so that two streams never mix
// within a line, and a secret is never split between two writes.
type lineWriter struct {
	session  *Session
	onLine   func([]byte) *outcome.Failure
	isStderr bool
	pending  []byte
	// tail is the end of stderr.
	tail string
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
