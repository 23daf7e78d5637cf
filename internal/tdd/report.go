package tdd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const testTimeout = 30 * time.Minute

// Report is what a person gets who asks for a story's tests: those proposed, the project's, and its QA scenarios if it has any.
type Report struct {
	Checks []Check `json:"checks"`
}

// Check is the proposed tests, the test command, a scenario, or a reason to doubt them.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Status is how a check ended.
type Status string

// The statuses. Error is for what could not be judged.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
)

func (c Check) String() string {
	text := verdict.Mark(c.Status) + " " + c.Name
	if c.Detail != "" {
		text += ": " + c.Detail
	}
	return text
}

// Verdict passes only if every check did.
func (t Report) Verdict() verdict.Verdict {
	result := verdict.Passed
	for _, check := range t.Checks {
		switch check.Status {
		case Fail:
			return verdict.Failed
		case Error:
			result = verdict.Incomplete
		}
	}
	return result
}

func (t *Report) add(name string, status Status, detail string) {
	t.Checks = append(t.Checks, Check{name, status, detail})
}

// ScenarioRunner runs the QA story at path in the project at dir. It reports each
// scenario, and each error, with the name of a Status.
type ScenarioRunner func(ctx context.Context, dir, path string, settings config.Config, dataDir string,
	report func(name, status, detail string))

// RunTests runs the proposed tests as the board does by itself. It runs the project's tests where the story's
// branch is checked out, and does not pass if that worktree differs from what is under review.
// Output gets what the tests print, redacted and safe for a terminal.
func (b *Board) RunTests(ctx context.Context, id string, runScenarios ScenarioRunner, output io.Writer) (run Report, err error) {
	card, err := b.Card(ctx, id)
	switch {
	case err != nil:
		return run, err
	case card.Stage == story.None:
		return run, story.Refuse(story.Conflict, "story %s is in %s; tests are run for a story that is under way", card.ID, card.Place())
	case card.Worktree == "" && card.Stage != story.Review:
		return run, story.Refuse(story.Conflict, "%s is not checked out; switch to it, and run the tests again", card.Branch)
	}
	safe := &safeWriter{out: output, secrets: secrets()}
	var proposed []Check
	if !card.hasOldPlan() {
		result, err := b.runAgain(ctx, card, safe)
		if err != nil {
			return run, err
		}
		safe.endLine()
		proposed = []Check{checkOf(result, card)}
	}
	if card.Worktree == "" {
		run.Checks = proposed
		run.add("The project's tests were not run", Error, string(card.Branch)+" is not checked out")
		return run, nil
	}
	dir := string(card.Worktree)
	if line := cmp.Or(b.settings.QA.Regression, stack.Detect(dir).Regression); line != "" || proposed == nil {
		run.Checks = []Check{runCommand(ctx, line, dir, safe)}
	}
	run.Checks = append(run.Checks, proposed...)
	if card.Source.QA {
		path := config.Resolve(dir, filepath.FromSlash(card.Source.Path))
		runScenarios(ctx, dir, path, b.settings, b.dataDir, func(name, status, detail string) { run.add(name, Status(status), detail) })
		// The agent can edit the file, but not the card.
		drafts, err := intake.Read([]string{path})
		if err != nil || story.Normalize(drafts[0].Criteria) != card.Criteria {
			update := hint.New("To take them from the file", "story import --update %s", card.Source.Path)
			run.add("These scenarios are not the card's criteria", Error, update.Published()) // the run is stored
		}
	}
	if len(card.Drift) > 0 {
		run.add("These are not the proposed tests", Error, list(card.Drift))
	}
	if len(card.Unsubmitted) > 0 {
		run.add("The working tree is not the submitted commit", Error, list(card.Unsubmitted))
	}
	return run, ctx.Err()
}

func checkOf(run story.TestRun, card Card) Check {
	check := Check{Name: "The proposed tests", Status: Fail, Detail: run.Detail}
	switch {
	case run.Result == story.Passed:
		check.Status = Pass
	case run.Result == story.NotRun:
		check.Status = Error
	case len(card.Unsubmitted) > 0:
		check.Status = Error // the agent may only have forgotten to commit
	}
	return check
}

func secrets() redact.Redactor { return redact.FromEnv(os.Environ(), nil) }

func runCommand(ctx context.Context, line, dir string, safe *safeWriter) Check {
	if line == "" {
		return Check{"No test command is known", Error, "set qa.regression in helix-bench.yaml"}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, testTimeout, fmt.Errorf("it did not finish in %v", testTimeout))
	defer cancel()
	// With two pipes, stderr could arrive in the middle of a secret on stdout.
	process, err := shell.Command{Line: "exec 2>&1; " + line, Dir: dir}.Start(ctx, safe)
	if err == nil {
		err = process.Wait()
	}
	safe.endLine()
	exit, exited := errors.AsType[*proc.ExitError](err)
	switch {
	case err == nil:
		return Check{Name: line, Status: Pass}
	case exited && !(shell.Result{Code: exit.Code}).NeverRan():
		return Check{line, Fail, err.Error()}
	}
	return Check{line, Error, err.Error()}
}

// safeWriter passes on whole lines of test output, without secrets or control characters.
type safeWriter struct {
	out     io.Writer
	secrets redact.Redactor
	mu      sync.Mutex
	line    *proc.Buffer
}

func (w *safeWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var text strings.Builder
	for part := range bytes.Lines(data) {
		if w.line == nil {
			w.line = &proc.Buffer{Limit: disk.MiB, Truncate: true}
		}
		_, _ = w.line.Write(part) // truncating never fails
		if part[len(part)-1] == '\n' {
			text.WriteString(w.takeLine())
		}
	}
	_, _ = io.WriteString(w.out, text.String()) // lost output does not fail the tests
	return len(data), nil
}

// endLine passes on a last line that has no end.
func (w *safeWriter) endLine() {
	if w.line != nil {
		fmt.Fprintln(w)
	}
}

func (w *safeWriter) takeLine() string {
	line := w.line
	w.line = nil
	if line.Full() {
		return "(a very long line is left out)\n"
	}
	return printable.Text(textfile.Decode(w.secrets.Text(line.String())))
}
