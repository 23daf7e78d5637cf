package tdd

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// safeWriter passes on whole lines of test output, without secrets or control characters.
type safeWriter struct {
	out     io.Writer
	secrets redact.Redactor
	mu      sync.Mutex
	line    *proc.Buffer
}

func (w *safeWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var text strings.Builder
	for part := range bytes.Lines(data) {
		if w.line == nil {
			w.line = &proc.Buffer{Limit: disk.MiB, Truncate: true}
		}
		_, _ = w.line.Write(part) // truncating never fails
		if part[len(part)-1] == '\n' {
			text.WriteString(w.takeLine())
		}
	}
	_, _ = io.WriteString(w.out, text.String()) // lost output does not fail the tests
	return len(data), nil
}

func (w *safeWriter) takeLine() string {
	line := w.line
	w.line = nil
	if line.Full() {
		return "(a very long line is left out)\n"
	}
	return printable.Text(textfile.Decode(w.secrets.Text(line.String())))
}
