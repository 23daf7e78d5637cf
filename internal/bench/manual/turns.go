package manual

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Turn is one message of the person's, with the paths that are handed in for what follows it.
type Turn struct {
	// Number counts from 1.
	Number  int
	Message string
	// Result is the work as it stood after the turn, as a folder or a zip.
	Result, Reply string
}

// Messages are all that the person says: the prompt, and then the rest of a conversation.
func (a Assignment) Messages() []string {
	messages := []string{a.Prompt()}
	for _, message := range a.Scenario.Conversation {
		messages = append(messages, message+"\n")
	}
	return messages
}

// Earlier are the turns before the last.
func (p Procedure) Earlier() []Turn { return p.Turns[:max(0, len(p.Turns)-1)] }

func (p Procedure) turns() []Turn {
	var turns []Turn
	for i, message := range p.Messages() {
		stem := fmt.Sprintf("%s-turn%d", p.Dir, i+1)
		turn := Turn{Number: i + 1, Message: message, Result: stem, Reply: stem + "-reply.md"}
		if p.Runtime.Uploads {
			turn.Result += ".zip"
		}
		turns = append(turns, turn)
	}
	last := &turns[len(turns)-1]
	last.Result, last.Reply = p.Result, p.Reply
	return turns
}

// turnSteps repeats steps for each turn but the last: what to keep of it, and the message that follows.
func (p Procedure) turnSteps(templates []Step) (steps []Step) {
	for i, turn := range p.Earlier() {
		next := p.Turns[i+1]
		data := struct {
			Procedure
			Turn, Next Turn
		}{p, turn, next}
		for _, step := range templates {
			step.Title, step.Text, step.Command = p.fill(step.Title, data), p.fill(step.Text, data), p.command(step.Command, data)
			if step.Shows != "" {
				step.shown = fenced("text", next.Message)
			}
			steps = append(steps, step)
		}
	}
	return steps
}

// WhyNot says why the runtime cannot take a scenario, or is empty.
func (r Runtime) WhyNot(scenario *scenarios.Scenario) string {
	switch {
	case scenario.IsOnlyTrigger():
		return "a manual runtime does not show whether it loads the skill"
	case len(scenario.Env) > 0 && !r.TakesEnv:
		return r.Title + " cannot be given variables"
	}
	return ""
}

// Refusal is nil unless the runtime cannot take the scenario.
func (a Assignment) Refusal() error {
	if why := a.Runtime.WhyNot(a.Scenario); why != "" {
		return fmt.Errorf("scenario %s is not for %s: %s", a.Scenario.ID, a.Name, why)
	}
	return nil
}

// Variables are the scenario's, as words of a command.
func (a Assignment) Variables() string {
	var words []string
	for _, variable := range a.Scenario.Env {
		name, value, _ := strings.Cut(variable, "=")
		words = append(words, name+"="+hint.Quote(value))
	}
	return strings.Join(words, " ")
}
