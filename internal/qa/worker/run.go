package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
)

var errInterrupted = errors.New("interrupted")

// Run takes the steps in order, and tells progress as each begins. After a
// check fails it goes on, so that every Then has its evidence; after an action
// fails, it stops. A scenario with an undefined step is not begun.
func (p Plan) Run(ctx context.Context, settings steps.Settings, progress func(Result)) Result {
	if ctx.Err() != nil {
		return p.Unrun(errInterrupted).Hidden(settings.Secrets)
	}
	result, began := p.Result(), time.Now()
	if result.Status == Undefined {
		return result.Hidden(settings.Secrets)
	}
	var all []steps.Call
	for _, meaning := range p.Meanings {
		all = append(all, meaning.Calls...)
	}
	world := steps.NewWorld(ctx, settings, all)
	defer world.Close()
	result.Status = Pass
	for i := range result.Steps {
		step := &result.Steps[i]
		step.Status = Running
		live := result.Hidden(settings.Secrets)
		live.Status = Running
		progress(live)
		goOn := take(ctx, world, step, p.Meanings[i].Calls)
		if step.Status != Pass {
			result.settle(step.Status, *step)
		}
		if !goOn {
			break
		}
	}
	result.skipRest()
	if result.App = world.App(); result.Status != Pass {
		result.excuse(ctx)
	}
	result.DurationMS = time.Since(began).Milliseconds()
	return result.Hidden(settings.Secrets)
}

// take makes a step's calls, and reports whether the scenario can go on.
func take(ctx context.Context, world *steps.World, step *Step, calls []steps.Call) bool {
	for _, call := range calls {
		evidence, err := world.Do(ctx, call)
		if evidence.Text != "" && (call.Checks() || err != nil || step.Kind == gherkin.Then) && !slices.Contains(step.Evidence, evidence) {
			step.Evidence = append(step.Evidence, evidence)
		}
		mismatch, isMismatch := errors.AsType[*steps.Mismatch](err)
		switch {
		case err == nil:
			continue
		case !isMismatch:
			step.Status, step.Message = Error, err.Error()
		case step.Kind == gherkin.Given:
			// What the scenario is about was never tried.
			step.Status, step.Expected, step.Observed = Error, mismatch.Expected, mismatch.Observed
		default:
			step.Status, step.Expected, step.Observed = Fail, mismatch.Expected, mismatch.Observed
		}
		return step.Status == Fail && step.Kind == gherkin.Then && !slices.ContainsFunc(calls, func(c steps.Call) bool { return !c.Checks() })
	}
	step.Status = Pass
	return true
}

// excuse settles whose fault it was. A failure is none while the app is down.
// An error that follows a failed check, with the app up, does not hide that failure.
func (r *Result) excuse(ctx context.Context) {
	var down error
	if r.App != "" {
		down = steps.Probe(ctx, r.App)
	}
	switch failed := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Status == Fail }); {
	case ctx.Err() != nil:
		r.Status, r.Message = Error, errInterrupted.Error()
	case down != nil:
		r.Status, r.Message = Error, down.Error()
		r.App = ""
	case failed >= 0:
		r.settle(Fail, r.Steps[failed])
	}
}
