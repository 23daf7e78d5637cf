package tdd

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Reviewer is a person who gave the key, or confirmed on a terminal.
// Only a Reviewer passes a story through a checkpoint.
type Reviewer struct {
	board *Board
	who   string
}

// AtTerminal returns the reviewer who has just confirmed on a terminal.
func (b *Board) AtTerminal(who string) Reviewer { return Reviewer{board: b, who: who} }

// Accept passes a story through a checkpoint: action is story.Approve or story.Finish.
// It refuses any revision but the one that was seen. Zero stands for the current one.
func (r Reviewer) Accept(ctx context.Context, id string, action story.Action, seen int) (story.Story, error) {
	return r.board.store.Change(ctx, id, func(s *story.Story) error {
		// Change calls this again after a concurrent change, which nobody has seen.
		seen = cmp.Or(seen, s.Revision)
		if err := checkDecision(s, action, seen); err != nil {
			return err
		}
		card := Card{Story: *s}
		if err := r.board.inspect(ctx, &card); err != nil {
			return err
		}
		if err := card.Allows(action); err != nil {
			return err
		}
		s.EarlySource = card.EarlySource
		return s.Apply(action, r.who, "")
	})
}

// Reject sends a story back from either checkpoint, with a reason for the
// agent. It grants nothing, so it needs no Reviewer.
func (b *Board) Reject(ctx context.Context, id string, seen int, reason, who string) (story.Story, error) {
	if err := story.CheckText("the reason", reason); err != nil {
		return story.Story{}, err
	}
	reason = story.Normalize(reason)
	return b.store.Change(ctx, id, func(s *story.Story) error {
		if err := checkDecision(s, story.Reject, seen); err != nil {
			return err
		}
		if reason == "" {
			return story.Refuse(story.Invalid, "give a reason, so that the agent knows what to change")
		}
		return s.Apply(story.Reject, who, reason)
	})
}

func checkDecision(s *story.Story, action story.Action, seen int) error {
	if err := s.Allows(action); err != nil || seen == 0 || seen == s.Revision {
		return err
	}
	return story.Refuse(story.Conflict,
		"story %s has changed since you saw it (revision %d, now %d); read it again", s.ID, seen, s.Revision)
}
