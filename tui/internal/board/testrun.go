package board

import (
	"context"
	"errors"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// keptOutput is how much of the end of the tests' output is shown.
const keptOutput = 256 << 10

// testRun is a run of the tests, which counts only for one revision of the story.
type testRun struct {
	result   tdd.TestRun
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
