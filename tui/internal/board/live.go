package board

import (
	"context"
	"reflect"
	"time"

	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// live is a value that other processes change. It is read again for as long as
// its screen is drawn, and at once when the desk says that something changed.
type live[V any] struct {
	value V
	err   error
	// version counts the different values that have been read, so it is 0 before the first.
	version int

	revision, turn int
	waiting        bool
}

// watch is called from Draw.
func (l *live[V]) watch(d *session.Desk, every time.Duration, read func(context.Context) (V, error)) {
	urgent := l.turn == 0 || l.revision != d.Revision
	if l.waiting && !urgent {
		return
	}
	l.turn++
	l.waiting, l.revision = true, d.Revision
	turn, old, tasks := l.turn, l.value, d.Tasks()
	work := func(ctx context.Context) func() {
		value, err := read(ctx)
		differs := !reflect.DeepEqual(value, old)
		return func() {
			if turn != l.turn {
				return
			}
			if l.waiting, l.err = false, err; err == nil && (differs || l.version == 0) {
				l.value = value
				l.version++
			}
		}
	}
	if urgent {
		tasks.Go(work)
	} else {
		// Not a task, or the header would blink with work that nobody waits for.
		time.AfterFunc(every, func() { tasks.Post(work(tasks.Context())) })
	}
}
