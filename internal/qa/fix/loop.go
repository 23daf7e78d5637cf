// Package fix fixes issues with an opposed pair of agents. One writes a test
// and the other makes it pass; neither can touch the other's files, and every
// claim of either is checked by running it.
package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/project/shell"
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
	Boundary            Boundary
	// Regression is a shell command, or empty.
	Regression string
	// Timeout bounds one run of a test or of the regression command.
	Timeout time.Duration
	// Restart makes the app load the current code.
	Restart func(context.Context) error
	// Progress takes a ledger each time that it changes.
	Progress func(Ledger)

	// wasRed is true if the regression command failed before any agent began.
	wasRed bool
}

// Target is an issue, with the means to run its scenario again.
type Target struct {
	Issue bees.Issue
	Retry func(context.Context) worker.Result
}

// Run works on each issue in turn, and returns their ledgers and the diff of
// all that it left. An error means that the work tree needs checking by a person.
//
// An issue that is not fixed leaves its failing test and nothing else. That
// test is held back until the end, or it would fail the next issue's regression.
func (l *Loop) Run(ctx context.Context, targets []Target) (ledgers []Ledger, diff string, err error) {
	if err := l.baseline(ctx); err != nil {
		return nil, "", err
	}
	start, err := rollback.Take(ctx, l.WorkTree)
	if err != nil {
		return nil, "", err
	}
	var held []tree.Change
	for _, target := range targets {
		if ctx.Err() != nil || err != nil {
			break
		}
		a := &attempt{loop: l, target: target}
		a.ledger = Ledger{Issue: target.Issue.ID, ExternalRef: target.Issue.ExternalRef, Status: Working, Phases: []Phase{}}
		if slices.ContainsFunc(ledgers, Ledger.IsFixed) && target.Retry(ctx).Status == worker.Pass {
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
	return ledgers, l.Secrets.HideKnown(changes.Patch()), errors.Join(err, readErr, start.BackUpDeleted())
}

// baseline runs the regression command once, so that what it leaves behind is blamed on no agent.
func (l *Loop) baseline(ctx context.Context) error {
	if l.Regression == "" {
		return nil
	}
	ran, err := l.regression(ctx)
	l.wasRed = ran.Code != 0
	lacksPytest := l.wasRed && strings.HasSuffix(strings.TrimSpace(ran.Output), ": No module named pytest")
	if err == nil && (ran.NeverRan() || lacksPytest) {
		err = errors.New(l.Secrets.Tail(ran.Output, outputLimit))
	}
	if err != nil {
		return fmt.Errorf("cannot run the regression command `%s`; set qa.regression: %w", l.Regression, err)
	}
	return nil
}

func (l *Loop) regression(ctx context.Context) (shell.Result, error) {
	env := []string{"CI=1", "PYTHONDONTWRITEBYTECODE=1"}
	return shell.Command{Line: l.Regression, Dir: l.WorkTree.Root, Timeout: l.Timeout, Env: env}.Run(ctx)
}
