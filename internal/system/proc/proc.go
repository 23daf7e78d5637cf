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
	"runtime"
	"syscall"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/disk"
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

// notInstalledError marks an error that waiting will not clear.
type notInstalledError struct{ error }

func (e notInstalledError) Unwrap() error { return e.error }

// NotInstalled marks err as meaning that a program is missing, or cannot run on this machine.
func NotInstalled(err error) error { return notInstalledError{err} }

// IsNotInstalled reports whether err has that mark. A shortage of descriptors, memory or processes does not.
func IsNotInstalled(err error) bool { return errors.As(err, new(notInstalledError)) }

// ExitError means that the program ended by itself, without success.
type ExitError struct {
	// Code is -1 when a signal ended it.
	Code    int
	message string
}

func (e *ExitError) Error() string { return e.message }

// Process is a running child.
type Process struct {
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

// Find returns the path of a program, or says why it cannot be run.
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
	// The error of a failed chdir looks like that of a missing program.
	if _, err := os.Stat(command.Dir + "/."); err != nil {
		return nil, disk.PathError(command.Dir, err)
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
	p.cancel(nil)
	<-p.done
}

func (p *Process) supervise(ctx context.Context, command Command, started chan<- error) {
	defer close(p.done)
	defer p.cancel(nil)
	// Linux sends Pdeathsig when the thread that started the child exits.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd := exec.Command(command.Args[0], command.Args[1:]...)
	cmd.Dir, cmd.Env = command.Dir, command.Env
	pipes := streams{fail: p.cancel}
	members, err := pipes.start(cmd, command)
	started <- err
	if err != nil {
		_ = pipes.drain()
		return
	}
	defer members.close()

	var exit error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		exit = cmd.Wait()
	}()
	select {
	case <-exited:
		p.err = exit
		if status, ok := errors.AsType[*exec.ExitError](exit); ok {
			p.err = &ExitError{Code: status.ExitCode(), message: status.String()}
		}
	case <-ctx.Done():
		p.err = context.Cause(ctx)
	}
	members.stop()
	<-exited
	if err := pipes.drain(); err != nil {
		p.err = err
	}
}

// stop terminates the family, and kills what is left after the grace period.
func (f *family) stop() {
	// A process can fork and exit during one search, so it takes two to be sure.
	gone := func() bool { return !f.alive() && !f.alive() } //nolint:staticcheck // the repetition is meant
	if gone() {
		return
	}
	f.terminate()
	if poll(grace, gone) {
		return
	}
	// The bound is for a process that the kernel cannot interrupt.
	poll(10*grace, func() bool {
		f.kill()
		return gone()
	})
}

func poll(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 25*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// startError names the program, and marks the error if the program itself is at fault.
func startError(program string, err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return NotInstalled(disk.PathError(program, lookup.Err))
	}
	failed, ok := errors.AsType[*fs.PathError](err)
	if !ok || failed.Op != "fork/exec" {
		return fmt.Errorf("cannot start %s: %w", program, err)
	}
	if _, statErr := os.Stat(failed.Path); statErr == nil && errors.Is(err, fs.ErrNotExist) {
		return NotInstalled(fmt.Errorf("%s: its interpreter is missing, or its #! line ends in a carriage return", program))
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC) {
		return NotInstalled(disk.PathError(program, err))
	}
	return fmt.Errorf("cannot start %s: %w", program, failed.Err)
}
