// Package proc starts a child, bounds it, and ends all of its descendants.
//
// Each child leads a session of its own, so it has no terminal. How far its
// descendants can be followed depends on the system: see the family type.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"time"
)

// grace is how long a process has between SIGTERM and SIGKILL.
const grace = time.Second

// Command is a program to run.
type Command struct {
	// Args is the program and its arguments. A bare name is looked for on our PATH.
	Args []string
	Dir  string
	// Env is the whole environment. When it is nil, ours is inherited.
	Env []string
	// Stdin is fed to the child, which then sees the end of its input. The child need not read it.
	Stdin io.Reader
	// Stdout and Stderr are written to from a goroutine each, unless they are
	// files. An error from either ends the child, and is what Wait returns.
	Stdout, Stderr io.Writer
}

// StartError means that the program never ran.
type StartError struct {
	Program string
	Err     error
}

func (e *StartError) Error() string { return e.Program + ": " + e.Err.Error() }
func (e *StartError) Unwrap() error { return e.Err }

// ExitError means that the program ended by itself, without success.
type ExitError struct {
	// Code is -1 when a signal ended it.
	Code  int
	words string
}

func (e *ExitError) Error() string { return e.words }

// ErrStopped is what Wait returns for a child that Stop ended.
var ErrStopped = errors.New("stopped")

// Process is a running child.
type Process struct {
	pid    int
	cancel context.CancelCauseFunc
	done   chan struct{}
	err    error
}

// Run is Start followed by Wait.
func Run(ctx context.Context, command Command) error {
	process, err := Start(ctx, command)
	if err != nil {
		return err
	}
	return process.Wait()
}

// Find returns the path of a program, or a *StartError that says why it cannot be run.
func Find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", startError(program, err)
	}
	return path, nil
}

// Start starts a child, which lives no longer than ctx.
func Start(ctx context.Context, command Command) (*Process, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if len(command.Args) == 0 {
		return nil, errors.New("no program to run")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	p := &Process{cancel: cancel, done: make(chan struct{})}
	started := make(chan error)
	go p.supervise(ctx, command, started)
	if err := <-started; err != nil {
		return nil, startError(command.Args[0], err)
	}
	return p, nil
}

// PID is the child's process id.
func (p *Process) PID() int { return p.pid }

// Done is closed once the child and its descendants are gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns once the child and its descendants are gone and their output
// is written. The error is nil, an *ExitError, a writer's error, or the cause
// of the context that ended the child, whatever its exit code then was.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop ends the child and its descendants, and waits for that.
func (p *Process) Stop() {
	p.cancel(ErrStopped)
	<-p.done
}

func (p *Process) supervise(ctx context.Context, command Command, started chan<- error) {
	defer close(p.done)
	defer p.cancel(nil)
	defer holdThread()()

	cmd := exec.Command(command.Args[0], command.Args[1:]...)
	cmd.Dir, cmd.Env = command.Dir, command.Env
	streams, err := attach(cmd, command, p.cancel)
	var kin *family
	if err == nil {
		kin, err = found(cmd)
	}
	streams.release()
	if err != nil {
		_ = streams.drain()
		started <- err
		return
	}
	defer kin.close()
	p.pid = cmd.Process.Pid
	started <- nil

	var exit error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		exit = cmd.Wait()
	}()
	select {
	case <-exited:
		p.err = exitError(exit)
	case <-ctx.Done():
		p.err = context.Cause(ctx)
	}
	end(kin)
	<-exited
	if err := streams.drain(); err != nil {
		p.err = err
	}
}

// end asks a family to leave, and then makes it.
func end(kin *family) {
	// A process can fork and exit while one search is under way, so it takes two to be sure.
	gone := func() bool { return !kin.alive() && !kin.alive() } //nolint:staticcheck // the repetition is meant
	if gone() {
		return
	}
	kin.terminate()
	if await(grace, gone) {
		return
	}
	// The bound is for a process that the kernel cannot interrupt.
	await(10*grace, func() bool {
		kin.kill()
		return gone()
	})
}

func await(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 25*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

func exitError(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{Code: exit.ExitCode(), words: exit.String()}
	}
	return err
}

func startError(program string, err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok && path.Op != "chdir" {
		err = path.Err
		if _, statErr := os.Stat(path.Path); statErr == nil && errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("its interpreter is missing, or its #! line ends in a carriage return: %w", err)
		}
	}
	return &StartError{Program: program, Err: err}
}
