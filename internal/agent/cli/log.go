package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// resultLimit is how much of a tool's output goes into an event.
const resultLimit = 500

// Log is what is known of a conversation so far. A Listener fills it in.
type Log struct {
	Setup Setup
	// Outcome's Usage covers all the turns.
	outcome.Outcome
	// Conversation is the id to resume with, or empty if the program has none.
	Conversation string
	// Tokens is a running count for the live view.
	Tokens int64

	turn   int
	calls  map[string]Call
	denied []Call
}

// Call is a use of a tool.
type Call struct {
	ID, Tool string
	Action   outcome.Action
	// Target is a skill's name, a command line or a path.
	Target string
	// Args are those of a skill.
	Args string
}

// Say records the agent's own words.
func (l *Log) Say(text string) { l.words(outcome.Say, text) }

// Note records a remark of the program.
func (l *Log) Note(text string) { l.words(outcome.Note, clip(text)) }

func (l *Log) words(kind outcome.EventKind, text string) {
	if strings.TrimSpace(text) != "" {
		l.Setup.Tell(outcome.Event{Kind: kind, Text: text, Tokens: l.Tokens})
	}
}

// Call records the start of a tool call.
func (l *Log) Call(call Call) {
	if l.calls == nil {
		l.calls = map[string]Call{}
	}
	l.calls[l.id(call.ID)] = call
	if call.Action == outcome.Read || call.Action == outcome.Write {
		if inside, ok := l.within(l.Setup.Dir, call.Target); ok {
			call.Target = inside
		}
	}
	l.Setup.Tell(outcome.Event{
		Kind: outcome.Call, ID: l.id(call.ID), Tool: call.Tool, Action: call.Action,
		Target: call.Target, Text: call.Args, Tokens: l.Tokens,
	})
}

// Called reports whether the start of a call has been recorded.
func (l *Log) Called(id string) bool {
	_, ok := l.calls[l.id(id)]
	return ok
}

// Result records the end of a tool call.
func (l *Log) Result(id, output string, failed bool) {
	l.Setup.Tell(outcome.Event{Kind: outcome.Result, ID: l.id(id), Text: clip(output), Failed: failed, Tokens: l.Tokens})
}

// id keeps apart the calls of different turns, which some programs number from 0 each time.
func (l *Log) id(own string) string {
	if l.turn == 0 {
		return own
	}
	return fmt.Sprintf("%d/%s", l.turn+1, own)
}

func (l *Log) within(root, path string) (string, bool) {
	if root == "" || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.Setup.Dir, path)
	}
	inside, err := filepath.Rel(root, path)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}

func clip(text string) string {
	if len(text) <= resultLimit {
		return text
	}
	return strings.ToValidUTF8(text[:resultLimit], "") + "…"
}

// Decode reads a line of JSON, and reports whether it was one. A field of an
// unforeseen shape is left empty, since programs change their output often.
func Decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into)
	_, mistyped := err.(*json.UnmarshalTypeError) //nolint:errorlint // Unmarshal does not wrap it
	return err == nil || mistyped
}

// Fail makes a failure with a detail of one line.
func Fail(cause outcome.Cause, detail string) *outcome.Failure {
	return &outcome.Failure{Cause: cause, Detail: printable.Clip(strings.Join(strings.Fields(detail), " "), resultLimit)}
}

// Inclusive makes usage from a count of input that includes the cached tokens.
func Inclusive(input, cacheRead, cacheWrite, output int64) *outcome.Usage {
	return &outcome.Usage{Input: max(0, input-cacheRead-cacheWrite), CacheRead: cacheRead, CacheWrite: cacheWrite, Output: output}
}
