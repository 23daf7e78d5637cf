package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// ask begins a phase with an agent's turn, and checks its changes against the boundary.
func (a *attempt) ask(ctx context.Context, name PhaseName, agent turn.Agent, prompt string) (turn.Turn, error) {
	a.beginPhase(name, agent.Label())
	t, err := agent.Ask(ctx, prompt)
	phase := a.last()
	phase.Summary, phase.Usage, phase.Diff = t.Changes.Summary(), t.Usage, t.Changes.Patch()
	if err != nil {
		return t, err
	}
	return t, a.enforce(ctx, t, t.Changes, t.Failure)
}

// recheck checks a turn again after its code has run, since that code can write files too.
// New files are allowed, because they may be the runner's own output.
func (a *attempt) recheck(ctx context.Context, t turn.Turn) error {
	changes, err := t.Before.Changes(ctx)
	changes.Files = slices.DeleteFunc(changes.Files, func(change tree.Change) bool { return change.Op == tree.Added })
	return a.enforce(ctx, t, changes, err)
}

// write gets a test from the writer, and confirms that it fails. A refused test is rolled back.
func (a *attempt) write(ctx context.Context) error {
	var test testrun.Test
	t, err := a.ask(ctx, Writing, a.loop.Writer, a.writerPrompt())
	if err == nil {
		test, err = a.readTest(t)
	}
	a.endPhase(err)
	if err == nil {
		a.beginPhase(Red, test.RunnerCommand)
		err = a.checkRed(ctx, t, test)
		a.endPhase(err)
	}
	if isRoundError(err) {
		return cmp.Or(t.Before.Restore(ctx), err)
	}
	if err != nil {
		return err
	}
	hide := a.loop.Secrets.HideKnown
	a.ledger.Test = &testrun.Test{Path: hide(test.Path), TestName: hide(test.TestName), RunnerCommand: hide(test.RunnerCommand)}
	a.test = &test
	a.tests = append(a.tests, t.Changes.Files...)
	return nil
}

// readTest returns the test that the writer named. It may be an old one, such as one that a stalled run left.
func (a *attempt) readTest(t turn.Turn) (testrun.Test, error) {
	test, ok := turn.LastJSON(t.Reply, testrun.Test.Complete)
	if !ok {
		return test, roundError("the reply holds no JSON object with path, test_name and runner_command")
	}
	test, err := test.Clean(a.loop.WorkTree.Root)
	if err != nil {
		return test, roundError(err.Error())
	}
	if !a.loop.tests().Match(test.Path) || !t.Before.Judges(test.Path, t.Changes) {
		return test, roundError(test.Path + " is not a regular file among the tests, or git ignores it")
	}
	return test, nil
}

func (a *attempt) checkRed(ctx context.Context, t turn.Turn, test testrun.Test) error {
	written, err := rollback.Take(ctx, a.loop.WorkTree)
	if err != nil {
		return err
	}
	var runErr error
	a.red, runErr = test.Run(ctx, a.loop.WorkTree.Root, a.loop.Timeout)
	a.last().Output = a.red.Output
	if err := a.recheck(ctx, t); err != nil {
		return err
	}
	// Whatever the test wrote is undone. It could be a source file, or a marker that makes the next run pass.
	if left, err := written.Changes(ctx); err != nil || !left.None() {
		if err = errors.Join(err, written.Restore(ctx)); err != nil {
			return err
		}
	}
	switch {
	case runErr != nil:
		return roundError("the test did not end: " + runErr.Error())
	case a.red.Verdict != testrun.Failed:
		return roundError(fmt.Sprintf("the test %s. %s", a.red.Verdict, advice(a.red.Verdict)))
	}
	a.last().Summary = test.TestName + " " + string(a.red.Verdict)
	return nil
}

// round gets a failing test if there is none, has the implementer work, and then runs the test, the regression command and the scenario.
func (a *attempt) round(ctx context.Context) error {
	if a.test == nil {
		if err := a.write(ctx); err != nil {
			return err
		}
	}
	t, err := a.ask(ctx, Implementing, a.loop.Implementer, a.implementerPrompt())
	if err == nil && t.Changes.None() {
		err = roundError("the implementer changed nothing, and " + a.lastFailure())
	}
	a.endPhase(err)
	verify := func(name PhaseName, by string, check func(context.Context) error) {
		if err == nil {
			a.beginPhase(name, by)
			a.last().Summary = "passes"
			err = check(ctx)
			err = cmp.Or(a.recheck(ctx, t), err)
			a.endPhase(err)
		}
	}
	verify(Green, a.test.RunnerCommand, a.checkGreen)
	verify(Regression, a.loop.regression(), a.checkRegression)
	verify(Scenario, "", a.checkScenario)
	if err != nil && a.last().Name == Scenario {
		a.test = nil // the test misses the bug, so the writer starts the next round
	}
	return err
}

func (a *attempt) lastFailure() string {
	for _, phase := range slices.Backward(a.ledger.Phases) {
		if phase.Name == Red {
			break
		}
		if !phase.Passed && (phase.Name == Green || phase.Name == Regression) {
			return phase.Summary
		}
	}
	return "the test still fails"
}

// checkGreen restarts the app first, since the test may talk to it.
func (a *attempt) checkGreen(ctx context.Context) error {
	a.restarted = true
	if err := a.loop.Restart(ctx); err != nil {
		return roundError("the app did not restart: " + err.Error())
	}
	result, err := a.test.Run(ctx, a.loop.WorkTree.Root, a.loop.Timeout)
	a.last().Output = result.Output
	if err != nil {
		return roundError("the test did not end: " + err.Error())
	}
	if verdict := result.After(a.red); verdict != testrun.Passed {
		return roundError("the test " + verdict)
	}
	a.last().Summary = a.test.TestName + " passes"
	return nil
}

func (a *attempt) checkRegression(ctx context.Context) error {
	if a.loop.regression() == "" {
		a.last().Summary = "not run: no regression command was found; set qa.regression"
		return nil
	}
	ran, err := a.loop.runRegression(ctx)
	a.last().Output = ran.Output
	switch {
	case err != nil:
		return roundError("the regression command did not end: " + err.Error())
	case ran.Code != 0 && a.loop.wasRed:
		return roundError("the regression command fails, as it did before the fix loop began")
	case ran.Code != 0:
		return roundError("the regression command fails")
	}
	return nil
}

func (a *attempt) checkScenario(ctx context.Context) error {
	result := a.loop.Retry(ctx, a.issue)
	if result.Status == worker.Pass {
		return nil
	}
	if result.Status == worker.Fail {
		a.last().Output = result.Request("").Issue.Body
	}
	return roundError("the test passes, but the scenario does not (if the app must be restarted, set qa.restart): " + result.Message)
}
