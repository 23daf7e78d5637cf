package tdd

import (
	"bytes"
	"io"
	"os"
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
	pending *proc.Buffer
}

func newSafeWriter(out io.Writer) *safeWriter {
	return &safeWriter{out: out, secrets: redact.FromEnv(os.Environ(), nil), pending: &proc.Buffer{Limit: disk.MiB, Truncate: true}}
}

func (w *safeWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		_, _ = w.pending.Write(data[:end]) // a buffer that truncates never fails
		w.flush()
	}
	_, _ = w.pending.Write(data[end:])
	return len(data), nil
}

func (w *safeWriter) flush() {
	text := w.secrets.Text(w.pending.String())
	if w.pending.Full() {
		// The buffer may end in part of a secret, which cannot be recognised.
		text = text[:len(text)/2] + "\n(output was cut here, after a very long line)\n"
	}
	w.pending = &proc.Buffer{Limit: disk.MiB, Truncate: true}
	_, _ = io.WriteString(w.out, printable.Text(textfile.Decode(text))) // the exit code decides, not the output
}
