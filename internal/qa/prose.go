package qa

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/interpret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// planAll resolves every step. It learns the secrets of all the stories before it asks the interpreter anything.
func (r *run) planAll(ctx context.Context, stories []gherkin.Story) error {
	var all []worker.Plan
	for _, story := range stories {
		for _, scenario := range story.Scenarios {
			plan := r.project.plan(scenario)
			if scenario.Name == r.request.Scenario {
				r.request.Scenario = plan.Scenario.Name // which is redacted
			}
			all = append(all, plan)
		}
	}
	if err := r.choose(all); err != nil {
		return err
	}
	for i, plan := range r.plans {
		r.plans[i] = r.interpret(ctx, plan)
		if result := r.plans[i].Result(); result.Status == worker.Pending {
			r.emitScenario(result.Redacted(r.secrets))
		}
	}
	if _, ok := r.agents[turn.Interpreter]; !ok {
		return nil
	}
	for _, story := range stories {
		r.project.mappings.Prune(story)
	}
	return r.project.mappings.Save()
}

func stepKey(scenario gherkin.Scenario, step gherkin.Step) string {
	return fmt.Sprint(scenario.Story, step.Kind, step.Text, step.Attachment())
}

func (r *run) interpret(ctx context.Context, plan worker.Plan) worker.Plan {
	if plan.SkippedBy != "" {
		return plan
	}
	scenario := plan.Scenario
	anyUnknown := false
	for i, step := range scenario.Steps {
		if errors.Is(plan.Meanings[i].Err, steps.ErrUnknown) {
			r.ask(ctx, interpret.Question{Scenario: scenario, Step: step})
			anyUnknown = true
		}
	}
	if !anyUnknown {
		return plan
	}
	plan = r.project.plan(scenario)
	for i, step := range scenario.Steps {
		if refusal := r.asked[stepKey(scenario, step)]; refusal != nil && plan.Meanings[i].Err != nil {
			plan.Meanings[i].Err = fmt.Errorf("%w (%w)", plan.Meanings[i].Err, refusal)
		}
	}
	return plan
}

// ask puts a step to the interpreter, once in a run. An interpreter that cannot work is not asked again.
func (r *run) ask(ctx context.Context, q interpret.Question) {
	agent, ok := r.agents[turn.Interpreter]
	if _, asked := r.asked[stepKey(q.Scenario, q.Step)]; asked || !ok {
		return
	}
	r.emit(Event{Note: fmt.Sprintf("%s is interpreting %s:%d", agent.Label(), q.Scenario.Story, q.Step.Line)})
	err := r.project.prepareForAgent(ctx)
	if err == nil {
		err = r.project.mappings.Ask(ctx, agent, q)
	}
	r.asked[stepKey(q.Scenario, q.Step)] = err
	if err == nil {
		r.note("%s interpreted some steps; review %s", agent.Label(), interpret.File)
	} else if !errors.Is(err, interpret.ErrRefused) {
		delete(r.agents, turn.Interpreter)
	}
}

// reinterpret asks again about an interpreted action that the page refused, and then
// runs its scenario again. A check is never interpreted again because it failed.
func (r *run) reinterpret(ctx context.Context) {
	for i, result := range r.report.Scenarios {
		at := slices.IndexFunc(result.Steps, func(s worker.Step) bool { return s.Status != worker.Pass })
		if at < 0 {
			continue
		}
		step, old := result.Steps[at], r.plans[i]
		isCheck := step.Kind == gherkin.Then || slices.ContainsFunc(old.Meanings[at].Calls, steps.Call.Checks)
		onPage := slices.ContainsFunc(step.Evidence, func(e steps.Evidence) bool { return e.Tool == steps.SnapshotTool })
		if isCheck || !onPage || step.Expected == "" || len(step.Interpreted) == 0 {
			continue
		}
		stale := fmt.Sprintf("%q\n%s\n%s", step.Interpreted, step.Fault(), step.Evidence[len(step.Evidence)-1].Text)
		r.ask(ctx, interpret.Question{Scenario: old.Scenario, Step: old.Scenario.Steps[at], Stale: stale})
		r.plans[i] = r.project.plan(old.Scenario)
		if !slices.Equal(r.plans[i].Result().Steps[at].Interpreted, old.Result().Steps[at].Interpreted) {
			r.note("%s:%d no longer fitted the page, and was interpreted again", result.Story, step.Line)
			r.setResult(i, r.runOne(ctx, r.plans[i], r.emitScenario))
		}
	}
}
