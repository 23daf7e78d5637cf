package scenario

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/document"
)

// listTurns adds, for each earlier turn of a conversation, its reply and the files that had changed by its end.
func (r *result) listTurns() {
	for i, turn := range r.work.Earlier {
		r.items = append(r.items, item{kind: reply, turn: i + 1})
		for _, change := range tree.Diff(r.work.Start, turn.End) {
			r.items = append(r.items, item{Change: change, turn: i + 1})
		}
	}
}

// unchangedIn finds a file that an earlier turn had left as it was, which is not in the list.
func (r *result) unchangedIn(target item) (item, bool) {
	if target.turn == 0 || target.turn > len(r.work.Earlier) {
		return target, false
	}
	file, found := r.work.Earlier[target.turn-1].End.Get(target.Path)
	target.Before, target.After = file, file
	return target, found
}

// messages are the user's further ones: as they were sent, or else as they will be.
func (s *Screen) messages() []string {
	if s.result.cell.HasWork() || s.scenario == nil {
		return s.result.work.FurtherMessages()
	}
	return s.scenario.Conversation
}

// conversation is each of the user's messages, with the reply that it got.
func (s *Screen) conversation() document.Content {
	work := s.result.work
	messages := append([]string{work.Prompt}, s.messages()...)
	var text strings.Builder
	for i, message := range messages {
		answer := ""
		if i < len(work.Earlier) {
			answer = work.Earlier[i].Reply
		} else if i == len(messages)-1 {
			answer = work.Reply
		}
		fmt.Fprintf(&text, "## Turn %d\n\n%s\n\n", i+1, strings.TrimSpace(message))
		// A reply is quoted, so that nothing in it can pass for the user's words.
		for line := range strings.Lines(strings.TrimSpace(strings.ReplaceAll(answer, "\r", "\n"))) {
			text.WriteString("> " + line)
		}
		text.WriteString("\n\n")
	}
	return document.Content{Name: "Conversation", Text: text.String(), Markdown: true}
}
