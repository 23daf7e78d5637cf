package story

import (
	"cmp"
	"slices"
	"time"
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

// The actions. The last three are not in the table, since any stage allows them.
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

	Add  Action = "add"
	Edit Action = "edit"
	Move Action = "move"
)

type transition struct {
	action Action
	from   []Stage
	to     Stage
}

// transitions is the whole workflow. None of it applies to a story in Done.
func transitions() []transition {
	return []transition{
		{Start, []Stage{None, TDDStart, TestsProposed, TestsApproved, Implementing}, TDDStart},
		{Propose, []Stage{TDDStart, TestsProposed, TestsApproved, Implementing}, TestsProposed},
		{Approve, []Stage{TestsProposed}, TestsApproved},
		{Reject, []Stage{TestsProposed}, TDDStart},
		{Implement, []Stage{TestsApproved}, Implementing},
		{Submit, []Stage{TestsApproved, Implementing}, Review},
		{Reject, []Stage{Review}, Implementing},
		{Finish, []Stage{Review}, None},
		{Revise, []Stage{TestsApproved, Implementing, Review}, TestsProposed},
	}
}

// Allows returns the refusal that Apply would give, or nil.
func (s *Story) Allows(action Action) error {
	_, err := s.after(action)
	return err
}

func (s *Story) after(action Action) (Stage, error) {
	for _, t := range transitions() {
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
	event.When = time.Now().UTC().Truncate(time.Millisecond)
	if !stage.Approved() && lane != Done {
		s.Approval = nil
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
