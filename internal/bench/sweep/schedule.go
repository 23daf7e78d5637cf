package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
)

const awaitsPerson = "a person follows the procedure, and hands in the result"

// scheduler decides when each cell starts. Only its own goroutine touches it.
type scheduler struct {
	sweep     *Sweep
	runner    *runner
	preflight map[string]recordings.Cell
	queue     []recordings.Key
	// unfinished holds the cells that are queued or running, in a chained run.
	unfinished map[recordings.Key]bool
	// running counts cells by runtime, active counts them all, and spending those that report usage.
	running          map[string]int
	active, spending int
	// stopped holds the runtimes that can do no more in this run.
	stopped map[string]outcome.Failure
	// limits say which scenarios each runtime cannot take.
	limits map[string]bench.Limits
	budget *budgetTracker
	ended  chan cellEnd
}

// cellEnd is what a cell's goroutine sends back.
type cellEnd struct {
	key     recordings.Key
	failure *outcome.Failure
	err     error
}

func newScheduler(r *runner, preflight map[string]recordings.Cell) *scheduler {
	s := &scheduler{
		sweep: r.sweep, runner: r, preflight: preflight, queue: slices.Clone(r.sweep.Pending), unfinished: map[recordings.Key]bool{},
		running: map[string]int{}, stopped: map[string]outcome.Failure{},
		limits: map[string]bench.Limits{}, budget: r.budget, ended: make(chan cellEnd),
	}
	for _, key := range r.sweep.Pending {
		if r.sweep.Header.Plan.Chain {
			s.unfinished[key] = true
		}
	}
	for name, entry := range r.sweep.runtimes {
		s.limits[name] = bench.LimitsOf(entry)
	}
	for name, cell := range preflight {
		if cell.Status == recordings.Fail {
			s.stopped[name] = outcome.Failure{Cause: cell.Cause, Detail: cell.Detail}
		}
	}
	return s
}

// run returns when every cell has ended. A cell that cannot be stored ends the run.
func (s *scheduler) run(ctx context.Context) error {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	for {
		if key, ok := s.next(ctx); ok {
			if err := s.start(ctx, key); err != nil {
				abort(err)
			}
			continue
		}
		if s.active == 0 {
			return context.Cause(ctx)
		}
		end := <-s.ended
		s.finish(end)
		if end.err != nil {
			abort(end.err)
		}
	}
}

// next takes the first cell that need not wait.
func (s *scheduler) next(ctx context.Context) (recordings.Key, bool) {
	if ctx.Err() != nil || s.active >= s.sweep.limits.Jobs {
		return recordings.Key{}, false
	}
	i := slices.IndexFunc(s.queue, s.mayStart)
	if i < 0 {
		return recordings.Key{}, false
	}
	key := s.queue[i]
	copy(s.queue[1:], s.queue[:i])
	s.queue = s.queue[1:]
	return key, true
}

func (s *scheduler) mayStart(key recordings.Key) bool {
	entry := s.sweep.runtimes[key.Runtime]
	if parent, chained := s.sweep.parentOf(key); chained && s.unfinished[parent] {
		return false
	}
	if limit := entry.Settings.Jobs; limit > 0 && s.running[key.Runtime] >= limit {
		return false
	}
	return !spends(entry) || s.budget.affords(s.spending)
}

// spends reports whether a budget counts the runtime's usage.
func spends(entry registry.Entry) bool { return entry.NeedsSkill }

func (s *scheduler) start(ctx context.Context, key recordings.Key) error {
	if cell, settled := s.withoutTurn(key); settled {
		delete(s.unfinished, key)
		cell, err := s.runner.recording.Add(cell, nil)
		if err == nil {
			s.runner.tell(Progress{Phase: Done, Key: key, Cell: cell})
		}
		return err
	}
	s.count(key, +1)
	version := s.preflight[key.Runtime].Versions.Runtime
	go func() { s.ended <- s.runner.runCell(ctx, key, version) }()
	return nil
}

// withoutTurn gives the result of a cell that is not to run.
func (s *scheduler) withoutTurn(key recordings.Key) (cell recordings.Cell, settled bool) {
	cell = s.sweep.newCell(key)
	entry := s.sweep.runtimes[key.Runtime]
	failure, stopped := s.stopped[key.Runtime]
	unsupported := s.limits[key.Runtime].WhyNot(s.sweep.scenario(key.Scenario))
	parent := s.unpassedParent(key)
	switch {
	case stopped:
		cell.Status, cell.Cause, cell.Detail = recordings.Blocked, failure.Cause, failure.Detail
	case unsupported != "":
		cell.Status, cell.Reason, cell.Detail = recordings.Skipped, recordings.Unsupported, unsupported
	case entry.Source == agent.FromPerson:
		cell.Status, cell.Detail = recordings.Awaiting, awaitsPerson
	case spends(entry) && s.budget.isSpent():
		cell.Status, cell.Reason, cell.Detail = recordings.Skipped, recordings.Budget, s.budget.String()
	case parent != nil:
		cell.Status = recordings.Blocked
		cell.Detail = fmt.Sprintf("it starts from the output of scenario %s, which did not pass (%s)", parent.Scenario, parent.Verdict())
	default:
		return cell, false
	}
	return cell, true
}

func (s *scheduler) unpassedParent(key recordings.Key) *recordings.Cell {
	if parentKey, chained := s.sweep.parentOf(key); chained {
		if parent := s.runner.recording.Cell(parentKey); parent.Status != recordings.Pass {
			return &parent
		}
	}
	return nil
}

func (s *scheduler) count(key recordings.Key, change int) {
	s.active += change
	s.running[key.Runtime] += change
	if spends(s.sweep.runtimes[key.Runtime]) {
		s.spending += change
	}
}

// stopsRuntime reports whether every later cell of the runtime would fail in the same way.
func stopsRuntime(failure *outcome.Failure) bool {
	if failure == nil {
		return false
	}
	return failure.Lasting || failure.Cause == outcome.Auth || failure.Cause == outcome.NotInstalled
}

func (s *scheduler) finish(end cellEnd) {
	s.count(end.key, -1)
	delete(s.unfinished, end.key)
	failure := end.failure
	if stopsRuntime(failure) {
		detail := fmt.Sprintf("stopped after scenario %s: %s", end.key.Scenario, failure.Detail)
		s.stopped[end.key.Runtime] = outcome.Failure{Cause: failure.Cause, Detail: detail}
	}
}
