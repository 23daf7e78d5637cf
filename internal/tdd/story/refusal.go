package story

import (
	"errors"
	"fmt"
)

// Fault is the kind of a refusal.
type Fault int

// The kinds of refusal.
const (
	Invalid      Fault = iota + 1 // a request that could never be granted
	Unknown                       // a story that is not on the board
	Conflict                      // a request that the story's current state does not allow
	Unauthorized                  // a missing or wrong reviewer's key
)

// refusal is a request that changed nothing. Its text names the cause, and what to do next.
type refusal struct {
	fault Fault
	text  string
}

func (r *refusal) Error() string { return r.text }

// FaultOf returns the kind of a refusal, or 0 for any other error.
func FaultOf(err error) Fault {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.fault
	}
	return 0
}

// Refuse makes a refusal.
func Refuse(fault Fault, format string, args ...any) error {
	return &refusal{fault, fmt.Sprintf(format, args...)}
}

// The workflow's two published errors. Agents' instructions quote them.
const (
	NotApproved = "Cannot submit for review - tests must be approved first"
	Completed   = "Cannot start completed story"
)

// notAllowed explains why the story's stage does not allow an action.
func (s *Story) notAllowed(action Action) error {
	switch {
	case action == Start && s.Lane == Done:
		return Refuse(Conflict, "%s. %s", Completed, s.NextStep())
	case action == Submit && s.Lane != Done && s.Stage != Review:
		return Refuse(Conflict, "%s. %s", NotApproved, s.NextStep())
	case action == Start, action == Propose, action == Submit:
		return Refuse(Conflict, "Cannot %s: story %s is in %s. %s", action, s.ID, s.Place(), s.NextStep())
	case action == Approve:
		return Refuse(Conflict, "story %s is in %s; tests can be approved only in %s", s.ID, s.Place(), TestsProposed)
	case action == Reject:
		return Refuse(Conflict, "story %s is in %s; it can be sent back only from %s or %s", s.ID, s.Place(), TestsProposed, Review)
	}
	return Refuse(Conflict, "story %s is in %s; it can move to Done only from %s", s.ID, s.Place(), Review)
}

// NextStep tells the agent what to do next.
func (s *Story) NextStep() string {
	step := s.nextStep()
	if s.Feedback != "" {
		return fmt.Sprintf("The reviewer sent this story back: %q. %s", string(s.Feedback), step)
	}
	return step
}

func (s *Story) nextStep() string {
	switch {
	case s.Lane == Done:
		return "Choose another story, or ask a person to create a new one or to move this one back to Current or Backlog."
	case s.Stage == TDDStart:
		return "Write tests first, for every acceptance criterion, and no implementation yet. Then call propose_test_plan."
	case s.Stage == TestsProposed:
		return "Stop, and ask a person to approve the test plan; no tool does that. Once they have answered, call prepare_implementation."
	case s.Stage.Approved() && s.Stage != Review:
		return "Make the approved tests pass without changing them, commit the tests and the code, then call submit_for_review."
	case s.Stage == Review:
		return "Stop: a person reviews the diff, and moves the story to Done or sends it back."
	}
	return "Call start_story, write the tests, then call propose_test_plan."
}
