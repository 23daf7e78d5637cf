package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Parsed JSON or shell can take a hundred times the memory of its text.
const (
	maxJSONTokens = 100_000
	// MaxTarget bounds the command line or path of a tool call, in bytes.
	MaxTarget = 256 << 10
)

// Log takes the events of one turn.
type Log struct {
	// Tokens is a running count for the live view.
	Tokens int64

	session *child.Session
	secrets redact.Redactor
	dir     string
	// idPrefix keeps apart the calls of different turns, which some programs number from 0 each time.
	idPrefix string
	// calls holds the events of each call by the program's id for it. A patch has one for each file.
	calls  map[string][]outcome.Event
	denied []outcome.Event
	// overflow is set once something that checks read has been dropped.
	overflow *outcome.Failure
}

// Say records the agent's own text.
func (l *Log) Say(text string) {
	if strings.TrimSpace(text) != "" {
		l.emit(outcome.Event{Kind: outcome.Say, Text: text})
	}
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
	if relative, ok := within(l.dir, l.dir, call.Target); ok && isPath {
		call.Target = relative
	}
	call.Kind = outcome.Call
	call.ID = l.idPrefix + call.ID
	call.Target = strings.Clone(call.Target) // it may be part of a far longer string
	l.calls[id] = append(l.calls[id], call)
	l.emit(call)
}

// Started counts the events that have been recorded for the start of a call.
func (l *Log) Started(id string) int { return len(l.calls[id]) }

// Result records the end of a tool call.
func (l *Log) Result(id, output string, failed bool) {
	output = child.Excerpt(l.secrets, output)
	for _, call := range l.calls[id] {
		l.emit(outcome.Event{Kind: outcome.Result, ID: call.ID, Text: output, Failed: failed})
	}
}

// Denied records that the program refused a call.
func (l *Log) Denied(id string) {
	l.denied = append(l.denied, l.calls[id]...)
	delete(l.calls, id)
}

func (l *Log) emit(event outcome.Event) {
	event.Tokens = l.Tokens
	if !l.session.Emit(event) {
		l.overflow = child.OverLimit("the list of messages and tool calls", child.TextLimit)
	}
}

// within reports whether a path, absolute or relative to dir, is inside root, and returns it relative to root.
func within(root, dir, path string) (string, bool) {
	if path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	relative, err := filepath.Rel(root, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// ParseLine decodes a line that is a JSON object. It records any other line as a note, and returns nil.
func ParseLine[Event any](log *Log, line []byte) *Event {
	if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
		log.session.Note(line)
		return nil
	}
	if len(line) > disk.MiB && !utf8.Valid(line) {
		line = bytes.ToValidUTF8(line, []byte("_")) // the decoder would triple each invalid byte
	}
	if hasTooManyTokens(line) {
		log.overflow = outcome.Fail(outcome.Limit, fmt.Sprintf("an event is past the limit of %d JSON tokens", maxJSONTokens))
		return nil
	}
	event := new(Event)
	if !Decode(line, event) {
		log.session.Note(line)
		return nil
	}
	return event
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
