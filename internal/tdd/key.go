package tdd

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// KeyVariable is the environment variable that holds the reviewer's key.
const KeyVariable = "HELIX_BENCH_API_KEY"

const (
	keySetting = "reviewer_key"
	// A key that a person chose may be guessable, and an agent can read its hash.
	keyRounds = 50_000
)

// NewKey makes a key that cannot be guessed.
func NewKey() string { return "hb_" + strings.ToLower(rand.Text()) }

// OfferKey makes key the reviewer's if the board has none yet, and reports
// whether it did. Only its hash is stored.
func (b *Board) OfferKey(ctx context.Context, key string) (bool, error) {
	stored, err := b.store.Setting(ctx, keySetting)
	if key = strings.TrimSpace(key); err != nil || stored != "" || key == "" {
		return false, err
	}
	return b.store.Swap(ctx, keySetting, "", hashKey(key, rand.Text(), keyRounds))
}

// WithKey returns the reviewer, if key is theirs.
func (b *Board) WithKey(ctx context.Context, key, who string) (Reviewer, error) {
	if key = strings.TrimSpace(key); key == "" {
		return Reviewer{}, story.Refuse(story.Unauthorized, "the reviewer's key is missing")
	}
	stored, err := b.store.Setting(ctx, keySetting)
	if err != nil {
		return Reviewer{}, err
	}
	var salt string
	var rounds int
	if _, err := fmt.Sscanf(stored, "pbkdf2-sha256 %d %s", &rounds, &salt); err != nil ||
		subtle.ConstantTimeCompare([]byte(hashKey(key, salt, rounds)), []byte(stored)) != 1 {
		return Reviewer{}, story.Refuse(story.Unauthorized, "that is not this board's reviewer key")
	}
	return Reviewer{board: b, who: who}, nil
}

// ReplaceKey makes key the reviewer's. The old one stops working at once.
func (r Reviewer) ReplaceKey(ctx context.Context, key string) error {
	for {
		old, err := r.board.store.Setting(ctx, keySetting)
		if err != nil {
			return err
		}
		if done, err := r.board.store.Swap(ctx, keySetting, old, hashKey(strings.TrimSpace(key), rand.Text(), keyRounds)); done || err != nil {
			return err
		}
	}
}

func hashKey(key, salt string, rounds int) string {
	hash, err := pbkdf2.Key(sha256.New, key, []byte(salt), rounds, sha256.Size)
	if err != nil {
		panic(err) // only for a length that is out of range
	}
	return fmt.Sprintf("pbkdf2-sha256 %d %s %x", rounds, salt, hash)
}
