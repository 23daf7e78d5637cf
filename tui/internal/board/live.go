package board

import (
	"context"
	"reflect"
	"time"

	"github.com/helix-bench/helix-bench/tui/internal/screen"
)

// live is a value that other processes change. It is read again for as long as
// its screen is drawn, and at once when the host reloads.
type live[V any] struct {
	value V
	err   error
	// version counts the different values that have been read, so it is 0 before the first.
	version int

	// request numbers the reads, so that the answer to an older one is dropped.
	request, generation int
	waiting             bool
}

// watch is called from Draw.
func (l *live[V]) watch(host screen.Host, every time.Duration, read func(context.Context) (V, error)) {
	urgent := l.request == 0 || l.generation != host.Generation()
	if l.waiting && !urgent {
		return
	}
	l.request++
	l.waiting = true
	l.generation = host.Generation()
	request, old := l.request, l.value
	tasks := host.Tasks()
	work := func(ctx context.Context) func() {
		value, err := read(ctx)
		differs := !reflect.DeepEqual(value, old)
		return func() {
			if request != l.request {
				return
			}
			l.waiting = false
			l.err = err
			if err == nil && (differs || l.version == 0) {
				l.value = value
				l.version++
			}
		}
	}
	if urgent {
		tasks.Go(work)
	} else {
		// As a task, it would make the header's spinner blink.
		time.AfterFunc(every, func() { tasks.Post(work(tasks.Context())) })
	}
}
