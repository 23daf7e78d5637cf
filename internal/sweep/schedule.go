package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/roster"
	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/recordings"
)

const awaitsPerson = "a person follows the procedure, and hands in the result"

// scheduler decides when each cell starts. Only its own goroutine touches it.
type scheduler struct {
	*runner
	preflight map[string]recordings.Cell
	queue     []recordings.Key
	// unfinished holds the cells that are queued or running, in a chained run.
	unfinished map[recordings.Key]bool
	// running counts cells by runtime, active counts them all, and spending those that report usage.
	running          map[string]int
	active, spending int
	// stopped holds the runtimes that can do no more in this run.
	stopped map[string]outcome.Failure
	purse   purse
	ended   chan ending
}

// ending is what a cell's goroutine sends back.
type ending struct {
	key     recordings.Key
	spent   *outcome.Usage
	failure *outcome.Failure
	err     error
}

func newScheduler(r *runner, preflight map[string]recordings.Cell) *scheduler {
	s := &scheduler{
		runner: r, preflight: preflight, queue: slices.Clone(r.Pending), unfinished: map[recordings.Key]bool{},
		running: map[string]int{}, stopped: map[string]outcome.Failure{}, purse: newPurse(r.limits.Budget), ended: make(chan ending),
	}
	for _, key := range r.Pending {
		if r.Header.Plan.Chain {
			s.unfinished[key] = true
		}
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
		if s.finish(end); end.err != nil {
			abort(end.err)
		}
	}
}

// next takes the first cell that need not wait.
func (s *scheduler) next(ctx context.Context) (recordings.Key, bool) {
	if ctx.Err() != nil || s.active >= s.limits.Jobs {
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
	entry := s.runtimes[key.Runtime]
	if parent, chained := s.parentOf(key); chained && s.unfinished[parent] {
		return false
	}
	if limit := entry.Settings.Jobs; limit > 0 && s.running[key.Runtime] >= limit {
		return false
	}
	return !spends(entry) || s.purse.affords(s.spending)
}

// spends is true of the runtimes whose usage a budget counts.
func spends(entry roster.Entry) bool { return entry.NeedsSkill }

// parentOf names the cell whose output a chained cell starts from.
func (s *Sweep) parentOf(key recordings.Key) (parent recordings.Key, chained bool) {
	key.Scenario = s.scenario(key.Scenario).Chain
	return key, s.Header.Plan.Chain && key.Scenario != ""
}

func (s *scheduler) start(ctx context.Context, key recordings.Key) error {
	if cell, settled := s.withoutTurn(key); settled {
		delete(s.unfinished, key)
		cell, err := s.recording.Add(cell, nil)
		if err == nil {
			s.tell(Progress{Phase: Done, Key: key, Cell: cell})
		}
		return err
	}
	s.count(key, +1)
	version := s.preflight[key.Runtime].Versions.Runtime
	go func() { s.ended <- s.runCell(ctx, key, version) }()
	return nil
}

// withoutTurn gives the result of a cell that is not to run.
func (s *scheduler) withoutTurn(key recordings.Key) (cell recordings.Cell, settled bool) {
	cell, entry := s.blank(key), s.runtimes[key.Runtime]
	failure, stopped := s.stopped[key.Runtime]
	switch parent := s.unfitParent(key); {
	case stopped:
		cell.Status, cell.Cause, cell.Detail = recordings.Blocked, failure.Cause, failure.Detail
	case entry.Source == agent.FromPerson:
		cell.Status, cell.Detail = recordings.Awaiting, awaitsPerson
	case spends(entry) && s.purse.empty():
		cell.Status, cell.Reason, cell.Detail = recordings.Skipped, recordings.Budget, s.purse.String()
	case parent != nil:
		cell.Status = recordings.Blocked
		cell.Detail = fmt.Sprintf("it starts from the output of scenario %s, which did not pass (%s)", parent.Scenario, parent.Verdict())
	default:
		return cell, false
	}
	return cell, true
}

func (s *scheduler) unfitParent(key recordings.Key) *recordings.Cell {
	if parentKey, chained := s.parentOf(key); chained {
		if parent := s.recording.Cell(parentKey); parent.Status != recordings.Pass {
			return &parent
		}
	}
	return nil
}

func (s *scheduler) count(key recordings.Key, change int) {
	s.active += change
	if s.running[key.Runtime] += change; spends(s.runtimes[key.Runtime]) {
		s.spending += change
	}
}

func (s *scheduler) finish(end ending) {
	s.count(end.key, -1)
	delete(s.unfinished, end.key)
	s.purse.pay(end.spent)
	if f := end.failure; f != nil && (f.Lasting || f.Cause == outcome.Auth || f.Cause == outcome.NotInstalled) {
		s.stopped[end.key.Runtime] = outcome.Failure{Cause: f.Cause, Detail: fmt.Sprintf("stopped after scenario %s: %s", end.key.Scenario, f.Detail)}
	}
}
