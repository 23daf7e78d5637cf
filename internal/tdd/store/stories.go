package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// All returns the stories in the order in which they were added.
func (s Store) All(ctx context.Context) (stories []story.Story, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		stories, err = find(ctx, tx, "true")
		return err
	})
	return stories, err
}

// Get returns one story.
func (s Store) Get(ctx context.Context, id string) (story.Story, error) {
	var found []story.Story
	err := s.read(ctx, func(tx *sql.Tx) (err error) {
		found, err = find(ctx, tx, "id = ?", strings.ToLower(strings.TrimSpace(id)))
		return err
	})
	switch {
	case err != nil:
		return story.Story{}, err
	case len(found) == 0:
		return story.Story{}, story.Refuse(story.Unknown, "unknown story %q", id)
	}
	return found[0], nil
}

func find(ctx context.Context, tx *sql.Tx, where string, args ...any) ([]story.Story, error) {
	rows, err := tx.QueryContext(ctx, "SELECT record FROM stories WHERE "+where+" ORDER BY position", args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the cause
	var stories []story.Story
	for rows.Next() {
		var record []byte
		var one story.Story
		if err := errors.Join(rows.Scan(&record), json.Unmarshal(record, &one)); err != nil {
			return nil, err
		}
		stories = append(stories, one)
	}
	return stories, rows.Err()
}

// Add stores new stories, all or none. For one whose source is on the board
// already, it returns the story that is there.
func (s Store) Add(ctx context.Context, stories ...story.Story) (stored []story.Story, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		for _, one := range stories {
			if one, err = add(ctx, tx, one); err != nil {
				return err
			}
			stored = append(stored, one)
		}
		return nil
	})
	return stored, err
}

func add(ctx context.Context, tx *sql.Tx, one story.Story) (story.Story, error) {
	if from := one.Source; from.Path != "" {
		twins, err := find(ctx, tx, "record ->> '$.source.path' = ? AND coalesce(record ->> '$.source.part', '') = ?", from.Path, from.Part)
		if err != nil {
			return one, err
		} else if len(twins) > 0 {
			return twins[0], nil
		}
	}
	record, err := json.Marshal(one)
	if err == nil {
		_, err = tx.ExecContext(ctx, "INSERT INTO stories (id, revision, record) VALUES (?, ?, ?)", one.ID, one.Revision, string(record))
	}
	return one, err
}

// Change reads a story, lets change alter it, and stores it. No lock is held
// meanwhile, since change may run git and its hooks. If another process got
// there first, change is called again on what that one left.
func (s Store) Change(ctx context.Context, id string, change func(*story.Story) error) (story.Story, error) {
	for {
		one, err := s.Get(ctx, id)
		if err != nil {
			return one, err
		}
		read := one.Revision
		if err := change(&one); err != nil || one.Revision == read {
			return one, err
		}
		if stored, err := s.replace(ctx, one, read); stored || err != nil {
			return one, err
		}
	}
}

func (s Store) replace(ctx context.Context, one story.Story, revision int) (stored bool, err error) {
	record, err := json.Marshal(one)
	if err != nil {
		return false, err
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		stored, err = changed(tx.ExecContext(ctx,
			"UPDATE stories SET revision = ?, record = ? WHERE id = ? AND revision = ?", one.Revision, string(record), one.ID, revision))
		return err
	})
	return stored, err
}

// Keep stores the contents of proposed files, by their digests.
func (s Store) Keep(ctx context.Context, contents map[string]string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for digest, data := range contents {
			if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO contents VALUES (?, CAST(? AS BLOB))", digest, data); err != nil {
				return err
			}
		}
		return nil
	})
}

// Contents returns each of the files as it was proposed.
func (s Store) Contents(ctx context.Context, tests []story.Test) ([]string, error) {
	contents := make([]string, len(tests))
	return contents, s.read(ctx, func(tx *sql.Tx) error {
		for i, test := range tests {
			if err := tx.QueryRowContext(ctx, "SELECT data FROM contents WHERE digest = ?", test.Digest).Scan(&contents[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
