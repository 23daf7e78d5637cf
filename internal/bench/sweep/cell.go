package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// runCell attempts a cell until it meets no passing limit or outage, and stores each attempt.
func (r *runner) runCell(ctx context.Context, key recordings.Key, version string) cellEnd {
	end := cellEnd{key: key}
	for retry := 0; ; retry++ {
		cell := r.sweep.newCell(key)
		cell.Versions.Runtime = version
		cell, end.failure, end.err = r.attempt(ctx, cell)
		if end.err != nil {
			return end
		}
		mayRetry := end.failure.MayClear() && retry < r.sweep.limits.Retries && !r.budget.isSpent()
		if !mayRetry || !r.backOff(ctx, cell, end.failure.Backoff(retry)) {
			r.tell(Progress{Phase: Done, Key: key, Cell: cell})
			return end
		}
	}
}

// backOff reports whether the wait passed before the run was stopped.
func (r *runner) backOff(ctx context.Context, cell recordings.Cell, wait time.Duration) bool {
	if cell.Source == agent.FromRehearsal {
		wait /= 50
	}
	r.tell(Progress{Phase: Waiting, Key: cell.Key, Cell: cell, Wait: wait})
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}

// attempt stages a workspace, has the runtime work in it, and grades and stores
// the result. The failure says why the cell is an error; err means that it was not stored.
func (r *runner) attempt(ctx context.Context, cell recordings.Cell) (_ recordings.Cell, _ *outcome.Failure, err error) {
	cell.Started = time.Now().UTC()
	r.tell(Progress{Phase: Staging, Key: cell.Key})
	t, err := r.stage(ctx, cell.Key)
	if err != nil {
		failure := benchFailure(ctx, fmt.Errorf("cannot stage the workspace: %w", err))
		cell, err = r.recording.Add(errored(cell, failure), nil)
		return cell, failure, err
	}
	defer r.workspaces.remove(t.dir)
	defer t.transcript.file.Close()

	result, graded := r.runAndGrade(ctx, t)
	work := graded.Outcome
	work.TranscriptReader = t.transcript.reader()
	cell.DurationMS = result.elapsed.Milliseconds()
	cell.Turns = result.turns
	cell.Warnings = r.sweep.answerReads(work.Events)
	if err := textfile.Check(verify.InReply, work.Reply); err != nil {
		cell.Warnings = append(cell.Warnings, err.Error())
	}
	cell.Usage = priced(work.Usage, t.runtime.Settings.Price)
	if spends(t.runtime) && mayHaveCost(work) {
		r.budget.pay(cell.Usage)
	}
	cell.Image = work.Image
	cell.Versions.Model = work.Model
	cell.Confinement = work.Confinement
	if cell.Confinement == "" && cell.Source != agent.FromControl {
		cell.Confinement = recordings.Unconfined
	}
	if work.Failure != nil {
		cell = errored(cell, work.Failure)
	} else {
		cell = graded.Cell(r.sweep.Header, cell)
	}
	cell, err = r.recording.Add(cell, &work)
	return cell, work.Failure, err
}

func (r *runner) stage(ctx context.Context, key recordings.Key) (*turn, error) {
	s := r.sweep
	t := &turn{
		bench: s.bench, scenario: s.scenario(key.Scenario), runtime: s.runtimes[key.Runtime], key: key,
		skill: s.skillFor(key), tell: r.tell, live: r.options.Live,
	}
	var err error
	t.start = t.scenario.Start.Tree
	parent, chained := s.parentOf(key)
	if chained {
		if t.start, err = r.outputOf(parent); err != nil {
			return nil, err
		}
	}
	if t.dir, err = r.workspaces.stage(ctx, t.start, !chained); err != nil {
		return nil, err
	}
	if t.transcript, err = newTranscript(t.dir, s.bench.Secrets); err != nil {
		r.workspaces.remove(t.dir)
		return nil, err
	}
	return t, nil
}

// runAndGrade returns the turn's result, and its redacted outcome with its checks. A failed turn has no checks.
func (r *runner) runAndGrade(ctx context.Context, t *turn) (result turnResult, graded bench.Graded) {
	result.outcome = outcome.Outcome{Prompt: t.scenario.Prompt(), Start: t.start, End: t.start}
	ungraded := func(failure *outcome.Failure) bench.Graded {
		result.outcome.Failure = failure
		return bench.Graded{Outcome: t.bench.Redact(t.scenario, result.outcome)}
	}
	// A bug that one agent's output sets off must not cost the other cells, or this one's work.
	defer func() {
		if bug := recover(); bug != nil {
			graded = ungraded(outcome.Fail(outcome.Crash, fmt.Sprintf("a bug in helix-bench: %v", bug)))
		}
	}()
	result = t.run(ctx, r.sweep.limits.Timeout)
	if result.outcome.Failure != nil {
		return result, ungraded(result.outcome.Failure)
	}
	// With one job, no runtime is running now that could reach the next trial's workspace, and a core is free.
	plan := r.sweep.Header.Plan
	if r.sweep.limits.Jobs == 1 && plan.Trials > 1 && !plan.Chain {
		r.workspaces.stageAhead(ctx, t.start)
	}
	r.tell(Progress{Phase: Verifying, Key: t.key})
	graded, err := t.bench.Grade(ctx, t.scenario, result.outcome, r.sweep.Header.Plan.Strict)
	if err != nil {
		return result, ungraded(benchFailure(ctx, err))
	}
	r.keepOutput(t.key, result.outcome.End, graded.Outcome.End)
	return result, graded
}

func errored(cell recordings.Cell, failure *outcome.Failure) recordings.Cell {
	cell.Status, cell.Cause, cell.Detail = recordings.Error, failure.Cause, failure.Detail
	return cell
}

// benchFailure is the failure for an error of our own, which an interruption may have caused.
func benchFailure(ctx context.Context, err error) *outcome.Failure {
	return cmp.Or(agent.Stopped(ctx), outcome.Fail(outcome.Crash, err.Error()))
}

// answerReads warns of tool calls that name a folder in which answers are kept.
func (s *Sweep) answerReads(events []outcome.Event) []string {
	folders := append(s.bench.Suite.Folders(), s.bench.Store.Dir())
	if s.skill != nil {
		folders = append(folders, s.skill.Dir)
	}
	var warnings []string
	for _, folder := range folders {
		names := func(e outcome.Event) bool {
			return e.Kind == outcome.Call && strings.Contains(e.Target+"/", folder+"/")
		}
		if i := slices.IndexFunc(events, names); folder != "" && i >= 0 {
			warnings = append(warnings, fmt.Sprintf("the runtime's %s call named %s, which may hold answers", events[i].Tool, folder))
		}
	}
	return warnings
}
