package qa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// lockFix keeps a second fix loop out of the work tree, since each would roll the other back.
func lockFix(ctx context.Context, root string) (*flock.Flock, error) {
	dir, _, err := gitrepo.Checkout(root).Folders(ctx)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "helix-bench-fix.lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New("another fix loop is at work in "+root))
	}
	return lock, nil
}

// fix works on the open issues. Every scenario then runs again, so that the report
// describes the code as it is left, and an issue closes only if its scenario passes.
func (r *run) fix(ctx context.Context) {
	if len(r.report.Issues) > 0 {
		r.runLoop(ctx)
	}
	if ctx.Err() == nil && slices.ContainsFunc(r.report.Fixes, fix.Ledger.IsFixed) {
		r.emit(Event{Note: "running the scenarios again"})
		r.runAll(ctx, nil)
	}
	if ctx.Err() == nil {
		r.file(ctx, append(r.closings(), r.failures()...))
	}
}

func (r *run) runLoop(ctx context.Context) {
	loop := fix.Loop{
		WorkTree: r.workTree(), Writer: r.agents[turn.Writer], Implementer: r.agents[turn.Implementer],
		Config: r.project.config.QA, Stack: r.project.stack, Timeout: r.request.Timeout, Secrets: r.secrets,
		Restart: func(ctx context.Context) error { return r.app.restart(ctx, r.report.Scenarios) },
		Retry: func(ctx context.Context, issue bees.Issue) worker.Result {
			i := slices.IndexFunc(r.report.Scenarios, func(s worker.Result) bool { return s.Ref(r.repository()) == issue.ExternalRef })
			return r.runOne(ctx, r.plans[i], func(worker.Result) {})
		},
		Progress: func(ledger fix.Ledger) { r.emit(Event{Fix: &ledger}) },
		Note:     r.note,
	}
	err := r.project.prepareForAgent(ctx)
	if err == nil {
		var ledgers []fix.Ledger
		ledgers, r.report.Diff, err = loop.Run(ctx, r.report.Issues)
		r.report.Fixes = append(r.report.Fixes, ledgers...)
	}
	if err != nil && (ctx.Err() == nil || len(r.report.Fixes) > 0) {
		r.addError("the fix loop stopped: %v", err)
	}
	if _, err := os.Stat(loop.WorkTree.BackupDir); err == nil {
		r.note("what was rolled back or deleted is kept in %s", loop.WorkTree.BackupDir)
	}
}

// closings returns a request to close the issue of each scenario that passes.
// It marks a fix as stalled if its scenario did not pass in the last run.
func (r *run) closings() (requests []bees.Request) {
	for _, result := range r.report.Scenarios {
		ref := result.Ref(r.repository())
		reason := "its scenario passes"
		i := slices.IndexFunc(r.report.Fixes, func(f fix.Ledger) bool { return f.ExternalRef == ref && f.IsFixed() })
		if i >= 0 && result.Status != worker.Pass {
			r.report.Fixes[i].Status = fix.Stalled
			r.report.Fixes[i].Reason = "its scenario passed, and then did not in the last run: " + result.Message
		} else if i >= 0 && r.report.Fixes[i].Rounds > 0 {
			reason = fmt.Sprintf("fixed in round %d of the fix loop; %s", r.report.Fixes[i].Rounds, reason)
		}
		if result.Status == worker.Pass {
			requests = append(requests, bees.Request{Issue: bees.Issue{ExternalRef: ref}, Reason: reason})
		}
	}
	return requests
}
