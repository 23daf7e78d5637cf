package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// decisions are the card's buttons.
func (s *card) decisions() []keys.Binding {
	why := func(action story.Action) string {
		if s.reading.err != nil {
			return s.reading.err.Error()
		}
		if err := s.reading.value.Allows(action); err != nil && !s.reading.value.AwaitsRun(action) {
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
			keys.Unless(s.reading.value.Worktree != "" || s.reading.value.Stage == story.Review, "the story's branch is not checked out"))},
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
		text += "\n! The project's whole test command has not been run here."
	case s.tests.err != nil || s.tests.result.Verdict() != verdict.Passed:
		text += "\n! Not all that you ran here passed."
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
	if now.AwaitsRun(action) {
		s.runBefore(action)
		return
	}
	lines := []string{text}
	if unopened := len(s.paths()) - len(s.opened); unopened > 0 {
		lines = append(lines, "! You have not opened "+figure.Count(unopened, "file")+".")
	}
	for _, warning := range now.Warnings() {
		lines = append(lines, "! "+warning.Title+": "+warning.Brief(200))
	}
	accept := func(reviewer tdd.Reviewer) {
		s.apply(func(ctx context.Context) (story.Story, error) {
			return reviewer.Accept(ctx, now.ID, action, &now.Revision)
		}, nil)
	}
	reviewer := s.board.AtTerminal(s.who)
	doubt := now.Doubt(action)
	if doubt == "" {
		s.host.Ask(&dialog.Confirm{Title: title, Verb: verb, Text: strings.Join(lines, "\n"), Yes: func() { accept(reviewer) }})
		return
	}
	lines = slices.Insert(lines, 0, "! Take care: "+printable.Clip(doubt, 300)+".")
	ask := &dialog.Input{Title: title, Text: strings.Join(lines, "\n"), Prompt: fmt.Sprintf("Type %q to %s ", tdd.Anyway, verb)}
	ask.Submit = func(typed string) {
		if strings.EqualFold(typed, tdd.Anyway) {
			accept(reviewer.Overruling())
			return
		}
		s.host.Say("Nothing was changed.")
	}
	s.host.Ask(ask)
}

// runBefore gets the result that a decision lacks, as after a rebase.
func (s *card) runBefore(action story.Action) {
	s.host.Tasks().Start("running the proposed tests", func(ctx context.Context) func() {
		_, err := s.board.CardFor(ctx, s.id, action)
		return func() {
			s.host.Reload()
			if err != nil {
				s.host.Ask(dialog.Failure("Nothing was changed", err))
				return
			}
			s.host.Say("The tests had no result, and have been run. Read it, and then decide.")
		}
	})
}

func (s *card) sendBack(seen story.Story, typed string) {
	s.host.Ask(&dialog.Input{Title: "Send it back", Text: "Tell the agent what to change.", Value: typed, Submit: func(reason string) {
		s.apply(func(ctx context.Context) (story.Story, error) {
			return s.board.Reject(ctx, seen.ID, &seen.Revision, reason, s.who)
		}, func() { s.sendBack(s.reading.value.Story, reason) })
	}})
}

// keptOutput is how much of the end of the tests' output is shown.
const keptOutput = 256 << 10

// testRun is a run of the tests, which counts only for one revision of the story.
type testRun struct {
	result   tdd.Report
	err      error
	revision int
	// job is nil once the run has ended.
	job *task.Job

	tasks   *task.Runner
	output  string
	version int
}

func (s *card) runTests() {
	run := &testRun{revision: s.reading.value.Revision, tasks: s.host.Tasks()}
	if s.tests != nil {
		run.version = s.tests.version + 1
	}
	s.tests = run
	s.page = outputPage
	run.job = run.tasks.Start("running the tests", func(ctx context.Context) func() {
		result, err := s.board.RunTests(ctx, s.id, qa.RunStory, run)
		return func() {
			s.host.Reload()
			run.result, run.err = result, err
			run.job = nil
		}
	})
}

// Write waits until the UI loop has taken the output, so that tests which print without end cannot fill memory.
func (t *testRun) Write(data []byte) (int, error) {
	text := string(data)
	taken := make(chan struct{})
	t.tasks.Post(func() {
		t.output += text
		t.output = t.output[max(0, len(t.output)-keptOutput):]
		t.version++
		close(taken)
	})
	select {
	case <-taken:
	case <-t.tasks.Context().Done():
	}
	return len(data), nil
}

func (t *testRun) summarise(c *pane.Canvas, sheet *pane.Sheet) {
	switch {
	case t.job != nil:
		sheet.Say(c.Spinner() + " Running the tests")
	case errors.Is(t.err, context.Canceled):
		sheet.Say(c.Warn.Render("! The tests were stopped"))
	case t.err != nil:
		sheet.Say(c.Warn.Render("! " + pane.Safe(t.err.Error())))
	default:
		// Failures come first, and passes last.
		for i, status := range []tdd.Status{tdd.Fail, tdd.Error, tdd.Pass} {
			style := []lipgloss.Style{c.Bad, c.Warn, c.Good}[i]
			for _, check := range t.result.Checks {
				if check.Status == status {
					sheet.Say(style.Render(pane.Safe(check.String())))
				}
			}
		}
	}
}
