package sweep

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

const watchEvery = 300 * time.Millisecond

// turn is a runtime's work in one workspace.
type turn struct {
	bench    *bench.Bench
	scenario *scenarios.Scenario
	runtime  registry.Entry
	key      recordings.Key
	skill    *skill.Skill
	start    tree.Tree
	// tell reports progress. With live, it also reports each change to the workspace.
	tell func(Progress)
	live bool

	dir        cellDir
	transcript *transcript
}

// turnResult is what a runtime left, not yet redacted, and how long it took.
type turnResult struct {
	outcome outcome.Outcome
	elapsed time.Duration
	turns   int
}

// run runs the runtime, and snapshots the workspace once nothing runs in it.
func (t *turn) run(ctx context.Context, timeout time.Duration) turnResult {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.show(t.start)
	var watching sync.WaitGroup
	if t.live {
		watching.Go(func() { t.watch(ctx) })
	}
	began := time.Now()
	talk := &conversation{turn: t, began: began, stop: stop, starts: 1}
	result := t.runtime.Runtime.Run(ctx, agent.Turn{
		Scenario: t.key.Scenario, Trial: t.key.Trial, Prompt: t.scenario.Prompt(), Answers: t.scenario.Answers,
		Dir: t.dir.workspace(), Cwd: t.scenario.Cwd, Env: t.scenario.Env, Scratch: t.dir.scratch(),
		Skill: t.skill, Transcript: t.transcript, Secrets: t.bench.Secrets,
		Emit: talk.record, Again: func(soFar outcome.Outcome) string { return talk.next(ctx, soFar) },
	})
	result.Failure = talk.failure(ctx, result.Failure)
	elapsed := time.Since(began)
	cancel()
	watching.Wait()
	if result.Failure != nil && result.Failure.Cause == outcome.Timeout {
		result.Failure = outcome.Fail(outcome.Timeout, "it did not finish within "+figure.Duration(timeout)+"; --timeout allows more")
	}
	return turnResult{outcome: talk.complete(result), elapsed: elapsed, turns: talk.starts}
}

// snapshot returns all that can be read of the workspace, and a failure if that is not all of it.
func (t *turn) snapshot() (tree.Tree, *outcome.Failure) {
	dir := t.dir.workspace()
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		return tree.Tree{}, outcome.Fail(outcome.Crash, "the workspace was replaced with a link, which is not followed")
	}
	end, err := t.bench.Snapshot(dir, t.start)
	switch {
	case errors.Is(err, tree.ErrLimit):
		return end, outcome.Fail(outcome.Limit, err.Error())
	case err != nil:
		return end, outcome.Fail(outcome.Crash, "cannot read the workspace: "+err.Error())
	}
	return end, nil
}

func (t *turn) watch(ctx context.Context) {
	shown := t.start
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
		now, failure := t.snapshot()
		if failure == nil && len(tree.Diff(shown, now)) > 0 {
			shown = now
			t.show(now)
		}
	}
}

func (t *turn) show(workspace tree.Tree) {
	work := t.bench.Redact(t.scenario, outcome.Outcome{Prompt: t.scenario.Prompt(), Start: t.start, End: workspace})
	t.tell(Progress{Phase: Running, Key: t.key, Work: &work})
}
