// Package worker runs one scenario against the app, and turns a failure into a
// request for an issue. It files nothing itself.
package worker

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
)

// Meaning is what one step of a story stands for.
type Meaning struct {
	Calls []steps.Call
	// Interpreted is true when the step is prose that an agent turned into the calls.
	Interpreted bool
	// Err, unless nil, is why the step is undefined.
	Err error
}

// Plan is a scenario with a meaning for each of its steps.
type Plan struct {
	Scenario gherkin.Scenario
	Meanings []Meaning
}

var errNoCheck = errors.New("this step acts and checks nothing, and no other Then checks anything, so the scenario could not fail")

// NewPlan resolves each step, and adds the secrets in them to the keeper.
func NewPlan(scenario gherkin.Scenario, secrets *secret.Keeper, resolve func(gherkin.Step) Meaning) Plan {
	plan := Plan{Scenario: scenario}
	own := secrets.Fresh()
	canFail := false
	lastThen := 0
	for i, step := range scenario.Steps {
		meaning := resolve(step)
		plan.Meanings = append(plan.Meanings, meaning)
		for _, keeper := range []*secret.Keeper{secrets, own} {
			keeper.LearnStep(step)
			for _, call := range meaning.Calls {
				keeper.LearnStep(call.Step)
			}
		}
		if step.Kind == gherkin.Then {
			canFail = canFail || meaning.Err != nil || slices.ContainsFunc(meaning.Calls, steps.Call.Checks)
			lastThen = i
		}
	}
	// An issue is found by its scenario's name, so the name must stay unique, and not depend on what else is run.
	if name := own.Hide(scenario.Name); name != scenario.Name {
		plan.Scenario.Name = fmt.Sprintf("%s (%d)", name, scenario.Number)
	}
	if !canFail {
		plan.Meanings[lastThen].Err = errNoCheck
	}
	return plan
}

// Result is the scenario before it runs: pending, or undefined.
func (p Plan) Result() Result {
	scenario := p.Scenario
	result := Result{Name: scenario.Name, Story: scenario.Story, Line: scenario.Line, Golden: scenario.Golden, Status: Pending}
	// Only a little of the sum is kept, since a step may hold a password.
	sum := fnv.New32a()
	for i, from := range scenario.Steps {
		fmt.Fprintln(sum, from.Kind, from.Text, from.Attachment())
		step := Step{Keyword: from.Keyword, Kind: from.Kind, Text: from.Text, Attachment: from.Attachment(), Line: from.Line}
		step.Status = Pending
		for _, call := range p.Meanings[i].Calls {
			fmt.Fprintln(sum, call.Step.Text, call.Step.Attachment())
			if p.Meanings[i].Interpreted {
				step.Interpreted = append(step.Interpreted, call.Step.Text)
			}
		}
		if err := p.Meanings[i].Err; err != nil {
			step.Status, step.Message = Undefined, err.Error()
			result.setStatus(Undefined, step)
		}
		result.Steps = append(result.Steps, step)
	}
	result.Version = fmt.Sprintf("%04x", sum.Sum32()&0xffff)
	if result.Status == Undefined {
		result.skipRest()
	}
	return result
}

// NotRun is the result when an error keeps the scenario from starting.
func (p Plan) NotRun(cause error) Result {
	result := p.Result()
	if result.Status == Pending {
		result.Status, result.Message = Error, cause.Error()
		result.skipRest()
	}
	return result
}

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
	result.App = world.App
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
