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

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/qa/bees"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// lock keeps a second fix loop out of the work tree, since each would roll the other back.
func (l *lead) lock(ctx context.Context) (unlock func(), err error) {
	dir, _, err := gitrepo.Checkout(l.Root).Folders(ctx)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "helix-bench-fix.lock"))
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New("another fix loop is at work in "+l.Root))
	}
	return func() { _ = lock.Close() }, nil
}

func (l *lead) boundary() fix.Boundary {
	b := fix.Boundary{
		Tests: l.config.QA.Tests, Usual: l.Stack.Tests, Runner: slices.Concat(stack.RunnerFiles(), l.config.QA.Frozen),
		Yardstick: tree.Globs{gherkin.Folder + "/**", ".qa/**", "**/" + config.FileName, "**/.gitignore", "**/.gitattributes", ".gitmodules"},
	}
	if len(b.Tests) == 0 {
		b.Tests = l.Stack.Tests
	}
	return b
}

// fix works on what failed. Then every scenario runs again, so that the report
// is true of the code as it is left, and an issue closes only if its scenario is green.
func (l *lead) fix(ctx context.Context) {
	if targets := l.targets(); len(targets) > 0 {
		l.mend(ctx, targets)
		if ctx.Err() == nil && slices.ContainsFunc(l.report.Fixes, func(f fix.Ledger) bool { return f.Status == fix.Fixed }) {
			l.tell(Event{Note: "running the scenarios again"})
			l.runAll(ctx, nil)
		}
	}
	if ctx.Err() == nil {
		l.file(ctx, append(l.closings(), l.failures()...))
	}
}

func (l *lead) targets() (targets []fix.Target) {
	for _, issue := range l.report.Issues {
		i := slices.IndexFunc(l.report.Scenarios, func(r worker.Result) bool { return r.Ref(l.repository()) == issue.ExternalRef })
		targets = append(targets, fix.Target{Issue: issue, Retry: func(ctx context.Context) worker.Result {
			return l.plans[i].Run(ctx, l.settings, func(worker.Result) {})
		}})
	}
	return targets
}

func (l *lead) mend(ctx context.Context, targets []fix.Target) {
	loop := fix.Loop{
		Place: l.place(), Writer: l.agents[role.Writer], Implementer: l.agents[role.Implementer], Boundary: l.boundary(),
		Regression: cmp.Or(l.config.QA.Regression, l.Stack.Regression), Timeout: l.request.Timeout,
		Restart: l.app.restart, Progress: func(ledger fix.Ledger) { l.tell(Event{Fix: &ledger}) },
	}
	err := l.ready(ctx)
	if err == nil {
		var ledgers []fix.Ledger
		ledgers, l.report.Diff, err = loop.Run(ctx, targets)
		l.report.Fixes = append(l.report.Fixes, ledgers...)
	}
	if err != nil && (ctx.Err() == nil || len(l.report.Fixes) > 0) {
		l.trouble("the fix loop stopped: %v", err)
	}
	if _, err := os.Stat(loop.Place.Undone); err == nil {
		l.note("what was rolled back or deleted is kept in %s", loop.Place.Undone)
	}
}

// closings asks to close whatever is open for a green scenario. A fix whose scenario is not green is none.
func (l *lead) closings() (requests []bees.Request) {
	for _, result := range l.report.Scenarios {
		ref, reason := result.Ref(l.repository()), "its scenario passes"
		i := slices.IndexFunc(l.report.Fixes, func(f fix.Ledger) bool { return f.ExternalRef == ref && f.Status == fix.Fixed })
		if i >= 0 && result.Status != worker.Pass {
			l.report.Fixes[i].Status, l.report.Fixes[i].Reason = fix.Stalled, "its scenario passed, and then did not in the last run: "+result.Message
		} else if i >= 0 && l.report.Fixes[i].Rounds > 0 {
			reason = fmt.Sprintf("fixed in round %d of the fix loop; %s", l.report.Fixes[i].Rounds, reason)
		}
		if result.Status == worker.Pass {
			requests = append(requests, bees.Request{Issue: bees.Issue{ExternalRef: ref}, Reason: reason})
		}
	}
	return requests
}
