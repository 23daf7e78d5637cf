package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// turn is what an agent did, within its boundary.
type turn struct {
	who     role.Name
	before  *rollback.Checkpoint
	changes rollback.Changes
	reply   string
}

// ask has an agent work, and judges what it changed. What it only staged is unstaged.
func (a *attempt) ask(ctx context.Context, agent role.Agent, prompt string, phase *Phase) (t turn, err error) {
	t.who = agent.Name
	if t.before, err = rollback.Take(ctx, a.Place); err != nil {
		return t, err
	}
	var failure error
	t.reply, phase.Usage, failure = agent.Ask(ctx, prompt)
	if t.changes, err = t.before.Changes(context.WithoutCancel(ctx)); err != nil {
		return t, err
	}
	phase.Diff = t.changes.Patch()
	if breach := a.Boundary.breach(t.who, t.changes, a.scripts()); !breach.None() {
		return t, &crossed{t.who, breach}
	}
	return t, errors.Join(failure, t.before.Unstage(ctx))
}

// scripts are the project's own runners, which the test and the regression command go through.
func (a *attempt) scripts() []string {
	scripts := testrun.Scripts(a.Place.Root, a.Regression)
	if a.test != nil {
		scripts = append(scripts, testrun.Scripts(a.Place.Root, a.test.RunnerCommand)...)
	}
	return scripts
}

// recheck judges a turn again after we have run its code, which can write
// files as well as its author can. A new file may be the runner's own output.
func (a *attempt) recheck(ctx context.Context, t turn) error {
	changes, err := t.before.Changes(ctx)
	changes.Files = slices.DeleteFunc(changes.Files, func(change tree.Change) bool { return change.Op == tree.Added })
	if breach := a.Boundary.breach(t.who, changes, a.scripts()); err == nil && !breach.None() {
		return &crossed{t.who, breach}
	}
	return errors.Join(err, t.before.Unstage(ctx))
}

// write gets a test that we have seen fail. One that is refused is rolled back.
func (a *attempt) write(ctx context.Context) error {
	var t turn
	var test testrun.Artifact
	prompt := writerPrompt(a.target.Issue, a.Boundary, a.feedback)
	err := a.phase(Writing, a.Writer.Label(), func(phase *Phase) (_ string, err error) {
		if t, err = a.ask(ctx, a.Writer, prompt, phase); err == nil {
			test, err = a.artifact(t)
		}
		return t.changes.Words(), err
	})
	if err == nil {
		err = a.phase(Red, test.RunnerCommand, func(phase *Phase) (string, error) { return a.seeRed(ctx, t, test, phase) })
	}
	if _, again := errors.AsType[*setback](err); again {
		if err := t.before.Restore(ctx); err != nil {
			return err
		}
	}
	if err == nil {
		shown := test
		shown.RunnerCommand = a.Writer.Secrets.Known(test.RunnerCommand)
		a.test, a.ledger.Test, a.tests = &test, &shown, append(a.tests, t.changes.Files...)
	}
	return err
}

// artifact takes a test that was there before too, such as the one that a stalled run left.
func (a *attempt) artifact(t turn) (testrun.Artifact, error) {
	test, err := testrun.Read(t.reply, a.Place.Root)
	if err != nil {
		return test, &setback{err.Error()}
	}
	if !a.Boundary.Tests.Match(test.Path) || !t.before.Judges(test.Path, t.changes) {
		return test, &setback{test.Path + " is not a regular file among the tests, or git ignores it"}
	}
	return test, nil
}

