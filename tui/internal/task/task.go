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
	go func() {
		defer cancel()
		r.run(ctx, work, func() { r.pending-- })
	}()
	return cancel
}

// Start runs a job. Its work must return soon after ctx ends, and leave nothing running.
func (r *Runner) Start(title string, work Work) *Job {
	ctx, cancel := context.WithCancel(r.ctx)
	job := &Job{Title: title, Cancel: cancel}
	r.jobs = append(r.jobs, job)
	r.working.Go(func() {
		defer cancel()
		r.run(ctx, work, func() { r.jobs = slices.DeleteFunc(r.jobs, func(j *Job) bool { return j == job }) })
	})
	return job
}

// run moves a panic to the loop, where Bubble Tea restores the terminal.
func (r *Runner) run(ctx context.Context, work Work, ended func()) {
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
