// Package task keeps slow work off the loop that handles keys. Work touches no
// screen: it hands functions to the loop, which runs them in order.
package task

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
)

// Runner owns all background work. Post, Wake and Stop are for any goroutine,
// and the other methods for the loop alone.
type Runner struct {
	ctx  context.Context
	stop context.CancelFunc
	wake chan struct{}

	mu     sync.Mutex
	posted []func()

	pending int
	jobs    []*Job
	working sync.WaitGroup
	atExit  []func() string
}

// Job is work that the user waits for: the header names it, quitting asks
// first, and the workbench does not end before it has.
type Job struct {
	// Title says what is going on, such as "running 3 of 9". The loop may change it.
	Title  string
	Cancel context.CancelFunc
}

// Work runs off the loop. It returns what the loop is to do when it has ended, or nil.
type Work func(ctx context.Context) (then func())

// NewRunner makes a runner whose work ends with ctx.
func NewRunner(ctx context.Context) *Runner {
	r := &Runner{wake: make(chan struct{}, 1)}
	r.ctx, r.stop = context.WithCancel(ctx)
	return r
}

// Go runs a short piece of work, such as a read, that may be abandoned at exit.
func (r *Runner) Go(work Work) context.CancelFunc {
	ctx, cancel := context.WithCancel(r.ctx)
	r.pending++
	go r.run(ctx, cancel, work, func() { r.pending-- })
	return cancel
}

// Start runs a job. Its work must return soon after ctx ends, and leave nothing running.
func (r *Runner) Start(title string, work Work) *Job {
	ctx, cancel := context.WithCancel(r.ctx)
	job := &Job{Title: title, Cancel: cancel}
	r.jobs = append(r.jobs, job)
	remove := func() { r.jobs = slices.DeleteFunc(r.jobs, func(j *Job) bool { return j == job }) }
	r.working.Go(func() { r.run(ctx, cancel, work, remove) })
	return job
}

// run moves a panic to the loop, where Bubble Tea restores the terminal.
func (r *Runner) run(ctx context.Context, cancel context.CancelFunc, work Work, ended func()) {
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
			r.Post(func() { panic(report) })
		}
	}()
	then := work(ctx)
	r.Post(func() {
		ended()
		if then != nil {
			then()
		}
	})
}

// Post has the loop run a function, which must be quick. It never blocks, and
// a flood of posts is drawn as one frame.
func (r *Runner) Post(do func()) {
	r.mu.Lock()
	r.posted = append(r.posted, do)
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Wake signals that Drain has something to do.
func (r *Runner) Wake() <-chan struct{} { return r.wake }

// Drain runs what was posted.
func (r *Runner) Drain() {
	r.mu.Lock()
	posted := r.posted
	r.posted = nil
	r.mu.Unlock()
	for _, do := range posted {
		do()
	}
}

// Jobs returns the jobs that have not ended.
func (r *Runner) Jobs() []*Job { return r.jobs }

// Settled reports whether nothing is under way.
func (r *Runner) Settled() bool { return r.pending == 0 && len(r.jobs) == 0 }

// Context ends when the workbench does.
func (r *Runner) Context() context.Context { return r.ctx }

// Stop cancels all work.
func (r *Runner) Stop() { r.stop() }

// AtExit adds a function to run once the terminal is restored. What it returns, unless empty, is printed.
func (r *Runner) AtExit(do func() (message string)) { r.atExit = append(r.atExit, do) }

// Close cancels all work, waits for the jobs, and runs what AtExit was given.
func (r *Runner) Close() (messages []string) {
	r.stop()
	r.working.Wait()
	for _, do := range r.atExit {
		if message := do(); message != "" {
			messages = append(messages, message)
		}
	}
	return messages
}

// Query holds a value that is slow to get, and reloads it when its key changes. It
// loads one at a time, so a key that changes quickly costs a load for the
// first and one for the last. The zero value holds nothing.
type Query[K comparable, V any] struct {
	// Key is what Value and Err were loaded for; they stay until newer ones arrive.
	Key   K
	Value V
	Err   error
	// Ready is false until the first load has ended, and Version counts the loads.
	Ready   bool
	Version int

	cancel  context.CancelFunc
	arrived bool
}

// Want starts a load unless the value for key is held or another load is under
// way. Call it from Draw. The load runs off the loop, so it must use only what
// cannot change. Want reports whether a value has arrived since the last call.
func (q *Query[K, V]) Want(r *Runner, key K, load func(context.Context) (V, error)) (arrived bool) {
	if q.cancel == nil && !q.Holds(key) {
		q.cancel = r.Go(func(ctx context.Context) func() {
			value, err := load(ctx)
			abandoned := ctx.Err() != nil
			return func() {
				q.cancel = nil
				if !abandoned {
					*q = Query[K, V]{Key: key, Value: value, Err: err, Ready: true, Version: q.Version + 1, arrived: true}
				}
			}
		})
	}
	arrived, q.arrived = q.arrived, false
	return arrived
}

// Holds reports whether the value is the one for key.
func (q *Query[K, V]) Holds(key K) bool { return q.Ready && q.Key == key }

// Abandon cancels the load that is under way, so that the next can start sooner.
func (q *Query[K, V]) Abandon() {
	if q.cancel != nil {
		q.cancel()
	}
}
