// Package worker runs one scenario against the app, and words what failed as a
// request. It never files anything.
package worker

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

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

// NewPlan finds the meaning of each step, and teaches the keeper the secrets in them.
func NewPlan(scenario gherkin.Scenario, secrets *secret.Keeper, mean func(gherkin.Step) Meaning) Plan {
	plan, checks, last := Plan{Scenario: scenario}, false, 0
	own := secrets.Fresh()
	for i, step := range scenario.Steps {
		meaning := mean(step)
		for _, keeper := range []*secret.Keeper{secrets, own} {
			keeper.Read(step)
			for _, call := range meaning.Calls {
				keeper.Read(call.Step)
			}
		}
		if plan.Meanings = append(plan.Meanings, meaning); step.Kind == gherkin.Then {
			checks, last = checks || meaning.Err != nil || slices.ContainsFunc(meaning.Calls, steps.Call.Checks), i
		}
	}
	// The name finds the scenario's issue, so it must stay unique, and not depend on what else is run.
	if name := own.Hide(scenario.Name); name != scenario.Name {
		plan.Scenario.Name = fmt.Sprintf("%s (%d)", name, scenario.Number)
	}
	if !checks {
		plan.Meanings[last].Err = errNoCheck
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
		step := Step{Keyword: from.Keyword, Kind: from.Kind, Text: from.Text, Attachment: from.Attachment(), Line: from.Line, Status: Pending}
		for _, call := range p.Meanings[i].Calls {
			fmt.Fprintln(sum, call.Step.Text, call.Step.Attachment())
			if p.Meanings[i].Interpreted {
				step.Interpreted = append(step.Interpreted, call.Step.Text)
			}
		}
		if err := p.Meanings[i].Err; err != nil {
			step.Status, step.Message = Undefined, err.Error()
			result.settle(Undefined, step)
		}
		result.Steps = append(result.Steps, step)
	}
	if result.Version = fmt.Sprintf("%04x", sum.Sum32()&0xffff); result.Status == Undefined {
		result.skipRest()
	}
	return result
}

// settle gives a scenario the status of a step. The first fault of a kind is the one that is told.
func (r *Result) settle(status Status, step Step) {
	if r.Status != status {
		r.Status, r.Message = status, fmt.Sprintf("%s:%d: %s", r.Story, step.Line, step.Fault())
	}
}

func (r *Result) skipRest() {
	for i, step := range r.Steps {
		if step.Status == Pending {
			r.Steps[i].Status = Skipped
		}
	}
}

// Unrun is the scenario when something stops it from starting.
func (p Plan) Unrun(why error) Result {
	result := p.Result()
	if result.Status == Pending {
		result.Status, result.Message = Error, why.Error()
		result.skipRest()
	}
	return result
}
