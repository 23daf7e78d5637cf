package tdd

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Reviewer is a person who has been recognised: by the key, or by answering a
// question on a terminal. Only a Reviewer passes a story through a checkpoint.
//
// Each method takes the revision of the story that the person saw, and refuses
// any other. Zero stands for whichever is current when the call is made.
type Reviewer struct {
	board *Board
	who   string
}

// AtTerminal returns the reviewer who has just confirmed on a terminal.
func (b *Board) AtTerminal(who string) Reviewer { return Reviewer{board: b, who: who} }

// Approve approves the test files as they were proposed.
func (r Reviewer) Approve(ctx context.Context, id string, seen int) (story.Story, error) {
	return r.pass(ctx, id, story.Approve, seen)
}

// Finish moves a reviewed story to Done.
func (r Reviewer) Finish(ctx context.Context, id string, seen int) (story.Story, error) {
	return r.pass(ctx, id, story.Finish, seen)
}

func (r Reviewer) pass(ctx context.Context, id string, action story.Action, seen int) (story.Story, error) {
	return r.board.change(ctx, id, func(s *story.Story) error {
		// If a change overtakes this call, what it left has not been seen either.
		seen = cmp.Or(seen, s.Revision)
		if err := cmp.Or(s.Allows(action), unseen(s, seen)); err != nil {
			return err
		}
		card := Card{Story: *s}
		if err := r.board.inspect(ctx, &card); err != nil {
			return err
		}
		if err := card.Allows(action); err != nil {
			return err
		}
		s.Early = card.Early
		return s.Take(action, r.who, "")
	})
}

// Reject sends a story back from either checkpoint, with a reason for the
// agent. It grants nothing, so it needs no Reviewer.
func (b *Board) Reject(ctx context.Context, id string, seen int, reason, who string) (story.Story, error) {
	reason = story.Tidy(reason)
	return b.change(ctx, id, func(s *story.Story) error {
		if err := cmp.Or(s.Allows(story.Reject), unseen(s, seen), story.Fits("the reason", reason)); err != nil {
			return err
		}
		if reason == "" {
			return story.Refuse(story.Invalid, "give a reason, so that the agent knows what to change")
		}
		return s.Take(story.Reject, who, reason)
	})
}

func unseen(s *story.Story, seen int) error {
	if seen == 0 || seen == s.Revision {
		return nil
	}
	return story.Refuse(story.Conflict, "story %s has changed since you saw it (revision %d, now %d); look at it again", s.ID, seen, s.Revision)
}
