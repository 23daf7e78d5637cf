package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/amount"
	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/internal/skill"
	"github.com/helix-bench/helix-bench/recordings"
)

// runCell takes attempts at a cell until one is not rate-limited, and stores each.
func (r *runner) runCell(ctx context.Context, key recordings.Key, version string) ending {
	end := ending{key: key}
	for retry := 0; ; retry++ {
		cell := r.blank(key)
		cell.Versions.Runtime = version
		var work *recordings.Work
		if work, end.failure = r.attempt(ctx, &cell); end.failure != nil {
			cell.Status, cell.Cause, cell.Detail = recordings.Error, end.failure.Cause, end.failure.Detail
		}
		if cell, end.err = r.recording.Add(cell, work); end.err != nil {
			return end
		}
		end.spent = outcome.Sum(end.spent, cell.Usage)
		if !passing(end.failure) || retry >= r.limits.Retries || !r.backOff(ctx, cell, retry) {
			r.tell(Progress{Phase: Done, Key: key, Cell: cell})
			return end
		}
	}
}

// passing is true of a failure that waiting may mend.
func passing(failure *outcome.Failure) bool {
	return failure != nil && failure.Cause == outcome.RateLimit && !failure.Lasting
}

// backOff waits about 4, 12 and 36 seconds, and never over two minutes. The
// jitter keeps cells that were throttled together from coming back together.
func (r *runner) backOff(ctx context.Context, cell recordings.Cell, retry int) bool {
	wait := 4 * time.Second
	for range retry {
		wait = min(3*wait, 100*time.Second)
	}
	if wait += rand.N(wait / 5); cell.Source == agent.FromRehearsal {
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

// attempt stages a workspace, has the runtime work in it, and fills in the
// cell, all but the status of one that failed. The work is nil when no turn was taken.
func (r *runner) attempt(ctx context.Context, cell *recordings.Cell) (kept *recordings.Work, failure *outcome.Failure) {
	// A bug that one agent's output sets off must not cost the other cells, or this one's work.
	defer func() {
		if bug := recover(); bug != nil {
			failure = &outcome.Failure{Cause: outcome.Crash, Detail: fmt.Sprintf("a bug in helix-bench: %v", bug)}
		}
	}()
	cell.Started = time.Now().UTC()
	r.tell(Progress{Phase: Staging, Key: cell.Key})
	t, err := r.stage(ctx, cell.Key)
	if err != nil {
		return nil, ownFailure(ctx, fmt.Errorf("cannot stage the workspace: %w", err))
	}
	defer r.yard.clear(t.site)

	result, work := t.take(ctx)
	kept = &work
	cell.DurationMS, cell.Turns, cell.Warnings = t.elapsed.Milliseconds(), t.turns, r.answerReads(work.Events)
	cell.Usage, cell.Versions.Model = priced(result.Usage, r.runtimes[cell.Runtime].Settings.Price), result.Model
	if cell.Confinement = result.Confinement; cell.Confinement == "" && cell.Source != agent.FromControl {
		cell.Confinement = recordings.Unconfined
	}
	if failure = result.Failure; failure != nil {
		if failure.Detail = r.secrets.Text(failure.Detail); failure.Cause == outcome.Timeout {
			failure.Detail = "it did not finish within " + amount.Duration(r.limits.Timeout) + "; --timeout allows more"
		}
		return kept, failure
	}
	r.tell(Progress{Phase: Verifying, Key: cell.Key})
	if err := r.bench.Judge(ctx, r.Header, t.scenario, cell, &work); err != nil {
		return kept, ownFailure(ctx, err)
	}
	return kept, nil
}

// ownFailure is for an error of the bench, which an interruption may have caused.
func ownFailure(ctx context.Context, err error) *outcome.Failure {
	return cmp.Or(agent.Stopped(ctx), &outcome.Failure{Cause: outcome.Crash, Detail: err.Error()})
}

// skillFor returns the skill that a cell's runtime is given, or nil.
func (s *Sweep) skillFor(key recordings.Key) *skill.Skill {
	if key.Arm == recordings.WithoutSkill || s.runtimes[key.Runtime].Source == agent.FromControl {
		return nil
	}
	return s.skill
}

// answerReads flags tool calls that reach for a folder in which answers are kept.
func (r *runner) answerReads(events []outcome.Event) []string {
	folders := []string{r.bench.Suite.Dir, r.bench.Suite.FixtureDir, r.bench.Store.Dir()}
	if r.skill != nil {
		folders = append(folders, r.skill.Dir)
	}
	var warnings []string
	for _, folder := range folders {
		reaches := func(e outcome.Event) bool {
			return e.Kind == outcome.Call && strings.Contains(e.Target+"/", folder+"/")
		}
		if i := slices.IndexFunc(events, reaches); folder != "" && i >= 0 {
			warnings = append(warnings, fmt.Sprintf("the runtime's %s call named %s, which may hold answers", events[i].Tool, folder))
		}
	}
	return warnings
}
