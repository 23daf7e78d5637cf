package outcome

import "github.com/helix-bench/helix-bench/internal/system/tree"

// TurnEnd is the work as it stood after a turn that the user then answered.
type TurnEnd struct {
	End   tree.Tree
	Reply string
}

// AfterTurn returns the outcome as it stood after an earlier turn, counted from 1. Turn 0 is the last.
// It reports false when that turn was not recorded.
func (o Outcome) AfterTurn(turn int) (Outcome, bool) {
	if turn == 0 || turn > len(o.Earlier) {
		return o, turn == 0
	}
	then := o.Earlier[turn-1]
	o.End, o.Reply = then.End, then.Reply
	o.Events = o.Events[:o.StartOfTurn(turn+1)]
	o.Earlier = o.Earlier[:turn-1]
	return o, true
}

// StartOfTurn is the index of the user's message with which a further turn begins, or else the number of events.
func (o Outcome) StartOfTurn(turn int) int {
	current := 1
	for i, event := range o.Events {
		if event.Kind != User {
			continue
		}
		current++
		if current == turn {
			return i
		}
	}
	return len(o.Events)
}

// FurtherMessages are what the user said after the prompt.
func (o Outcome) FurtherMessages() (messages []string) {
	for _, event := range o.Events {
		if event.Kind == User {
			messages = append(messages, event.Text)
		}
	}
	return messages
}
