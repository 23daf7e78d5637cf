package qa

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/interpret"
	"github.com/helix-bench/helix-bench/internal/qa/role"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
)

// planAll gives every step its meaning. All the stories are read for secrets
// before the first word goes to an interpreter.
func (l *lead) planAll(ctx context.Context, stories []gherkin.Story) error {
	var names []string
	for _, read := range stories {
		for _, scenario := range read.Scenarios {
			plan := l.plan(scenario)
			if names = append(names, plan.Scenario.Name); l.request.Scenario == "" || l.request.Scenario == plan.Scenario.Name {
				l.plans = append(l.plans, plan)
			}
		}
	}
	if len(l.plans) == 0 {
		return suggest.Unknown("scenario", l.request.Scenario, names)
	}
	for i := range l.plans {
		l.interpret(ctx, i)
		if result := l.plans[i].Result(); result.Status == worker.Pending {
			l.tellScenario(result.Hidden(l.secrets))
		}
	}
	if _, ok := l.agents[role.Interpreter]; !ok {
		return nil
	}
	for _, read := range stories {
		l.mappings.Prune(read)
	}
	return l.mappings.Save()
}

func key(scenario gherkin.Scenario, step gherkin.Step) string {
	return fmt.Sprint(scenario.Story, step.Kind, step.Text, step.Attachment())
}

// interpret asks about each unknown step of a plan, once in a run.
func (l *lead) interpret(ctx context.Context, i int) {
	scenario := l.plans[i].Scenario
	if !slices.ContainsFunc(l.plans[i].Meanings, func(m worker.Meaning) bool { return errors.Is(m.Err, steps.ErrUnknown) }) {
		return
	}
	for j, step := range scenario.Steps {
		if errors.Is(l.plans[i].Meanings[j].Err, steps.ErrUnknown) {
			l.ask(ctx, interpret.Question{Scenario: scenario, Step: step})
		}
	}
	l.plans[i] = l.plan(scenario)
	for j, step := range scenario.Steps {
		if meaning, why := &l.plans[i].Meanings[j], l.fresh[key(scenario, step)]; why != nil && meaning.Err != nil {
			meaning.Err = fmt.Errorf("%w (%w)", meaning.Err, why)
		}
	}
}

// ask puts a step to the interpreter, once. An interpreter that cannot work is not asked again.
func (l *lead) ask(ctx context.Context, q interpret.Question) {
	agent, ok := l.agents[role.Interpreter]
	if _, asked := l.fresh[key(q.Scenario, q.Step)]; asked || !ok {
		return
	}
	l.tell(Event{Note: fmt.Sprintf("%s is interpreting %s:%d", agent.Label(), q.Scenario.Story, q.Step.Line)})
	err := l.ready(ctx)
	if err == nil {
		err = l.mappings.Ask(ctx, agent, l.place(), q)
	}
	l.fresh[key(q.Scenario, q.Step)] = err
	if _, refused := errors.AsType[*interpret.RefusedError](err); err != nil && !refused {
		delete(l.agents, role.Interpreter)
	} else if err == nil {
		l.note("%s interpreted some steps; review %s", agent.Label(), interpret.File)
	}
}

// refresh asks again about an action that no longer fits the page, and then
// runs its scenario again. A check is never read anew for having failed.
func (l *lead) refresh(ctx context.Context) {
	for i, result := range l.report.Scenarios {
		j := slices.IndexFunc(result.Steps, func(s worker.Step) bool { return s.Status != worker.Pass })
		if j < 0 {
			continue
		}
		step, plan := result.Steps[j], l.plans[i]
		onPage := slices.ContainsFunc(step.Evidence, func(e steps.Evidence) bool { return e.Tool == steps.SnapshotTool })
		if step.Kind == gherkin.Then || step.Expected == "" || len(step.Interpreted) == 0 || !onPage || slices.ContainsFunc(plan.Meanings[j].Calls, steps.Call.Checks) {
			continue
		}
		stale := fmt.Sprintf("%q\n%s\n%s", step.Interpreted, step.Fault(), step.Evidence[len(step.Evidence)-1].Text)
		l.ask(ctx, interpret.Question{Scenario: plan.Scenario, Step: plan.Scenario.Steps[j], Stale: stale})
		if l.plans[i] = l.plan(plan.Scenario); !slices.Equal(l.plans[i].Result().Steps[j].Interpreted, plan.Result().Steps[j].Interpreted) {
			l.note("%s:%d no longer fitted the page, and was interpreted again", result.Story, step.Line)
			l.runOne(ctx, i)
		}
	}
}
