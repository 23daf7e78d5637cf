package tdd

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"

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

// KeyVariable is the environment variable that holds the reviewer's key.
const KeyVariable = "HELIX_BENCH_API_KEY"

// A key that a person chose may be guessable, and an agent can read its hash.
const keyRounds = 50_000

// NewKey makes a key that cannot be guessed.
func NewKey() string { return "hb_" + strings.ToLower(rand.Text()) }

// OfferKey makes key the reviewer's if the board has none yet, and reports
// whether it did. Only its hash is stored.
func (b *Board) OfferKey(ctx context.Context, key string) (bool, error) {
	stored, err := b.store.Key(ctx)
	if err != nil || stored != "" || strings.TrimSpace(key) == "" {
		return false, err
	}
	return b.store.SetKey(ctx, hashKey(key, rand.Text(), keyRounds), false)
}

// WithKey returns the reviewer, if key is theirs.
func (b *Board) WithKey(ctx context.Context, key, who string) (Reviewer, error) {
	if strings.TrimSpace(key) == "" {
		return Reviewer{}, story.Refuse(story.Unauthorized, "the reviewer's key is missing")
	}
	stored, err := b.store.Key(ctx)
	if err != nil {
		return Reviewer{}, err
	}
	var salt string
	var rounds int
	_, err = fmt.Sscanf(stored, "pbkdf2-sha256 %d %s", &rounds, &salt)
	if err != nil || subtle.ConstantTimeCompare([]byte(hashKey(key, salt, rounds)), []byte(stored)) != 1 {
		return Reviewer{}, story.Refuse(story.Unauthorized, "that is not this board's reviewer key")
	}
	return Reviewer{board: b, who: who}, nil
}

// ReplaceKey makes key the reviewer's. The old one stops working at once.
func (r Reviewer) ReplaceKey(ctx context.Context, key string) error {
	_, err := r.board.store.SetKey(ctx, hashKey(key, rand.Text(), keyRounds), true)
	return err
}

func hashKey(key, salt string, rounds int) string {
	hash, err := pbkdf2.Key(sha256.New, strings.TrimSpace(key), []byte(salt), rounds, sha256.Size)
	if err != nil {
		panic(err) // only for a length that is out of range
	}
	return fmt.Sprintf("pbkdf2-sha256 %d %s %x", rounds, salt, hash)
}
