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
	if err != nil || stored != "" || strings.TrimSpace(key) == "" {
		return false, err
	}
	return b.store.AddSetting(ctx, keySetting, hashKey(key, rand.Text(), keyRounds))
}

// WithKey returns the reviewer, if key is theirs.
func (b *Board) WithKey(ctx context.Context, key, who string) (Reviewer, error) {
	if strings.TrimSpace(key) == "" {
		return Reviewer{}, story.Refuse(story.Unauthorized, "the reviewer's key is missing")
	}
	stored, err := b.store.Setting(ctx, keySetting)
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
	return r.board.store.SetSetting(ctx, keySetting, hashKey(key, rand.Text(), keyRounds))
}

func hashKey(key, salt string, rounds int) string {
	hash, err := pbkdf2.Key(sha256.New, strings.TrimSpace(key), []byte(salt), rounds, sha256.Size)
	if err != nil {
		panic(err) // only for a length that is out of range
	}
	return fmt.Sprintf("pbkdf2-sha256 %d %s %x", rounds, salt, hash)
}
