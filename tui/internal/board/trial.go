package board

import (
	"context"
	"errors"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// keptOutput is how much of the end of the tests' output is shown.
const keptOutput = 256 << 10

// trial is a run of the tests, which speaks only for one revision of the story.
type trial struct {
	tdd.Trial
	err      error
	revision int
	// job is nil once the run has ended.
	job *task.Job

	tasks   *task.Runner
	output  string
	version int
}

func (s *card) runTests() {
	board, id := s.board, s.id
	run := &trial{revision: s.reading.value.Revision, tasks: s.desk.Tasks()}
	if s.trial != nil {
		run.version = s.trial.version + 1
	}
	s.trial, s.page = run, outputPage
	run.job = run.tasks.Start("running the tests", func(ctx context.Context) func() {
		result, err := board.Try(ctx, id, run)
		return func() { run.Trial, run.err, run.job = result, err, nil }
	})
}

// Write takes the tests' output, off the loop. It waits for the loop, so that
// tests which print without end cannot fill the memory.
func (t *trial) Write(data []byte) (int, error) {
	text, taken := string(data), make(chan struct{})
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

func (t *trial) summarise(c *pane.Canvas, sheet *pane.Sheet) {
	switch {
	case t.job != nil:
		sheet.Say(c.Spinner() + " Running the tests")
	case errors.Is(t.err, context.Canceled):
		sheet.Say(c.Warn.Render("! The tests were stopped"))
	case t.err != nil:
		sheet.Say(c.Warn.Render("! " + pane.Safe(t.err.Error())))
	default:
		// A pass never stands above what spoils it.
		for _, check := range t.with(tdd.Fail) {
			sheet.Say(c.Bad.Render(check))
		}
		for _, check := range t.with(tdd.Error) {
			sheet.Say(c.Warn.Render(check))
		}
		for _, check := range t.with(tdd.Pass) {
			sheet.Say(c.Good.Render(check))
		}
	}
}

func (t *trial) with(status tdd.Status) (lines []string) {
	for _, check := range t.Checks {
		if check.Status == status {
			lines = append(lines, pane.Safe(check.String()))
		}
	}
	return lines
}
