package interpret

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/project/rollback"
	"github.com/helix-bench/helix-bench/internal/qa/reply"
	"github.com/helix-bench/helix-bench/internal/qa/role"
)

// Question is one step of prose.
type Question struct {
	Scenario gherkin.Scenario
	Step     gherkin.Step
	// Stale, unless empty, is what went wrong with the last reading.
	Stale string
}

// RefusedError is an answer that cannot be used. Any other error of Ask would recur at the next step.
type RefusedError struct{ Err error }

func (e *RefusedError) Error() string { return "the interpreter could not read it: " + e.Err.Error() }

// Ask has the agent read a step, and keeps the answer if it is made of known steps.
func (m *Mappings) Ask(ctx context.Context, agent role.Agent, place rollback.Place, q Question) error {
	if spellsSecret(agent, q.Step) {
		return &RefusedError{errors.New("it holds a password, which no agent is shown; write ${NAME} and set that variable")}
	}
	before, err := rollback.Take(ctx, place)
	if err != nil {
		return err
	}
	said, _, err := agent.Ask(ctx, m.prompt(agent, q))
	changes, lookErr := before.Changes(context.WithoutCancel(ctx))
	if lookErr != nil || !changes.None() {
		return errors.Join(fmt.Errorf("BLOCKED: qa-interpreter crossed boundary: %s", changes.Words()), lookErr, before.Restore(ctx))
	}
	if err = errors.Join(err, before.Unstage(ctx)); err != nil {
		return err
	}
	do, err := readAnswer(said)
	if err == nil {
		_, err = m.resolve(q.Step, &do)
	}
	if err != nil {
		return &RefusedError{err}
	}
	m.set(q.Scenario.Story, q.Step, do)
	return m.Save()
}

// spellsSecret lets by an everyday word that is some other step's password.
func spellsSecret(agent role.Agent, step gherkin.Step) bool {
	own, text := agent.Secrets.Fresh(), wording(step)
	own.Read(step)
	return own.HideStep(text) != text || agent.Secrets.Known(text) != text
}

func (m *Mappings) prompt(agent role.Agent, q Question) string {
	var scenario strings.Builder
	for _, step := range q.Scenario.Steps {
		scenario.WriteString("  " + agent.Secrets.HideStep(step.Keyword+" "+step.Text) + "\n")
	}
	if q.Stale != "" {
		q.Stale = "\nAn earlier translation no longer works:\n" + q.Stale + "\n"
	}
	return fmt.Sprintf(`Translate one step of a user story into the known steps listed below. A program will run them against the app.
You may read this project to learn its routes, labels and tables. Change no file, and do not run the steps.

The scenario, for context:
%s
The step to translate:
%s
%s
Say what the step says, and not what the app does today: the app may be wrong. A Then must become at least one check,
and keep each quoted value and number. Keep any ${NAME} as it is.
Reply with JSON alone: {"steps": ["first known step", "second known step"]}. If the known steps cannot say it, reply {"steps": []}.

%s`, scenario.String(), wording(q.Step), q.Stale, m.catalog.Listing())
}

// readAnswer takes the last object with steps in a reply.
func readAnswer(text string) (do yaml.Node, err error) {
	type answer struct{ Steps []string }
	last, ok := reply.Last(text, func(a answer) bool { return a.Steps != nil })
	if !ok {
		return do, errors.New(`its reply holds no {"steps": […]}`)
	}
	err = do.Encode(last.Steps)
	return do, err
}
