package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// All returns the stories in the order in which they were added.
func (s Store) All(ctx context.Context) ([]story.Story, error) { return s.where(ctx, "true") }

// Get returns one story.
func (s Store) Get(ctx context.Context, id string) (story.Story, error) {
	found, err := s.where(ctx, "id = ?", strings.ToLower(strings.TrimSpace(id)))
	if err != nil {
		return story.Story{}, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	all, _ := s.All(ctx) // only for the suggestion
	var ids []string
	for _, one := range all {
		ids = append(ids, one.ID)
	}
	if nearest, ok := suggest.Nearest(id, ids); ok {
		return story.Story{}, story.Refuse(story.Unknown, "unknown story %q; did you mean %q?", id, nearest)
	}
	return story.Story{}, story.Refuse(story.Unknown, "unknown story %q", id)
}

func (s Store) where(ctx context.Context, condition string, args ...any) (stories []story.Story, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		stories, err = find(ctx, tx, condition, args...)
		return err
	})
	return stories, err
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
		known, err := find(ctx, tx, "record ->> '$.source.path' = ? AND coalesce(record ->> '$.source.part', '') = ?", from.Path, from.Part)
		if err != nil {
			return one, err
		}
		if len(known) > 0 {
			return known[0], nil
		}
	}
	record, err := json.Marshal(one)
	if err == nil {
		_, err = tx.ExecContext(ctx, "INSERT INTO stories (id, revision, record) VALUES (?, ?, ?)", one.ID, one.Revision, string(record))
	}
	return one, err
}

// Change reads a story, lets change alter it, and stores it. No lock is held
// meanwhile, since change may run git and its hooks. If another process changed
// the story in that time, change is called again on the new revision.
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
		record, err := json.Marshal(one)
		if err != nil {
			return one, err
		}
		const update = "UPDATE stories SET revision = ?, record = ? WHERE id = ? AND revision = ?"
		if stored, err := s.exec(ctx, update, one.Revision, string(record), one.ID, read); stored || err != nil {
			return one, err
		}
	}
}

// AddContents stores the contents of proposed files, by their digests.
func (s Store) AddContents(ctx context.Context, contents map[string]string) error {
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
