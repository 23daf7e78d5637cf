package tdd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

const trialTimeout = 30 * time.Minute

// Trial is one run of a story's tests, and of its QA scenarios if it has any.
type Trial struct {
	Checks story.List[Check] `json:"checks"`
}

// Check is the test command, a scenario, or a reason to doubt them.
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

// String is the check on one line.
func (c Check) String() string {
	text := map[Status]string{Pass: "✓ ", Fail: "✗ ", Error: "! "}[c.Status] + c.Name
	if c.Detail != "" {
		text += ": " + c.Detail
	}
	return text
}

// Verdict passes only if every check did.
func (t Trial) Verdict() verdict.Verdict {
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

// Try runs the project's tests where the story's branch is checked out, since
// only there are its dependencies installed. If that worktree is not what the
// reviewer is judging, the trial does not pass. Output gets what the tests print.
func (b *Board) Try(ctx context.Context, id string, output io.Writer) (Trial, error) {
	card, err := b.Card(ctx, id)
	switch {
	case err != nil:
		return Trial{}, err
	case card.Stage == story.None:
		return Trial{}, story.Refuse(story.Conflict, "story %s is in %s; tests are run for a story that is under way", card.ID, card.Place())
	case card.Worktree == "":
		return Trial{}, story.Refuse(story.Conflict, "%s is not checked out; switch to it, and run the tests again", card.Branch)
	}
	dir := string(card.Worktree)
	trial := Trial{Checks: []Check{runTests(ctx, cmp.Or(b.settings.QA.Regression, stack.Detect(dir).Regression), dir, output)}}
	if card.Source.QA {
		trial.Checks = append(trial.Checks, b.runScenarios(ctx, card)...)
	}
	if len(card.Drift) > 0 {
		trial.Checks = append(trial.Checks, Check{"These are not the proposed tests", Error, list(card.Drift)})
	}
	if len(card.Unsubmitted) > 0 {
		trial.Checks = append(trial.Checks, Check{"The working tree is not the submitted commit", Error, list(card.Unsubmitted)})
	}
	return trial, ctx.Err()
}

func runTests(ctx context.Context, line, dir string, output io.Writer) Check {
	if line == "" {
		return Check{"No test command is known", Error, "set qa.regression in helix-bench.yaml"}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, trialTimeout, fmt.Errorf("it did not finish in %v", trialTimeout))
	defer cancel()
	process, err := shell.Command{Line: line, Dir: dir}.Start(ctx, output)
	if err == nil {
		err = process.Wait()
	}
	if exit, ok := errors.AsType[*proc.ExitError](err); ok && !(shell.Result{Code: exit.Code}).NeverRan() {
		return Check{line, Fail, err.Error()}
	} else if err != nil {
		return Check{line, Error, err.Error()}
	}
	return Check{Name: line, Status: Pass}
}
