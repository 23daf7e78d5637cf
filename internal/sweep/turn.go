package sweep

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

const watchEvery = 300 * time.Millisecond

// turn is a runtime's time in one workspace, and gathers what it says and does.
type turn struct {
	*runner
	key      recordings.Key
	scenario *scenarios.Scenario
	start    tree.Tree
	site     site

	began   time.Time
	elapsed time.Duration
	turns   int

	mu         sync.Mutex
	events     []outcome.Event
	transcript strings.Builder
}

func (r *runner) stage(ctx context.Context, key recordings.Key) (*turn, error) {
	t := &turn{runner: r, key: key, scenario: r.scenario(key.Scenario)}
	t.start = t.scenario.Start.Tree
	parent, chained := r.parentOf(key)
	if chained {
		work, err := r.bench.Store.Work(r.recording.Cell(parent))
		if err != nil {
			return nil, err
		}
		t.start = work.End
	}
	var err error
	t.site, err = r.yard.stage(ctx, t.start, !chained)
	return t, err
}

// take runs the runtime, and snapshots the workspace once nothing runs in it.
func (t *turn) take(ctx context.Context) (outcome.Outcome, recordings.Work) {
	ctx, cancel := context.WithTimeout(ctx, t.limits.Timeout)
	defer cancel()
	t.show(t.start)
	var watching sync.WaitGroup
	if t.options.Live {
		watching.Go(func() { t.watch(ctx) })
	}
	t.began, t.turns = time.Now(), 1
	result := t.runtimes[t.key.Runtime].Runtime.Run(ctx, agent.Turn{
		Scenario: t.key.Scenario, Trial: t.key.Trial, Prompt: t.scenario.Prompt(), Answers: t.scenario.Answers,
		Dir: t.site.workspace(), Scratch: t.site.scratch(), Skill: t.skillFor(t.key),
		Emit: t.emit, Transcript: t, Again: func(soFar outcome.Outcome) string { return t.again(ctx, soFar) },
	})
	t.elapsed = time.Since(t.began)
	cancel()
	watching.Wait()
	work, failure := t.gather(result)
	result.Failure = cmp.Or(result.Failure, failure)
	return result, work
}

// gather returns the redacted work so far. A workspace that cannot be read is
// a failure, and leaves the start tree in place of the end.
func (t *turn) gather(result outcome.Outcome) (recordings.Work, *outcome.Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	work := recordings.Work{
		Prompt: t.scenario.Prompt(), Start: t.start, Reply: result.Reply,
		Events: t.events, ReportsTools: result.ReportsTools, Transcript: t.transcript.String(),
	}
	var failure *outcome.Failure
	var err error
	if work.End, err = t.snapshot(); err != nil {
		work.End, failure = t.start, &outcome.Failure{Cause: outcome.Crash, Detail: "cannot read the workspace: " + err.Error()}
		if errors.Is(err, tree.ErrLimit) {
			failure = &outcome.Failure{Cause: outcome.Limit, Detail: err.Error()}
		}
	}
	return work.Redacted(t.secrets), failure
}

func (t *turn) snapshot() (tree.Tree, error) { return t.bench.snapshot(t.site.workspace(), t.start) }

// again offers a further turn to a runtime that is allowed one, while its work does not pass.
func (t *turn) again(ctx context.Context, soFar outcome.Outcome) string {
	if t.turns >= t.scenario.Turns[t.runtimes[t.key.Runtime].Base] {
		return ""
	}
	work, failure := t.gather(soFar)
	if failure != nil {
		return ""
	}
	if results, _, err := t.bench.grade(ctx, t.scenario, &work, false); err != nil || results.Status() == verify.Pass {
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
	t.tell(Progress{Phase: Running, Key: t.key, Event: new(t.secrets.Event(event))})
}

// Write takes the transcript.
func (t *turn) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.transcript.Write(data)
}

func (t *turn) watch(ctx context.Context) {
	for shown := t.start; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
		if now, err := t.snapshot(); err == nil && len(tree.Diff(shown, now)) > 0 {
			shown = now
			t.show(t.secrets.Tree(now, t.start))
		}
	}
}

func (t *turn) show(workspace tree.Tree) {
	t.tell(Progress{Phase: Running, Key: t.key, Work: &recordings.Work{Prompt: t.scenario.Prompt(), Start: t.start, End: workspace}})
}
