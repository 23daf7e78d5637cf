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

// Run runs the steps in order, and reports progress as each begins. After a
// check fails it goes on, so that every Then has its evidence; after an action
// fails, it stops. A scenario with an undefined step is not begun.
func (p Plan) Run(ctx context.Context, settings steps.Settings, progress func(Result)) Result {
	if ctx.Err() != nil {
		return p.NotRun(errInterrupted).Redacted(settings.Secrets)
	}
	began := time.Now()
	result := p.Result()
	if result.Status == Undefined {
		return result.Redacted(settings.Secrets)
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
		live := result.Redacted(settings.Secrets)
		live.Status = Running
		progress(live)
		goOn := runStep(ctx, world, step, p.Meanings[i].Calls)
		if step.Status != Pass {
			result.setStatus(step.Status, *step)
		}
		if !goOn {
			break
		}
	}
	result.skipRest()
	result.App = world.App()
	if result.Status != Pass {
		result.classify(ctx)
	}
	result.DurationMS = time.Since(began).Milliseconds()
	return result.Redacted(settings.Secrets)
}

// runStep makes a step's calls, and reports whether the scenario can go on.
func runStep(ctx context.Context, world *steps.World, step *Step, calls []steps.Call) bool {
	for _, call := range calls {
		evidence, err := world.Do(ctx, call)
		relevant := call.Checks() || err != nil || step.Kind == gherkin.Then
		if relevant && evidence.Text != "" && !slices.Contains(step.Evidence, evidence) {
			step.Evidence = append(step.Evidence, evidence)
		}
		if err == nil {
			continue
		}
		mismatch, ok := errors.AsType[*steps.Mismatch](err)
		if !ok {
			step.Status, step.Message = Error, err.Error()
			return false
		}
		step.Status, step.Expected, step.Observed = Fail, mismatch.Expected, mismatch.Observed
		if step.Kind == gherkin.Given {
			step.Status = Error // the behaviour under test was never tried
		}
		acts := slices.ContainsFunc(calls, func(c steps.Call) bool { return !c.Checks() })
		return step.Kind == gherkin.Then && !acts
	}
	step.Status = Pass
	return true
}

// classify chooses between Fail and Error. While the app is down, a failure is an error.
// With the app up, an error after a failed check does not hide that failure.
func (r *Result) classify(ctx context.Context) {
	var down error
	if r.App != "" {
		down = steps.Probe(ctx, r.App)
	}
	failed := r.firstFailure()
	switch {
	case ctx.Err() != nil:
		r.Status, r.Message = Error, errInterrupted.Error()
	case down != nil:
		r.Status, r.Message = Error, down.Error()
		r.App = ""
	case failed >= 0:
		r.setStatus(Fail, r.Steps[failed])
	}
}

func (r Result) firstFailure() int {
	return slices.IndexFunc(r.Steps, func(s Step) bool { return s.Status == Fail })
}
