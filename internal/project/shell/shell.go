// Package shell runs the command lines of a project: those of its stories, its
// configuration and its tests.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// A command that prints more than outputLimit is stopped, since a check on part of its output could pass wrongly.
const outputLimit = 64 * disk.MiB

// Command is a line for sh.
type Command struct {
	Line, Dir string
	// Env is added to ours.
	Env     []string
	Stdin   string
	Timeout time.Duration
}

// Result is a command that ended by itself.
type Result struct {
	// Code is -1 when a signal ended it.
	Code int
	// Output is Stdout and Stderr, in the order in which they came.
	Stdout, Stderr, Output string
}

// NeverRan reports whether the shell could not find or start the program.
func (r Result) NeverRan() bool { return r.Code == 126 || r.Code == 127 }

// Crashed reports whether a fault or SIGKILL ended the command. A shell exits with 128 plus the signal's number.
func (r Result) Crashed() bool {
	faults := []syscall.Signal{syscall.SIGILL, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGKILL, syscall.SIGSEGV}
	return r.Code == -1 || slices.Contains(faults, syscall.Signal(r.Code-128))
}

// process leaves the reviewer's key out, since what runs may be an agent's code.
func (c Command) process(stdout, stderr io.Writer) proc.Command {
	return proc.Command{
		Args: []string{"sh", "-c", c.Line}, Dir: c.Dir, Env: append(append(child.Variables("*"), "PWD="+c.Dir), c.Env...),
		Stdin: strings.NewReader(c.Stdin), Stdout: stdout, Stderr: stderr,
	}
}

// Start starts a command that is meant to keep running.
func (c Command) Start(ctx context.Context, output io.Writer) (*proc.Process, error) {
	return proc.Start(ctx, c.process(output, output))
}

// Run returns once the command and its descendants are gone. A non-zero exit is no error.
func (c Command) Run(ctx context.Context) (Result, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	stdout, stderr, both := &proc.Buffer{Limit: outputLimit}, &proc.Buffer{Limit: outputLimit}, &proc.Buffer{Limit: outputLimit}
	err := proc.Run(ctx, c.process(io.MultiWriter(stdout, both), io.MultiWriter(stderr, both)))
	result := Result{Stdout: stdout.String(), Stderr: stderr.String(), Output: both.String()}
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		result.Code, err = exit.Code, nil
	}
	return result, err
}

func (c Command) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("it did not finish in %v", c.Timeout))
}

// Launch is Run for a command whose purpose is to leave a server behind. Its
// output goes to a file, since a server would hold a pipe open for ever.
func (c Command) Launch(ctx context.Context) (Result, error) {
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	log, err := os.CreateTemp("", "helix-bench-launch-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(log.Name())
	defer log.Close()
	spec := c.process(log, log)
	cmd := exec.CommandContext(ctx, spec.Args[0], spec.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = spec.Dir, spec.Env, log, log
	detach(cmd)
	err = cmd.Run()
	var result Result
	result.Output, _ = disk.Read(log.Name(), outputLimit) // it only explains a failure
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		result.Code, err = exit.ExitCode(), context.Cause(ctx)
	}
	return result, err
}