func (a *attempt) seeRed(ctx context.Context, t turn, test testrun.Artifact, phase *Phase) (string, error) {
	written, err := rollback.Take(ctx, a.Place)
	if err != nil {
		return "", err
	}
	result, runErr := test.Run(ctx, a.Place.Root, a.Timeout)
	phase.Output, a.red = result.Output, result
	if err := a.recheck(ctx, t); err != nil {
		return "", err
	}
	// Nothing that the test wrote as it ran is kept: not a source file, and not a mark that it has run once.
	if left, err := written.Changes(ctx); err != nil || !left.None() {
		if err = errors.Join(err, written.Restore(ctx)); err != nil {
			return "", err
		}
	}
	switch {
	case runErr != nil:
		return "", &setback{"the test did not end: " + runErr.Error()}
	case result.Verdict != testrun.Failed:
		return "", &setback{fmt.Sprintf("the test %s. %s", result.Verdict, advice(result.Verdict))}
	}
	return test.TestName + " " + string(result.Verdict), nil
}

func (a *attempt) implement(ctx context.Context) error {
	var t turn
	prompt := implementerPrompt(*a.test, a.Boundary, a.Regression, a.failed)
	err := a.phase(Implementing, a.Implementer.Label(), func(phase *Phase) (_ string, err error) {
		if t, err = a.ask(ctx, a.Implementer, prompt, phase); err == nil && t.changes.None() {
			err = &setback{"the implementer changed nothing, and " + a.standing()}
		}
		return t.changes.Words(), err
	})
	if err == nil {
		err = a.phase(Green, a.test.RunnerCommand, func(phase *Phase) (string, error) { return a.seeGreen(ctx, t, phase) })
	}
	if err == nil {
		err = a.phase(Regression, a.Regression, func(phase *Phase) (string, error) { return a.regress(ctx, t, phase) })
	}
	if err == nil {
		err = a.phase(Scenario, "", func(phase *Phase) (string, error) { return a.retry(ctx, t, phase) })
	}
	return err
}

// standing is the last thing that we saw fail.
func (a *attempt) standing() string {
	for _, phase := range slices.Backward(a.ledger.Phases) {
		if phase.Name == Green && !phase.Passed || phase.Name == Regression && !phase.Passed {
			return phase.Summary
		} else if phase.Name == Red {
			break
		}
	}
	return "the test still fails"
}

// seeGreen restarts the app first, since a test may well talk to it.
func (a *attempt) seeGreen(ctx context.Context, t turn, phase *Phase) (string, error) {
	a.restarted = true
	if err := a.Restart(ctx); err != nil {
		return "", &setback{"the app did not restart: " + err.Error()}
	}
	result, runErr := a.test.Run(ctx, a.Place.Root, a.Timeout)
	phase.Output, result.Verdict = result.Output, result.After(a.red)
	switch err := a.recheck(ctx, t); {
	case err != nil:
		return "", err
	case runErr != nil:
		return "", &setback{"the test did not end: " + runErr.Error()}
	case result.Verdict != testrun.Passed:
		return "", &setback{"the test " + string(result.Verdict)}
	}
	return a.test.TestName + " passes", nil
}

func (a *attempt) regress(ctx context.Context, t turn, phase *Phase) (string, error) {
	if a.Regression == "" {
		return "not run: no regression command was found; set qa.regression", nil
	}
	ran, runErr := a.regression(ctx)
	phase.Output = ran.Output
	switch err := a.recheck(ctx, t); {
	case err != nil:
		return "", err
	case runErr != nil:
		return "", &setback{"the regression command did not end: " + runErr.Error()}
	case ran.Code != 0 && a.wasRed:
		return "", &setback{"the regression command fails, as it did before the fix loop began"}
	case ran.Code != 0:
		return "", &setback{"the regression command fails"}
	}
	return "passes", nil
}

// retry sends the writer back to work if the test passes and the scenario does not.
func (a *attempt) retry(ctx context.Context, t turn, phase *Phase) (string, error) {
	result := a.target.Retry(ctx)
	switch err := a.recheck(ctx, t); {
	case err != nil:
		return "", err
	case result.Status == worker.Pass:
		return "passes", nil
	case result.Status == worker.Fail:
		phase.Output = result.Request("").Issue.Body
	}
	a.test = nil
	return "", &setback{"the test passes, but the scenario does not (if the app must be restarted, set qa.restart): " + result.Message}
}
