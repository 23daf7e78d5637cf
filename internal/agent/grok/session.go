package grok

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// session reads what the program keeps in its own folder and leaves out of its events.
type session struct{ dir string }

// message is a line of a conversation's history.
type message struct {
	Type, Content string
	Model         string `json:"model_id"`
}

// lastMessage is the agent's last, as the model sent it. The events cannot give
// that: they run it together with a subagent's text, and with that of a broken stream.
func (s session) lastMessage(id string) (last message, found bool) {
	histories, _ := fs.Glob(os.DirFS(s.dir), path.Join("sessions", "*", id, "chat_history.jsonl"))
	for _, history := range histories {
		cli.ReadRecords(filepath.Join(s.dir, history), 0, func(m *message) {
			if m.Type == "assistant" {
				last, found = *m, true
			}
		})
	}
	return last, found
}

// logEntry is a line of the program's log.
type logEntry struct {
	Session string `json:"sid"`
	Name    string `json:"msg"`
	Context struct {
		Type    string `json:"error_type"`
		Status  int    `json:"status_code"`
		Message string
	} `json:"ctx"`
}

// takeFailure returns the failed request that ended a turn, if one did, and the id of its conversation.
// The error event has neither the id nor the kind of failure. The log is then removed, so that the next turn starts its own.
func (s session) takeFailure() (id string, failure *outcome.Failure) {
	log := filepath.Join(s.dir, "logs", "unified.jsonl")
	cli.ReadRecords(log, 0, func(entry *logEntry) {
		if entry.Name == "turn.terminal_failure" {
			id, failure = entry.Session, entry.failure()
		}
	})
	_ = os.Remove(log) // there may be none
	return id, failure
}

func (e logEntry) failure() *outcome.Failure {
	// What follows an empty line describes the setup.
	message, _, _ := strings.Cut(e.Context.Message, "\n\n")
	failure := cli.RequestFailure(e.Context.Status, message)
	switch {
	case e.Context.Type == "auth":
		failure.Cause = outcome.Auth
	case e.Context.Type == "http": // no answer came, or only a part
		failure.Cause, failure.Outage = outcome.Provider, true
	case e.Context.Type == "max_tokens_truncation":
		failure.Cause = outcome.Limit
	case strings.Contains(message, "subscription:free-usage-exhausted"): // the provider's code
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	}
	return failure
}
