package interpret

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/secret"
	"github.com/helix-bench/helix-bench/internal/qa/steps"
	"github.com/helix-bench/helix-bench/internal/qa/turn"
)

// Question is one step of prose.
type Question struct {
	Scenario gherkin.Scenario
	Step     gherkin.Step
	// Stale, unless empty, is what went wrong with the last reading.
	Stale string
}

// ErrRefused marks an answer that cannot be used. Any other error of Ask would recur at the next step.
var ErrRefused = errors.New("the interpreter could not read it")

// Ask has the agent translate a step, and saves the answer if it is made of known steps.
func (m *Mappings) Ask(ctx context.Context, agent turn.Agent, q Question) error {
	// The agent can read the story, so an ordinary word in it is no secret just because a variable has that value.
	agent.Secrets = agent.Secrets.WithoutPublic(wording(q.Step))
	if spellsSecret(agent.Secrets, q.Step) {
		return fmt.Errorf("%w: it holds a password, which no agent is shown; write ${NAME} and set that variable", ErrRefused)
	}
	t, err := agent.Ask(ctx, m.prompt(agent.Secrets, q))
	if t.Before == nil {
		return err
	}
	if err != nil || !t.Changes.None() {
		return errors.Join(fmt.Errorf("BLOCKED: qa-interpreter crossed boundary: %s", t.Changes.Summary()), err, t.Before.Restore(ctx))
	}
	if err := errors.Join(t.Failure, t.Before.Unstage(ctx)); err != nil {
		return err
	}
	do, err := readAnswer(t.Reply)
	if err == nil {
		_, err = m.resolve(q.Step, &do)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	m.set(q.Scenario.Story, q.Step, do)
	return m.Save()
}

// spellsSecret reports whether a step holds a secret. A short word that is only another step's password does not count.
func spellsSecret(secrets *secret.Keeper, step gherkin.Step) bool {
	own := secrets.Fresh()
	steps.LearnSecrets(own, step)
	text := wording(step)
	return own.HideStep(text) != text || secrets.HideKnown(text) != text
}

func (m *Mappings) prompt(secrets *secret.Keeper, q Question) string {
	var scenario strings.Builder
	for _, step := range q.Scenario.Steps {
		scenario.WriteString("  " + secrets.HideStep(step.Keyword+" "+step.Text) + "\n")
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
	last, ok := turn.LastJSON(text, func(a answer) bool { return a.Steps != nil })
	if !ok {
		return do, errors.New(`its reply holds no {"steps": […]}`)
	}
	if strings.Contains(strings.Join(last.Steps, "\n"), redact.Mark) {
		return do, errors.New("its steps hold " + redact.Mark + " in place of a value")
	}
	err = do.Encode(last.Steps)
	return do, err
}
