package story

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Stage is how far the work on a story has come. Only a story in Current has one.
type Stage string

// The stages.
const (
	None          Stage = ""
	TDDStart      Stage = "tdd_start"
	TestsProposed Stage = "tests_proposed"
	TestsApproved Stage = "tests_approved"
	Implementing  Stage = "implementing"
	Review        Stage = "review"
)

// Approved reports whether the stage lies past the first checkpoint.
func (s Stage) Approved() bool { return s == TestsApproved || s == Implementing || s == Review }

// Checkpoint reports whether the stage waits for a person.
func (s Stage) Checkpoint() bool { return s == TestsProposed || s == Review }

// MarshalJSON writes None as null.
func (s Stage) MarshalJSON() ([]byte, error) { return Optional(s).MarshalJSON() }

// Action is something done to a story.
type Action string

// The actions. Those from Add on are not in the table, since any stage allows them.
const (
	Start     Action = "start"
	Propose   Action = "propose"
	Approve   Action = "approve"
	Implement Action = "implement"
	Submit    Action = "submit"
	Reject    Action = "reject"
	Finish    Action = "finish"
	// Revise is a change of the criteria against which tests were approved.
	Revise Action = "revise"
	// Follow puts another commit under review, after a rebase or a pull.
	Follow Action = "follow"

	Add  Action = "add"
	Edit Action = "edit"
	Move Action = "move"

	// These are only noted.
	Early  Action = "early"
	Carry  Action = "carry"
	Guard  Action = "guard"
	Notify Action = "notify"
)

// Allows returns the refusal that Apply would give, or nil.
func (s *Story) Allows(action Action) error {
	_, err := s.after(action)
	return err
}

// after returns the stage that an action leads to. Its table is the whole workflow, none of which applies to a story in Done.
func (s *Story) after(action Action) (Stage, error) {
	for _, t := range []struct {
		action Action
		from   []Stage
		to     Stage
	}{
		{Start, []Stage{None, TDDStart, TestsProposed, TestsApproved, Implementing}, TDDStart},
		{Propose, []Stage{TDDStart, TestsProposed, TestsApproved, Implementing}, TestsProposed},
		{Approve, []Stage{TestsProposed}, TestsApproved},
		{Reject, []Stage{TestsProposed}, TDDStart},
		{Implement, []Stage{TestsApproved}, Implementing},
		{Submit, []Stage{TestsApproved, Implementing}, Review},
		{Follow, []Stage{Review}, Review},
		{Reject, []Stage{Review}, Implementing},
		{Finish, []Stage{Review}, None},
		{Revise, []Stage{TestsApproved, Implementing, Review}, TestsProposed},
	} {
		if s.Lane != Done && t.action == action && slices.Contains(t.from, s.Stage) {
			return t.to, nil
		}
	}
	return None, s.notAllowed(action)
}

// Apply makes a transition of the table, and logs it.
func (s *Story) Apply(action Action, who, note string) error {
	stage, err := s.after(action)
	if err != nil {
		return err
	}
	lane := Current
	if action == Finish {
		lane = Done
	}
	event := s.enter(lane, stage, Event{Action: action, Who: who, Note: note})
	switch action {
	case Approve:
		s.Approval = &event
		s.Feedback = ""
	case Reject:
		s.Feedback = Optional(note)
	case Propose, Submit:
		s.Feedback = ""
	}
	return nil
}

// MoveTo puts a story in any lane but Done, which only Finish leads to.
// It loses its stage and any approval, and keeps its branch and plan.
func (s *Story) MoveTo(lane Lane, who string) error {
	switch lane {
	case s.Lane:
	case Done:
		return Refuse(Conflict, "only a reviewer moves a story to Done, from %s", Review)
	default:
		s.enter(lane, None, Event{Action: Move, Who: who})
	}
	return nil
}

// Place is the story's stage or, without one, its lane.
func (s *Story) Place() string { return cmp.Or(string(s.Stage), string(s.Lane)) }

// enter is the only way in which a lane or stage changes, so that every
// change is logged, and no approval outlasts the stages that depend on it.
func (s *Story) enter(lane Lane, stage Stage, event Event) Event {
	event.From = s.Place()
	s.Lane, s.Stage = lane, stage
	event.To = s.Place()
	event.When = Now()
	if !stage.Approved() && lane != Done {
		s.Approval, s.Terms = nil, Terms{}
	}
	switch {
	case lane == Done:
		s.State = "accepted"
	case stage == Review:
		s.State = "finished"
	case stage == None:
		s.State = "unstarted"
	default:
		s.State = "started"
	}
	s.Revision++
	s.Log = append(s.Log, event)
	return event
}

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
	step := "Call start_story, write the tests, then call propose_test_plan."
	switch {
	case s.Lane == Done:
		step = "Choose another story, or ask a person to create a new one or to move this one back to Current or Backlog."
	case s.Stage == TDDStart:
		step = "Write tests first, for every acceptance criterion, and no implementation yet. Then call propose_test_plan."
	case s.Stage == TestsProposed:
		step = "Ask a person to approve the test plan; no tool does that. Change no source, and call wait_for_decision. " +
			"Once they have answered, call prepare_implementation."
	case s.Stage.Approved() && s.Stage != Review:
		step = "Make the approved tests pass without changing them, commit the tests and the code, then call submit_for_review."
	case s.Stage == Review:
		step = "Stop: a person reviews the diff, and moves the story to Done or sends it back. wait_for_decision tells you which."
	}
	if s.Feedback != "" {
		return fmt.Sprintf("The reviewer sent this story back: %q. %s", string(s.Feedback), step)
	}
	return step
}
