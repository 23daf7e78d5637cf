package board

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// decisions are the card's buttons.
func (s *card) decisions() []keys.Binding {
	why := func(action story.Action) string {
		if s.reading.err != nil {
			return s.reading.err.Error()
		}
		if err := s.reading.value.Allows(action); err != nil {
			return err.Error()
		}
		return ""
	}
	running := s.tests != nil && s.tests.job != nil
	return []keys.Binding{
		{Keys: "a", Help: "Approve Test Plan", Why: why(story.Approve), Do: s.approve},
		{Keys: "d", Help: "Move to Done", Why: why(story.Finish), Do: s.finish},
		{Keys: "b", Help: "Send back", Why: why(story.Reject), Do: func() { s.sendBack(s.reading.value.Story, "") }},
		{Keys: "r", Help: "Run the tests", Do: s.runTests, Why: cmp.Or(
			keys.Unless(!running, "they are running; x stops them"),
			keys.Unless(s.reading.value.Worktree != "", "the story's branch is not checked out"))},
		{Keys: "x", Help: "Stop the tests", Why: keys.Unless(running, "no tests are running"), Do: func() { s.tests.job.Cancel() }},
	}
}

func (s *card) approve() {
	text := fmt.Sprintf("The agent may then implement the story. Your approval is of %s as shown, and holds only while they do not change.",
		figure.Count(len(s.paths()), "test file"))
	s.confirm("Approve the test plan?", "approve", text, story.Approve)
}

func (s *card) finish() {
	now := s.reading.value
	text := "You accept commit " + tdd.ShortHash(now.Submitted()) + ". Nothing is merged."
	switch {
	case s.tests == nil || s.tests.revision != now.Revision || s.tests.job != nil:
		text += "\n! The tests have not been run here."
	case s.tests.err != nil || s.tests.result.Verdict() != verdict.Passed:
		text += "\n! The tests did not pass."
	}
	s.confirm("Move it to Done?", "move to Done", text, story.Finish)
}

// confirm asks about the revision that was in view when the key was pressed.
func (s *card) confirm(title, verb, text string, action story.Action) {
	if s.replaced {
		s.replaced = false
		const why = "The story changed while its card was open. Read it again, and then decide."
		s.host.Ask(&dialog.Notice{Title: "This is not what you began reading", Text: why})
		return
	}
	now := s.reading.value
	lines := []string{text}
	if unopened := len(s.paths()) - len(s.opened); unopened > 0 {
		lines = append(lines, "! You have not opened "+figure.Count(unopened, "file")+".")
	}
	for _, warning := range now.Warnings() {
		lines = append(lines, "! "+warning.Title+": "+warning.Brief(200))
	}
	s.host.Ask(&dialog.Confirm{Title: title, Verb: verb, Text: strings.Join(lines, "\n"), Yes: func() {
		s.apply(func(ctx context.Context, who string) (story.Story, error) {
			return s.board.AtTerminal(who).Accept(ctx, now.ID, action, now.Revision)
		}, nil)
	}})
}

func (s *card) sendBack(seen story.Story, typed string) {
	s.host.Ask(&dialog.Input{Title: "Send it back", Text: "Tell the agent what to change.", Value: typed, Submit: func(reason string) {
		s.apply(func(ctx context.Context, who string) (story.Story, error) {
			return s.board.Reject(ctx, seen.ID, seen.Revision, reason, who)
		}, func() { s.sendBack(s.reading.value.Story, reason) })
	}})
}
