package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Parsed JSON or shell can take a hundred times the memory of its text.
const (
	maxJSONTokens = 100_000
	// MaxTarget bounds the command line or path of a tool call, in bytes.
	MaxTarget = 256 << 10
)

// Log takes what a program's output says about one turn.
type Log struct {
	// Conversation is the id to resume with, or empty if the program has none.
	Conversation string
	// Reply is for a program that gives only that. Otherwise it is made from what Say and Answer are given.
	Reply, Model string
	// Usage covers the whole conversation.
	Usage                                 *outcome.Usage
	ReportsTools, ReportsSkills, Finished bool
	// Failure is the program's own reason for failing, not yet clipped or redacted.
	Failure *outcome.Failure
	// Retries counts the failed requests since the last good one.
	Retries int
	// Tokens is a running count for the live view.
	Tokens int64

	setup   Setup
	session *child.Session
	// idPrefix keeps apart the calls of different turns, which some programs number from 0 each time.
	idPrefix string
	// calls holds the events of each call by the program's id for it. A patch has one for each file.
	calls      map[string][]outcome.Event
	denied     []outcome.Event
	messages   messages
	skillsUsed map[string]bool
	// answered is whether the model has said or done anything since the program started.
	answered bool
	// retrying is the latest failed request.
	retrying      *outcome.Failure
	retryingSince time.Time
	// earlierUsage is that of the conversation before this start of the program.
	earlierUsage *outcome.Usage
	// overflow is set once something that checks read has been dropped.
	overflow *outcome.Failure
}

// Note records a message from the program.
func (l *Log) Note(text string) { l.session.Note([]byte(text)) }

// Call records the start of a tool call, from its ID, Tool, Action, Target and Text.
func (l *Log) Call(call outcome.Event) {
	delete(l.calls, call.ID)
	l.start(call.ID, call)
}

// Patch records the start of a call that writes several files.
func (l *Log) Patch(id string, paths []string) {
	delete(l.calls, id)
	for i := 0; i < len(paths) && l.overflow == nil; i++ {
		l.start(id, outcome.Event{ID: fmt.Sprintf("%s.%d", id, i), Tool: "apply_patch", Action: outcome.Write, Target: paths[i]})
	}
}

func (l *Log) start(id string, call outcome.Event) {
	if len(call.Target) > MaxTarget {
		l.overflow = outcome.Fail(outcome.Limit, fmt.Sprintf("a tool call is past the limit of %d KiB", MaxTarget>>10))
		return
	}
	isPath := call.Action == outcome.Read || call.Action == outcome.Write
	if relative, ok := l.within(l.setup.Dir, call.Target); ok && isPath {
		call.Target = relative
	}
	call.Kind = outcome.Call
	call.ID = l.idPrefix + call.ID
	call.Target = strings.Clone(call.Target) // it may be part of a far longer string
	l.calls[id] = append(l.calls[id], call)
	l.messages.calledSince, l.answered = true, true
	if call.Action == outcome.UseSkill {
		l.skillsUsed[call.Target[strings.LastIndex(call.Target, ":")+1:]] = true
	}
	l.emit(call)
}

// Started counts the events that have been recorded for the start of a call.
func (l *Log) Started(id string) int { return len(l.calls[id]) }

// Result records the end of a tool call.
func (l *Log) Result(id, output string, failed bool) {
	excerpt := child.Excerpt(l.setup.turn.Secrets, output)
	for _, call := range l.calls[id] {
		l.emit(outcome.Event{Kind: outcome.Result, ID: call.ID, Text: excerpt, Failed: failed})
		l.noticeSkills(call, output)
	}
}

// Denied records that the program refused a call.
func (l *Log) Denied(id string) {
	l.denied = append(l.denied, l.calls[id]...)
	delete(l.calls, id)
}

func (l *Log) emit(event outcome.Event) {
	event.Tokens = l.Tokens
	l.overflow = cmp.Or(l.session.Emit(event), l.overflow)
}

// within reports whether a path, absolute or from where the program starts, is inside root, and returns it relative to root.
func (l *Log) within(root, path string) (string, bool) {
	if path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.setup.StartDir(), path)
	}
	relative, err := filepath.Rel(root, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Events returns a Parser's Stdout for a program that prints a JSON object on each line. Any other line is a note.
func Events[Event any](log *Log, handle func(*Event) *outcome.Failure) func([]byte) *outcome.Failure {
	return func(line []byte) *outcome.Failure {
		isObject := bytes.HasPrefix(bytes.TrimSpace(line), []byte("{"))
		if isObject && len(line) > disk.MiB && !utf8.Valid(line) {
			line = bytes.ToValidUTF8(line, []byte("_")) // the decoder would triple each invalid byte
		}
		if isObject && hasTooManyTokens(line) {
			return outcome.Fail(outcome.Limit, fmt.Sprintf("an event is past the limit of %d JSON tokens", maxJSONTokens))
		}
		if event := new(Event); isObject && Decode(line, event) {
			return handle(event)
		}
		log.session.Note(line)
		return nil
	}
}

func hasTooManyTokens(line []byte) bool {
	if bytes.Count(line, []byte(",")) < maxJSONTokens {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	for range maxJSONTokens {
		if _, err := decoder.Token(); err != nil {
			return false
		}
	}
	return true
}

// Decode reads JSON, and reports whether it was valid. A field of an unexpected
// type is left empty, since programs change their output often.
func Decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	return err == nil || errors.As(err, new(*json.UnmarshalTypeError))
}
