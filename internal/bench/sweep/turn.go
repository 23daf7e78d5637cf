package sweep

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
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
	"github.com/helix-bench/helix-bench/verify"
)

const watchEvery = 300 * time.Millisecond

// turn is a runtime's time in one workspace, and gathers what it says and does.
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
	began      time.Time
	elapsed    time.Duration
	turns      int

	mu     sync.Mutex
	events []outcome.Event
}

// take runs the runtime, and snapshots the workspace once nothing runs in it. The outcome is not redacted.
func (t *turn) take(ctx context.Context, timeout time.Duration) outcome.Outcome {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	t.show(t.start)
	var watching sync.WaitGroup
	if t.live {
		watching.Go(func() { t.watch(ctx) })
	}
	t.began, t.turns = time.Now(), 1
	result := t.runtime.Runtime.Run(ctx, agent.Turn{
		Scenario: t.key.Scenario, Trial: t.key.Trial, Prompt: t.scenario.Prompt(), Answers: t.scenario.Answers,
		Dir: t.dir.workspace(), Scratch: t.dir.scratch(), Skill: t.skill,
		Emit: t.emit, Transcript: t.transcript, Secrets: t.bench.Secrets,
		Again: func(soFar outcome.Outcome) string { return t.again(ctx, soFar) },
	})
	t.elapsed = time.Since(t.began)
	cancel()
	watching.Wait()
	if result.Failure != nil && result.Failure.Cause == outcome.Timeout {
		result.Failure.Detail = "it did not finish within " + figure.Duration(timeout) + "; --timeout allows more"
	}
	return t.complete(result)
}

// complete adds to a runtime's outcome what only the bench can vouch for.
func (t *turn) complete(result outcome.Outcome) outcome.Outcome {
	t.mu.Lock()
	result.Events = slices.Clone(t.events)
	t.mu.Unlock()
	result.Prompt, result.Start = t.scenario.Prompt(), t.start
	end, failure := t.snapshot()
	result.End, result.Failure = end, cmp.Or(result.Failure, failure)
	return result
}

// snapshot returns all that can be read of the workspace, and a failure if that is not all of it.
func (t *turn) snapshot() (tree.Tree, *outcome.Failure) {
	dir := t.dir.workspace()
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		return tree.Tree{}, &outcome.Failure{Cause: outcome.Crash, Detail: "the workspace was replaced with a link, which is not followed"}
	}
	end, err := t.bench.Snapshot(dir, t.start)
	switch {
	case errors.Is(err, tree.ErrLimit):
		return end, &outcome.Failure{Cause: outcome.Limit, Detail: err.Error()}
	case err != nil:
		return end, &outcome.Failure{Cause: outcome.Crash, Detail: "cannot read the workspace: " + err.Error()}
	}
	return end, nil
}

// again offers a further turn to a runtime that is allowed one, while its work does not pass.
func (t *turn) again(ctx context.Context, soFar outcome.Outcome) string {
	if t.turns >= t.scenario.Turns[t.runtime.Base] {
		return ""
	}
	soFar = t.complete(soFar)
	if soFar.Failure != nil {
		return ""
	}
	graded, err := t.bench.Grade(ctx, t.scenario, soFar, false)
	if err != nil || graded.Checks.Status() == verify.Pass {
		return ""
	}
	t.turns++
	return t.bench.Suite.Continue
}

func (t *turn) emit(event outcome.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	event.AtMS = time.Since(t.began).Milliseconds()
	t.events = append(t.events, event)
	t.tell(Progress{Phase: Running, Key: t.key, Event: new(event.Redacted(t.bench.Secrets))})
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
