package proc

import (
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Buffer keeps the first Limit bytes of a program's output. Any goroutine may write to it.
type Buffer struct {
	Limit int
	// Truncate drops what is past the limit. Without it, Write fails, which ends the program.
	Truncate bool

	mu   sync.Mutex
	text strings.Builder
	full bool
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := min(len(data), b.Limit-b.text.Len())
	b.text.Write(data[:kept])
	b.full = b.full || kept < len(data)
	if b.full && !b.Truncate {
		return kept, &disk.TooLargeError{Path: "its output", Limit: b.Limit}
	}
	return len(data), nil
}

// Full reports whether the output passed the limit.
func (b *Buffer) Full() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.full
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// Lines is String without a last line that the limit cut, since that may end in half of a secret.
func (b *Buffer) Lines() string {
	text := b.String()
	if b.Full() {
		return text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	return text
}
