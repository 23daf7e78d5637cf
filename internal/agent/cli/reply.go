package cli

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// messages are what the agent said in one turn. The last is not always the answer:
// an agent may ask its question, hear that a background task has ended, and add a line about that.
type messages struct {
	said []string
	// closing is where the last run of messages with no tool call between them starts.
	closing     int
	calledSince bool
	answers     map[string]bool
}

// Say records the agent's own text.
func (l *Log) Say(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	m := &l.messages
	if m.calledSince {
		m.closing, m.calledSince = len(m.said), false
	}
	m.said = append(m.said, text)
	l.answered = true
	l.emit(outcome.Event{Kind: outcome.Say, Text: text})
}

// Answer keeps a message in the reply, whatever work follows it. It is for one that the program
// marks as addressed to the user, such as the end of a turn that a background task then reopens.
func (l *Log) Answer(text string) {
	m := &l.messages
	trimmed := strings.TrimSpace(text)
	if !slices.ContainsFunc(m.said, func(said string) bool { return strings.TrimSpace(said) == trimmed }) {
		l.Say(text)
	}
	if m.answers == nil {
		m.answers = map[string]bool{}
	}
	m.answers[trimmed] = true
}

// reply joins the answers and the closing messages.
func (m *messages) reply() string {
	var parts []string
	for i, text := range m.said {
		if i >= m.closing || m.answers[strings.TrimSpace(text)] {
			parts = append(parts, text)
		}
	}
	return strings.Join(slices.Compact(parts), "\n\n")
}
