// Package child runs the program of a runtime: in a bare environment, confined
// where that is possible, with its output recorded within the limits.
package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// shortage matches the errors of a machine that is out of descriptors, memory or processes.
var shortage = lazy.MustCompile(`(?i)too many open files|allocate memory|out of memory|temporarily unavailable|` +
	`cannot fork|signal: killed|\bE(?:MFILE|NFILE|NOMEM|AGAIN)\b`)

// Session runs the programs of one turn, which share its transcript and limits.
type Session struct {
	turn agent.Turn

	mu                                sync.Mutex
	transcriptSize, eventsSize, notes int
}

// NewSession begins a turn.
func NewSession(turn agent.Turn) *Session { return &Session{turn: turn} }

// Runner runs a command as proc.Run does, within some confinement.
type Runner func(context.Context, proc.Command) error

// Program is one start of a program, in the workspace.
type Program struct {
	Args, Env []string
	Stdin     string
	// Runner confines the program. Without one, it is free.
	Runner Runner
	// Stdout and Stderr, unless nil, take each line with its line end, one call
	// at a time, and must not keep it. A failure ends the program.
	Stdout, Stderr func(line []byte) *outcome.Failure
}

// Exit is how a program ended.
type Exit struct {
	// Failure is nil after an exit with status 0.
	Failure *outcome.Failure
	// Exited is true when the program ended by itself, so that its output may explain a failure.
	Exited bool
	// Stderr is the end of its stderr, redacted and on one line.
	Stderr string
}

// Unusable reports whether the program is missing, or failed for a reason that is not a shortage on this machine.
func (e Exit) Unusable() bool {
	if e.Failure == nil {
		return false
	}
	return e.Failure.Cause == outcome.NotInstalled || e.Exited && !shortage.MatchString(e.Failure.Detail)
}

// Run returns once the program and its descendants are gone.
func (s *Session) Run(ctx context.Context, program Program) Exit {
	stdout := &lineWriter{session: s, onLine: program.Stdout}
	stderr := &lineWriter{session: s, onLine: program.Stderr, isStderr: true}
	if program.Runner == nil {
		program.Runner = proc.Run
	}
	err := program.Runner(ctx, proc.Command{
		Args: program.Args, Dir: s.turn.StartDir(), Env: program.Env,
		Stdin: strings.NewReader(program.Stdin), Stdout: stdout, Stderr: stderr,
	})
	status, failed := errors.AsType[*proc.ExitError](err)
	exited := err == nil || failed
	closeErr := errors.Join(stdout.close(exited), stderr.close(exited))
	exit := Exit{Stderr: stderr.tail, Exited: failed || exited && closeErr == nil}
	switch {
	case failed:
		exit.Failure = outcome.Fail(outcome.Crash, strings.TrimSuffix(status.Error()+": "+exit.Stderr, ": "))
	case err != nil && errors.Is(err, context.Cause(ctx)):
		exit.Failure = agent.Stopped(ctx)
	case !exit.Exited:
		exit.Failure = FailureOf(errors.Join(err, closeErr))
	}
	return exit
}

// Output is Run for a program whose stdout is its answer. An answer over TextLimit is a failure.
func (s *Session) Output(ctx context.Context, program Program) (string, Exit) {
	output := proc.Buffer{Limit: TextLimit, Truncate: true}
	onLine := program.Stdout
	program.Stdout = func(line []byte) *outcome.Failure {
		_, _ = output.Write(line)
		if onLine == nil {
			return nil
		}
		return onLine(line)
	}
	exit := s.Run(ctx, program)
	if exit.Failure == nil && output.Full() {
		exit = Exit{Failure: OverLimit("the reply", TextLimit)}
	}
	return output.Lines(), exit
}

// FailureOf gives an error its cause. One of our own, such as a full disk, is a crash.
func FailureOf(err error) *outcome.Failure {
	if failure, ok := errors.AsType[*outcome.Failure](err); ok {
		return failure
	}
	if proc.IsNotInstalled(err) {
		return outcome.Fail(outcome.NotInstalled, err.Error())
	}
	return outcome.Fail(outcome.Crash, err.Error())
}

// Fact is an observation that failed with err, or else saw something.
func Fact(seen string, err error) outcome.Fact {
	if err != nil {
		return outcome.Fact{Failure: FailureOf(err)}
	}
	return outcome.Fact{Seen: seen}
}

// The limits of one turn's output.
const (
	// TextLimit bounds the reply, and also the events that checks read.
	TextLimit       = 8 * disk.MiB
	LineLimit       = 16 * disk.MiB
	transcriptLimit = 256 * disk.MiB
	// eventOverhead is what an event counts toward TextLimit beside its text.
	eventOverhead = 128
	// noteLimit bounds the number of notes, which no check reads. The transcript has them all.
	noteLimit = 500
	// The lengths of excerpts, in characters.
	headLength, tailLength = 500, 400
	// window is how many bytes of a long text are cleaned up for display.
	window = 16 << 10
)

// OverLimit is the failure for output that is too large.
func OverLimit(what string, limit int) *outcome.Failure {
	return outcome.Fail(outcome.Limit, fmt.Sprintf("%s is past the limit of %d MiB", what, limit/disk.MiB))
}

// Emit passes on an event that checks may read, unless it is past the limit.
func (s *Session) Emit(event outcome.Event) *outcome.Failure {
	s.eventsSize += eventOverhead + storedSize(event.ID) + storedSize(event.Tool) + storedSize(event.Target) + storedSize(event.Text)
	if s.eventsSize > TextLimit {
		return OverLimit("the list of messages and tool calls", TextLimit)
	}
	s.turn.Notify(event)
	return nil
}

// storedSize is about the size of a text in JSON, where some bytes take six.
func storedSize(text string) int {
	size := len(text)
	for _, b := range []byte(text) {
		if b < ' ' && b != '\n' || b == '<' || b == '>' || b == '&' {
			size += 5
		}
	}
	return size
}

// Note passes on the start of a message from the program.
func (s *Session) Note(text []byte) {
	text = bytes.TrimSpace(text)
	if s.notes < noteLimit && len(text) > 0 {
		s.notes++
		s.turn.Notify(outcome.Event{Kind: outcome.Note, Text: Excerpt(s.turn.Secrets, string(text))})
	}
}
