package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/verify"
)

var errAnswerKnown = errors.New("the skill was loaded, which answers this trigger case, so the turn is ended here")

// conversation is the user's side of a cell. It takes the runtime's events, and says what comes next.
type conversation struct {
	turn  *turn
	began time.Time
	stop  context.CancelCauseFunc
	// starts counts the messages that were sent, and earlier holds the work as each further one found it.
	starts  int
	earlier []outcome.TurnEnd
	// unreadable is why the workspace could not be read between two turns.
	unreadable *outcome.Failure

	mu     sync.Mutex
	events []outcome.Event
	// deciding are the ids of the calls whose success would answer a trigger case.
	deciding []string
}

// record keeps an event, and ends the turn of a trigger case once its answer is known.
func (c *conversation) record(event outcome.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(event)
	if c.turn.scenario.IsDecidedBy(event) {
		c.deciding = append(c.deciding, event.ID)
	}
	// Only an agent CLI has tokens to save.
	if event.Kind == outcome.Result && !event.Failed && slices.Contains(c.deciding, event.ID) && spends(c.turn.runtime) {
		c.deciding = nil
		c.add(outcome.Event{Kind: outcome.Note, Text: errAnswerKnown.Error()})
		c.stop(errAnswerKnown)
	}
}

func (c *conversation) add(event outcome.Event) {
	event.AtMS = time.Since(c.began).Milliseconds()
	c.events = append(c.events, event)
	c.turn.tell(Progress{Phase: Running, Key: c.turn.key, Event: new(event.Redacted(c.turn.bench.Secrets))})
}

// next returns the user's next message or, after the last, a nudge to a runtime that may go on while it fails. Nothing may be running.
func (c *conversation) next(ctx context.Context, soFar outcome.Outcome) string {
	t := c.turn
	if len(c.earlier) < len(t.scenario.Conversation) {
		end, failure := t.snapshot()
		if failure != nil {
			c.unreadable = failure
			return ""
		}
		message := t.scenario.Conversation[len(c.earlier)]
		c.earlier = append(c.earlier, outcome.TurnEnd{End: end, Reply: soFar.Reply})
		c.starts++
		c.record(outcome.Event{Kind: outcome.User, Text: message})
		return message + "\n"
	}
	lastTurnStarts := c.starts - len(c.earlier)
	if lastTurnStarts >= t.scenario.Turns[t.runtime.Base] || !c.failsChecks(ctx, c.complete(soFar)) {
		return ""
	}
	c.starts++
	return t.bench.Suite.Continue
}

// failsChecks reports whether the work can be graded and does not pass.
func (c *conversation) failsChecks(ctx context.Context, work outcome.Outcome) bool {
	if work.Failure != nil {
		return false
	}
	graded, err := c.turn.bench.Grade(ctx, c.turn.scenario, work, false)
	return err == nil && graded.Checks.Status() != verify.Pass
}

// failure is the runtime's, less the stop that we asked for, and with a conversation that broke off.
func (c *conversation) failure(ctx context.Context, reported *outcome.Failure) *outcome.Failure {
	messages := c.turn.scenario.Conversation
	switch {
	case reported != nil && reported.Cause == outcome.Interrupted && errors.Is(context.Cause(ctx), errAnswerKnown):
		return nil
	case reported != nil || c.unreadable != nil:
		return cmp.Or(reported, c.unreadable)
	case len(c.earlier) < len(messages):
		return outcome.Fail(outcome.Crash, fmt.Sprintf("the conversation could not go on after turn %d of %d", c.starts, len(messages)+1))
	}
	return nil
}

// complete adds to a runtime's outcome what the bench observed. Nothing may be running.
func (c *conversation) complete(result outcome.Outcome) outcome.Outcome {
	end, failure := c.turn.snapshot()
	result.Prompt = c.turn.scenario.Prompt()
	result.Start, result.End = c.turn.start, end
	result.Earlier, result.Events = c.earlier, c.events
	result.Failure = cmp.Or(result.Failure, failure)
	return result
}
