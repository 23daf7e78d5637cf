// Package worker runs one scenario against the app, and turns a failure into a
// request for an issue. It files nothing itself.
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
	// Premature, unless nil, is what no earlier step has opened for it, such as a page.
	Premature error
}

// Plan is a scenario with a meaning for each of its steps.
type Plan struct {
	Scenario gherkin.Scenario
	Meanings []Meaning
	// SkippedBy, unless empty, is the tag that keeps it from running.
	SkippedBy string
}

var errNoCheck = errors.New("this step acts and checks nothing, and no other Then checks anything, so the scenario could not fail")

// NewPlan resolves each step, and adds the secrets in them to the keeper.
func NewPlan(scenario gherkin.Scenario, secrets *secret.Keeper, resolve func(steps.Scene, gherkin.Step) Meaning) Plan {
	plan := Plan{Scenario: scenario}
	own := secrets.Fresh()
	canFail := false
	lastThen := 0
	var scene steps.Scene
	for i, step := range scenario.Steps {
		meaning := resolve(scene, step)
		meaning.Premature = scene.Lacks(meaning.Calls...)
		scene = scene.After(meaning.Calls...)
		if meaning.Err != nil {
			scene = steps.AnyScene() // there is no telling what it would open
		}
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

// Result is the scenario before it runs: pending, undefined or skipped.
func (p Plan) Result() Result {
	scenario := p.Scenario
	result := Result{Name: scenario.Name, Story: scenario.Story, Line: scenario.Line, Golden: scenario.Golden, Tags: scenario.Tags,
		Status: Pending}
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
	if p.SkippedBy != "" {
		result.Status, result.Message = Skipped, "it is tagged "+p.SkippedBy
	}
	if result.Status != Pending {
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
