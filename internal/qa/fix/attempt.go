package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// attempt is the work on one issue.
type attempt struct {
	*Loop
	target Target
	ledger Ledger
	// test is the failing test that the implementer has yet to make pass, and red how it failed.
	test *testrun.Artifact
	red  testrun.Result
	// tests are the writer's accepted changes, in order.
	tests []tree.Change
	// failed is the phase at which the last round ended, and feedback what the writer is told of it.
	failed   PhaseName
	feedback string
	// restarted is true once the app has been given code that may yet be rolled back.
	restarted bool
}

// setback ends a round, and leaves the next one to try again.
type setback struct{ summary string }

func (s *setback) Error() string { return s.summary }

// run returns the tests that were held back, if the issue was not fixed.
func (a *attempt) run(ctx context.Context, mayBeMended bool) ([]tree.Change, error) {
	if mayBeMended && a.target.Retry(ctx).Status == worker.Pass {
		a.end(Fixed, "an earlier fix mended it")
		return nil, nil
	}
	start, err := rollback.Take(ctx, a.Place)
	if err != nil {
		a.end(Blocked, err.Error())
		return nil, err
	}
	for again := true; again && a.ledger.Rounds < MaxRounds; {
		a.ledger.Rounds++
		err = a.round(ctx)
		_, again = errors.AsType[*setback](err)
		again = again && ctx.Err() == nil
	}
	switch _, spent := errors.AsType[*setback](err); {
	case err == nil:
		a.end(Fixed, "")
		return nil, nil
	case ctx.Err() != nil:
		a.end(Blocked, "interrupted; its changes were rolled back")
	case spent && a.ledger.Test != nil:
		a.end(Stalled, fmt.Sprintf("after %d rounds, %v", MaxRounds, err))
	case spent:
		a.end(Blocked, "BLOCKED: qa-test-writer gave no failing test: "+err.Error())
	default:
		a.end(Blocked, err.Error())
	}
	if err = start.Restore(ctx); err == nil && a.restarted {
		_ = a.Restart(context.WithoutCancel(ctx)) // if the app stays down, the next scenario says so
	}
	return a.tests, err
}

func (a *attempt) round(ctx context.Context) error {
	if a.test == nil {
		if err := a.write(ctx); err != nil {
			return err
		}
	}
	return a.implement(ctx)
}

func (a *attempt) tell() {
	ledger := a.ledger
	ledger.Phases = slices.Clone(ledger.Phases)
	a.Progress(ledger)
}

func (a *attempt) end(status Status, reason string) {
	a.ledger.Status, a.ledger.Reason = status, a.Writer.Secrets.Known(reason)
	a.tell()
}

// phase records one part of a round. The work returns its summary, or else an error that is one.
func (a *attempt) phase(name PhaseName, by string, work func(*Phase) (string, error)) error {
	secrets := a.Writer.Secrets
	a.ledger.Phases = append(a.ledger.Phases, Phase{Round: a.ledger.Rounds, Name: name, By: secrets.Known(by)})
	a.tell()
	phase := &a.ledger.Phases[len(a.ledger.Phases)-1]
	summary, err := work(phase)
	if phase.Passed = err == nil; err != nil {
		summary, a.failed = err.Error(), name
	}
	phase.Summary, phase.Output, phase.Diff = printable.Line(secrets.Known(summary)), tail(secrets.Hide(phase.Output)), secrets.Known(phase.Diff)
	a.feedback = strings.TrimSpace(phase.Summary + "\n" + phase.Output)
	a.tell()
	return err
}

func tail(output string) string {
	const limit = 4000
	if output = strings.TrimSpace(output); len(output) > limit {
		output = "[…]" + output[len(output)-limit:]
	}
	return strings.ToValidUTF8(output, "")
}
