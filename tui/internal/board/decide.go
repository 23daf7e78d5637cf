package board

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// decisions are the card's buttons.
func (s *card) decisions() []keys.Binding {
	why := func(action story.Action) string {
		if err := cmp.Or(s.reading.err, s.reading.value.Allows(action)); err != nil {
			return err.Error()
		}
		return ""
	}
	running := s.trial != nil && s.trial.job != nil
	return []keys.Binding{
		{Keys: "a", Help: "Approve Test Plan", Why: why(story.Approve), Do: s.approve},
		{Keys: "d", Help: "Move to Done", Why: why(story.Finish), Do: s.finish},
		{Keys: "b", Help: "Send back", Why: why(story.Reject), Do: func() { s.sendBack(s.reading.value.Story, "") }},
		{Keys: "r", Help: "Run the tests", Do: s.runTests, Why: cmp.Or(
			keys.Unless(!running, "they are running; x stops them"),
			keys.Unless(s.reading.value.Worktree != "", "the story's branch is not checked out"))},
		{Keys: "x", Help: "Stop the tests", Why: keys.Unless(running, "no tests are running"), Do: func() { s.trial.job.Cancel() }},
	}
}

func (s *card) approve() {
	text := fmt.Sprintf("The agent may then implement the story. Your approval is of %s as shown, and holds only while nothing in them changes.",
		figure.Count(len(s.paths()), "test file"))
	s.confirm("Approve the test plan?", "approve", text, tdd.Reviewer.Approve)
}

func (s *card) finish() {
	now := s.reading.value
	text := "You accept commit " + tdd.Short(now.Submitted()) + ". Nothing is merged."
	switch {
	case s.trial == nil || s.trial.revision != now.Revision || s.trial.job != nil:
		text += "\n! The tests have not been run here."
	case s.trial.err != nil || s.trial.Verdict() != verdict.Passed:
		text += "\n! The tests did not pass."
	}
	s.confirm("Move it to Done?", "move to Done", text, tdd.Reviewer.Finish)
}

// confirm is for the revision in view when the key was pressed, and for no later one.
func (s *card) confirm(title, verb, text string, take func(tdd.Reviewer, context.Context, string, int) (story.Story, error)) {
	if s.replaced {
		s.replaced = false
		s.desk.Ask(&dialog.Notice{Title: "This is not what you began reading", Text: "The story changed while its card was open. Read it again, and then decide."})
		return
	}
	now, board, lines := s.reading.value, s.board, []string{text}
	if unopened := len(s.paths()) - len(s.opened); unopened > 0 {
		lines = append(lines, "! You have not opened "+figure.Count(unopened, "file")+".")
	}
	for _, warning := range now.Warnings() {
		lines = append(lines, "! "+warning.Title+": "+printable.Clip(warning.Brief(), 200))
	}
	s.desk.Ask(&dialog.Confirm{Title: title, Verb: verb, Text: strings.Join(lines, "\n"), Yes: func() {
		s.apply(func(ctx context.Context, who string) (story.Story, error) {
			return take(board.AtTerminal(who), ctx, now.ID, now.Revision)
		}, nil)
	}})
}

func (s *card) sendBack(seen story.Story, typed string) {
	board := s.board
	s.desk.Ask(&dialog.Input{Title: "Send it back", Text: "Tell the agent what to change.", Value: typed, Submit: func(reason string) {
		s.apply(func(ctx context.Context, who string) (story.Story, error) {
			return board.Reject(ctx, seen.ID, seen.Revision, reason, who)
		}, func() { s.sendBack(s.reading.value.Story, reason) })
	}})
}
