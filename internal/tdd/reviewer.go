package tdd

import (
	"cmp"
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
	"strings"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Reviewer is a person who gave the key, or confirmed on a terminal.
// Only a Reviewer passes a story through a checkpoint.
type Reviewer struct {
	board *Board
	who   string
	// overrules is true of one who may pass a story that Card.Doubt speaks against.
	overrules bool
}

// AtTerminal returns the reviewer who has just confirmed on a terminal.
func (b *Board) AtTerminal(who string) Reviewer { return Reviewer{board: b, who: who} }

// Anyway is what a person types on a terminal to overrule a doubt. No key that is pressed out of habit does that.
const Anyway = "anyway"

// Overruling returns the reviewer who has been told of a doubt, and typed Anyway. The key needs no such answer.
func (r Reviewer) Overruling() Reviewer {
	r.overrules = true
	return r
}

// CardFor returns the card of a story that may be passed through a checkpoint. It first runs the
// tests if they have no result that counts, as after a rebase.
func (b *Board) CardFor(ctx context.Context, id string, action story.Action) (Card, error) {
	card, err := b.Card(ctx, id)
	if err != nil {
		return card, err
	}
	if card.AwaitsRun(action) {
		if _, err := b.runAgain(ctx, card, io.Discard); err != nil {
			return card, err
		}
		if card, err = b.Card(ctx, id); err != nil {
			return card, err
		}
	}
	return card, card.Allows(action)
}

// Accept passes a story through a checkpoint: action is story.Approve or story.Finish.
// It refuses any revision but the one that was seen, for which nil stands for the current one.
func (r Reviewer) Accept(ctx context.Context, id string, action story.Action, seen *int) (story.Story, error) {
	first, err := r.board.CardFor(ctx, id, action)
	if err != nil {
		return story.Story{}, err
	}
	// Change calls its function again after a concurrent change, which nobody has seen.
	seen = cmp.Or(seen, &first.Revision)
	return r.board.store.Change(ctx, id, func(s *story.Story) error {
		card, err := r.board.inspect(ctx, s)
		if err != nil {
			return err
		}
		if err := cmp.Or(checkDecision(s, action, seen), card.Allows(action)); err != nil {
			return err
		}
		if action == story.Approve {
			s.Terms = story.Terms{RunTests: card.settings.RunsTests(), Require: card.settings.Require}
		}
		doubt := card.Doubt(action)
		switch {
		case doubt == "":
			return s.Apply(action, r.who, "")
		case !r.overrules:
			return story.Refuse(story.Conflict, "%s; read the card again", doubt)
		}
		return s.Apply(action, r.who, "although "+doubt)
	})
}

// Reject sends a story back from either checkpoint, with a reason for the
// agent. It grants nothing, so it needs no Reviewer.
func (b *Board) Reject(ctx context.Context, id string, seen *int, reason, who string) (story.Story, error) {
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
		_, _ = b.inspect(ctx, s) // to note early source; a repository that cannot be read does not stop a refusal
		return s.Apply(story.Reject, who, reason)
	})
}

func checkDecision(s *story.Story, action story.Action, seen *int) error {
	if err := s.Allows(action); err != nil || seen == nil || *seen == s.Revision {
		return err
	}
	return story.Refuse(story.Conflict,
		"story %s has changed since you saw it (revision %d, now %d); read it again", s.ID, *seen, s.Revision)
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
	return Reviewer{board: b, who: who, overrules: true}, nil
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
