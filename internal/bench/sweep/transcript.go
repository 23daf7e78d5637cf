package sweep

import (
	"io"
	"os"
	"sync"

	"github.com/helix-bench/helix-bench/internal/format/redact"
)

// transcript takes a program's raw output by whole lines, and keeps it redacted
// in a file, since it may be too large to hold in memory.
type transcript struct {
	secrets redact.Redactor

	mu   sync.Mutex
	file *os.File
	size int64
}

func newTranscript(dir cellDir, secrets redact.Redactor) (*transcript, error) {
	file, err := os.CreateTemp(string(dir), "transcript-")
	if err != nil {
		return nil, err
	}
	// Without a name, the runtime cannot open the file.
	_ = os.Remove(file.Name())
	return &transcript{secrets: secrets, file: file}, nil
}

func (t *transcript) Write(lines []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	written, err := t.file.WriteString(t.secrets.Text(string(lines)))
	t.size += int64(written)
	return len(lines), err
}

// reader reads all that has been written.
func (t *transcript) reader() *io.SectionReader {
	t.mu.Lock()
	defer t.mu.Unlock()
	return io.NewSectionReader(t.file, 0, t.size)
}
