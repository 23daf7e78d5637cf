// Package fix fixes issues with an opposed pair of agents. One writes a test
// and the other makes it pass; neither can touch the other's files, and every
// claim of either is checked by running it.
package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/project/testrun"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// MaxRounds is the most that is spent on one issue.
const MaxRounds = 3

// Loop is the pair, and what it works with.
type Loop struct {
	WorkTree            rollback.WorkTree
	Writer, Implementer turn.Agent
	Secrets             *secret.Keeper
	Config              config.QA
	Stack               stack.Stack
	// Timeout bounds one run of a test or of the regression command.
	Timeout time.Duration
	// Restart makes the app load the current code.
	Restart func(context.Context) error
	// Retry runs an issue's scenario again.
	Retry func(context.Context, bees.Issue) worker.Result
	// Progress takes a ledger each time that it changes.
	Progress func(Ledger)
	// Note takes a remark for the report.
	Note func(format string, args ...any)

	// wasRed is true if the regression command failed before any agent began.
	wasRed bool
}

// Run works on each issue in turn, and returns their ledgers and the diff of
// all that it left. An error means that the work tree needs checking by a person.
//
// An issue that is not fixed leaves its failing test and nothing else. That
// test is held back until the end, or it would fail the next issue's regression.
func (l *Loop) Run(ctx context.Context, issues []bees.Issue) (ledgers []Ledger, diff string, err error) {
	if err := l.baseline(ctx); err != nil {
		return nil, "", err
	}
	start, err := rollback.Take(ctx, l.WorkTree)
	if err != nil {
		return nil, "", err
	}
	var held []tree.Change
	for _, issue := range issues {
		if ctx.Err() != nil || err != nil {
			break
		}
		a := &attempt{loop: l, issue: issue}
		a.ledger = Ledger{Issue: issue.ID, ExternalRef: issue.ExternalRef, Status: Working, Phases: []Phase{}}
		if slices.ContainsFunc(ledgers, Ledger.IsFixed) && l.Retry(ctx, issue).Status == worker.Pass {
			a.end(Fixed, "an earlier fix covered it")
		} else {
			err = a.run(ctx)
		}
		ledgers = append(ledgers, a.ledger)
		if !a.ledger.IsFixed() {
			held = append(held, a.tests...)
		}
	}
	if ctx.Err() == nil && err == nil {
		err = start.Replay(held)
	}
	changes, readErr := start.Changes(context.WithoutCancel(ctx))
	if len(changes.Elsewhere) > 0 {
		l.Note("left as it is, since it may have been done in another worktree: %s", rollback.Changes{Git: changes.Elsewhere}.Summary())
	}
	return ledgers, l.Secrets.HideKnown(changes.Patch()), errors.Join(err, readErr, start.BackUpDeleted())
}

// baseline runs the regression command once, so that what it leaves behind is blamed on no agent.
func (l *Loop) baseline(ctx context.Context) error {
	if l.regression() == "" {
		return nil
	}
	ran, err := l.runRegression(ctx)
	l.wasRed = ran.Code != 0
	lacksPytest := l.wasRed && strings.HasSuffix(strings.TrimSpace(ran.Output), ": No module named pytest")
	if err == nil && (ran.NeverRan() || lacksPytest) {
		err = errors.New(l.Secrets.Tail(ran.Output, outputLimit))
	}
	if err != nil {
		return fmt.Errorf("cannot run the regression command `%s`; set qa.regression: %w", l.regression(), err)
	}
	return nil
}

// regression is a shell command, or empty.
func (l *Loop) regression() string { return cmp.Or(l.Config.Regression, l.Stack.Regression) }

func (l *Loop) runRegression(ctx context.Context) (shell.Result, error) {
	env := []string{"CI=1", "PYTHONDONTWRITEBYTECODE=1"}
	return shell.Command{Line: l.regression(), Dir: l.WorkTree.Root, Timeout: l.Timeout, Env: env}.Run(ctx)
}

// attempt is the work on one issue.
type attempt struct {
	loop   *Loop
	issue  bees.Issue
	ledger Ledger
	// test is the failing test that the implementer has yet to make pass, and red how it failed.
	test *testrun.Test
	red  testrun.Result
	// tests are the writer's accepted changes, in order.
	tests []tree.Change
	// restarted is true once the app has been given code that may yet be rolled back.
	restarted bool
}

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

func (a *attempt) emit() {
	ledger := a.ledger
	ledger.Phases = slices.Clone(ledger.Phases)
	a.loop.Progress(ledger)
}

func (a *attempt) end(status Status, reason string) {
	a.ledger.Status, a.ledger.Reason = status, a.loop.Secrets.HideKnown(reason)
	a.emit()
}

func (a *attempt) last() *Phase { return &a.ledger.Phases[len(a.ledger.Phases)-1] }

func (a *attempt) beginPhase(name PhaseName, by string) {
	a.ledger.Phases = append(a.ledger.Phases, Phase{Round: a.ledger.Rounds, Name: name, By: a.loop.Secrets.HideKnown(by)})
	a.emit()
}

// endPhase redacts the last phase. An error replaces its summary.
func (a *attempt) endPhase(err error) {
	phase, secrets := a.last(), a.loop.Secrets
	if err != nil {
		phase.Summary = err.Error()
	}
	phase.Passed = err == nil
	phase.Summary = printable.Line(secrets.HideKnown(phase.Summary))
	phase.Output = secrets.Tail(phase.Output, outputLimit)
	phase.Diff = secrets.HideKnown(phase.Diff)
	a.emit()
}
