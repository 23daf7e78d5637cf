package worker

import (
	"cmp"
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
	if result.Status != Pending {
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
		result.Steps[i].Status = Running
		live := result.Redacted(settings.Secrets)
		live.Status = Running
		progress(live)
		if !result.runStep(ctx, world, i, p.Meanings[i].Calls) {
			break
		}
	}
	result.settle(ctx, world)
	result.skipRest()
	result.App = world.App
	if result.Status != Pass {
		result.classify(ctx)
	}
	result.DurationMS = time.Since(began).Milliseconds()
	return result.Redacted(settings.Secrets)
}

// runStep makes a step's calls, and reports whether the scenario can go on.
func (r *Result) runStep(ctx context.Context, world *steps.World, i int, calls []steps.Call) bool {
	step := &r.Steps[i]
	for _, call := range calls {
		if !call.Checks() && (!r.settle(ctx, world) || step.Status != Running) {
			if step.Status == Running {
				step.Status = Skipped
			}
			return false
		}
		call.Origin = i
		evidence, err := world.Do(ctx, call)
		if call.Checks() || err != nil || step.Kind == gherkin.Then {
			step.addEvidence(evidence)
		}
		if err != nil {
			acts := slices.ContainsFunc(calls, func(c steps.Call) bool { return !c.Checks() })
			return r.fail(step, err) && !acts
		}
	}
	step.Status = Pass
	return true
}

// settle fails the checks that did not last, and reports whether the scenario can go on.
func (r *Result) settle(ctx context.Context, world *steps.World) bool {
	goOn := true
	for _, lapse := range world.Settle(ctx) {
		if step := &r.Steps[lapse.Call.Origin]; step.Status == Pass || step.Status == Running {
			step.Evidence = nil
			step.addEvidence(lapse.Evidence)
			goOn = r.fail(step, lapse.Err) && goOn
		}
	}
	return goOn
}

func (s *Step) addEvidence(evidence steps.Evidence) {
	s.Screenshot = cmp.Or(evidence.Screenshot, s.Screenshot)
	if evidence.Text != "" && !slices.Contains(s.Evidence, evidence) {
		s.Evidence = append(s.Evidence, evidence)
	}
}

// fail records a step's error, and reports whether it is only a Then that saw something else.
func (r *Result) fail(step *Step, err error) bool {
	mismatch, isMismatch := errors.AsType[*steps.Mismatch](err)
	step.Status = Error
	if !isMismatch {
		step.Message = err.Error()
	} else {
		step.Expected, step.Observed = mismatch.Expected, mismatch.Observed
	}
	// After a Given that fails, the behaviour under test was never tried.
	if isMismatch && step.Kind != gherkin.Given {
		step.Status = Fail
	}
	r.setStatus(step.Status, *step)
	return step.Status == Fail && step.Kind == gherkin.Then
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
