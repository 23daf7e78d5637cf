package steps

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// argPrefix keeps the slots of a project's code apart from those that mean something to us.
const argPrefix = "args."

// scriptStep defines a project's step that is browser code. The step's values reach it as data.
func scriptStep(code string, checks bool) *definition {
	run := func(ctx context.Context, w *World, c Call) (string, error) {
		args := map[string]string{}
		for slot, value := range c.values {
			args[strings.TrimPrefix(slot, argPrefix)] = value.Text
		}
		return w.browser.Run(ctx, code, args)
	}
	if !checks {
		return &definition{driver: Browser, act: func(ctx context.Context, w *World, c Call) error {
			_, err := run(ctx, w, c)
			return err
		}}
	}
	return &definition{driver: Browser, look: func(ctx context.Context, w *World, c Call) (observation, error) {
		result, err := run(ctx, w, c)
		if err == nil && result != "true" && result != "false" {
			err = fmt.Errorf("the code of a check has to return true or false, and it returned %s", result)
		}
		return observation{what: "the step's code to return true", text: result, holds: result == "true"}, err
	}}
}

// call makes the call of a step that is code. If its wording has a "not", what the code finds has to last.
func (own ownStep) call(step gherkin.Step, sentence phrase.Sentence, values map[string]phrase.Value) ([]Call, error) {
	if step.Kind == gherkin.Then && sentence.Expects && !own.checks {
		return nil, errors.New("this step would act and check nothing; give its code under check, or make it a When")
	}
	call := Call{Step: step, definition: own.script, values: map[string]phrase.Value{}, lasts: own.negated || sentence.Lasts}
	if own.checks {
		call.test = holds
	}
	for slot, value := range values {
		call.values[argPrefix+slot] = value
	}
	return []Call{call}, nil
}
