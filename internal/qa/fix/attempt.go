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
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// attempt is the work on one issue.
type attempt struct {
	loop   *Loop
	target Target
	ledger Ledger
	// test is the failing test that the implementer has yet to make pass, and red how it failed.
	test *testrun.Test
	red  testrun.Result
	// tests are the writer's accepted changes, in order.
	tests []tree.Change
	// failed is the phase at which the last round ended, and feedback what the writer is told of it.
	failed   PhaseName
	feedback string
	// restarted is true once the app has been given code that may yet be rolled back.
	restarted bool
}

// outputLimit is how much of a command's output a phase keeps.
const outputLimit = 4000

// roundError ends a round. Unlike other errors, it lets the next round try again.
type roundError string

func (e roundError) Error() string { return string(e) }

func isRoundError(err error) bool {
	_, ok := errors.AsType[roundError](err)
	return ok
}

// run works on the issue, and rolls everything back unless it is fixed.
func (a *attempt) run(ctx context.Context) error {
	start, err := rollback.Take(ctx, a.loop.WorkTree)
	if err != nil {
		a.end(Blocked, err.Error())
		return err
	}
	for a.ledger.Rounds < MaxRounds {
		a.ledger.Rounds++
		err = a.round(ctx)
		if !isRoundError(err) || ctx.Err() != nil {
			break
		}
	}
	switch {
	case err == nil:
		a.end(Fixed, "")
		return nil
	case ctx.Err() != nil:
		a.end(Blocked, "interrupted; its changes were rolled back")
	case !isRoundError(err):
		a.end(Blocked, err.Error())
	case a.ledger.Test != nil:
		a.end(Stalled, fmt.Sprintf("after %d rounds, %v", MaxRounds, err))
	default:
		a.end(Blocked, "BLOCKED: qa-test-writer gave no failing test: "+err.Error())
	}
	if err = start.Restore(ctx); err == nil && a.restarted {
		_ = a.loop.Restart(context.WithoutCancel(ctx)) // if the app stays down, the next scenario says so
	}
	return err
}

func (a *attempt) round(ctx context.Context) error {
	if a.test == nil {
		if err := a.write(ctx); err != nil {
			return err
		}
	}
	return a.implement(ctx)
}

func (a *attempt) emit() {
	ledger := a.ledger
	ledger.Phases = slices.Clone(ledger.Phases)
	a.loop.Progress(ledger)
}

func (a *attempt) end(status Status, reason string) {
	a.ledger.Status, a.ledger.Reason = status, a.loop.Secrets.HideKnown(reason)
	a.emit()
}

// phase runs and records one part of a round. The summary is what work returns, or else its error.
func (a *attempt) phase(name PhaseName, by string, work func(*Phase) (string, error)) error {
	secrets := a.loop.Secrets
	a.ledger.Phases = append(a.ledger.Phases, Phase{Round: a.ledger.Rounds, Name: name, By: secrets.HideKnown(by)})
	a.emit()
	phase := &a.ledger.Phases[len(a.ledger.Phases)-1]
	summary, err := work(phase)
	if err != nil {
		summary = err.Error()
		a.failed = name
	}
	phase.Passed = err == nil
	phase.Summary = printable.Line(secrets.HideKnown(summary))
	phase.Output = secrets.Tail(phase.Output, outputLimit)
	phase.Diff = secrets.HideKnown(phase.Diff)
	a.feedback = strings.TrimSpace(phase.Summary + "\n" + phase.Output)
	a.emit()
	return err
}
