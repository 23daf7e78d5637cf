// Package child runs the program of a runtime: in a bare environment, confined
// where that is possible, with its output recorded within the limits.
package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

const (
	lineLimit       = 16 << 20
	transcriptLimit = 256 << 20
	// noteLimit bounds the lines of stderr that become events. The transcript has them all.
	noteLimit = 200
	tailLimit = 400
)

// Session is the programs of one turn, which share its transcript and limits.
type Session struct {
	turn agent.Turn

	mu       sync.Mutex
	recorded int
	notes    int
}

// NewSession begins a turn.
func NewSession(turn agent.Turn) *Session { return &Session{turn: turn} }

// Program is one start of a program, in the workspace.
type Program struct {
	Args, Env []string
	Stdin     string
	// Stdout and Stderr, unless nil, take each line with its line end, one call
	// at a time. A failure ends the program. The line is not theirs to keep.
	Stdout, Stderr func(line []byte) *outcome.Failure
}

// Exit is how a program ended.
type Exit struct {
	// Failure is nil after an exit with status 0.
	Failure *outcome.Failure
	// Own is true when the program ended by itself, so that its output may explain a failure.
	Own bool
	// Stderr is the end of its stderr, on one line.
	Stderr string
}

// Run returns once the program and its descendants are gone.
func (s *Session) Run(ctx context.Context, program Program) Exit {
	var tail []byte
	stdout := &lines{session: s, take: program.Stdout}
	stderr := &lines{session: s, take: func(line []byte) *outcome.Failure {
		tail = append(tail, last(line, 4*tailLimit)...)
		tail = last(tail, 4*tailLimit)
		s.note(line)
		if program.Stderr == nil {
			return nil
		}
		return program.Stderr(line)
	}}
	err := proc.Run(ctx, proc.Command{
		Args: program.Args, Dir: s.turn.Dir, Env: program.Env,
		Stdin: strings.NewReader(program.Stdin), Stdout: stdout, Stderr: stderr,
	})
	for _, stream := range []*lines{stdout, stderr} {
		if flushErr := stream.flush(); err == nil {
			err = flushErr
		}
	}
	return judge(ctx, err, ending(tail))
}

func judge(ctx context.Context, err error, stderr string) Exit {
	exit := Exit{Stderr: stderr, Own: err == nil}
	if err == nil {
		return exit
	}
	if failure, ok := errors.AsType[*outcome.Failure](err); ok {
		exit.Failure = failure
	} else if _, ok := errors.AsType[*proc.StartError](err); ok {
		exit.Failure = &outcome.Failure{Cause: outcome.NotInstalled, Detail: err.Error()}
	} else if _, ok := errors.AsType[*proc.ExitError](err); ok {
		exit.Own = true
		exit.Failure = &outcome.Failure{Cause: outcome.Crash, Detail: strings.TrimSuffix(err.Error()+": "+stderr, ": ")}
	} else if exit.Failure = agent.Stopped(ctx); exit.Failure == nil {
		exit.Failure = Crash(err)
	}
	return exit
}

// Crash is the failure for an error of our own, such as a full disk.
func Crash(err error) *outcome.Failure {
	return &outcome.Failure{Cause: outcome.Crash, Detail: err.Error()}
}

func (s *Session) note(line []byte) {
	if len(bytes.TrimSpace(line)) == 0 || s.notes >= noteLimit {
		return
	}
	s.notes++
	s.turn.Tell(outcome.Event{Kind: outcome.Note, Text: ending(last(line, 4*tailLimit))})
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }

// ending puts the last words of some output on one line.
func ending(output []byte) string {
	text := []rune(printable.Line(printable.Squeeze(strings.ToValidUTF8(string(output), ""))))
	if len(text) > tailLimit {
		return "…" + string(text[len(text)-tailLimit:])
	}
	return string(text)
}

// lines passes one stream on by whole lines, so that two never mix within one.
type lines struct {
	session *Session
	take    func([]byte) *outcome.Failure
	partial []byte
}

func (l *lines) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if len(l.partial)+len(first) > lineLimit {
		l.partial = nil
		return 0, pastLimit("a line of the transcript", lineLimit)
	}
	if end > 0 {
		l.partial = append(l.partial, data[:end]...)
		if err := l.flush(); err != nil {
			return 0, err
		}
	}
	l.partial = append(l.partial, data[end:]...)
	return len(data), nil
}

func (l *lines) flush() error {
	data, s := l.partial, l.session
	l.partial = l.partial[:0]
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recorded += len(data); s.recorded > transcriptLimit {
		return pastLimit("the transcript", transcriptLimit)
	}
	if err := record(s.turn.Transcript, data); err != nil || l.take == nil {
		return err
	}
	for line := range bytes.Lines(data) {
		if failure := l.take(line); failure != nil {
			return failure
		}
	}
	return nil
}

func record(transcript io.Writer, data []byte) error {
	if transcript == nil || len(data) == 0 {
		return nil
	}
	_, err := transcript.Write(data)
	if err == nil && data[len(data)-1] != '\n' {
		_, err = io.WriteString(transcript, "\n")
	}
	return err
}

func pastLimit(what string, limit int) error {
	return &outcome.Failure{Cause: outcome.Limit, Detail: fmt.Sprintf("%s is past the limit of %d MiB", what, limit>>20)}
}
