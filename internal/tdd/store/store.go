// Package store keeps the board in SQLite, for any number of processes at
// once. The file is opened for each call, so nothing is held between calls,
// and reading a board that does not exist creates nothing.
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

// Key returns the hash of the reviewer's key, or "".
func (s Store) Key(ctx context.Context) (hash string, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "SELECT coalesce(max(value), '') FROM settings WHERE name = 'reviewer_key'").Scan(&hash)
	})
	return hash, err
}

// SetKey stores the hash if there is none or replace is set, and reports whether it did.
func (s Store) SetKey(ctx context.Context, hash string, replace bool) (bool, error) {
	const insert = "INSERT INTO settings VALUES ('reviewer_key', ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE ?"
	var rows int64
	err := s.write(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, insert, hash, replace)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	return rows > 0, err
}

// All returns the stories in the order in which they were added.
func (s Store) All(ctx context.Context) ([]story.Story, error) { return s.where(ctx, "true") }

// Waiting returns the stories that wait for a person.
func (s Store) Waiting(ctx context.Context) ([]story.Story, error) {
	return s.where(ctx, "record ->> '$.workflow_stage' IN (?, ?)", string(story.TestsProposed), string(story.Review))
}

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
	_, err := tx.ExecContext(ctx, "INSERT INTO stories (id, revision, record) VALUES (?, ?, ?)", one.ID, one.Revision, encode(one))
	return one, err
}

// Change reads a story, lets change alter it, and stores it. No lock is held
// meanwhile, since change may run git and its hooks. If another process changed
// the story in that time, change is called again on what that one stored.
func (s Store) Change(ctx context.Context, id string, change func(*story.Story) error) (story.Story, error) {
	for {
		one, err := s.Get(ctx, id)
		if err != nil {
			return one, err
		}
		read := encode(one)
		if err := change(&one); err != nil || encode(one) == read {
			return one, err
		}
		stored := false
		err = s.write(ctx, func(tx *sql.Tx) error {
			now, err := find(ctx, tx, "id = ?", one.ID)
			if err != nil || len(now) == 0 || encode(now[0]) != read {
				return err
			}
			stored = true
			return put(ctx, tx, one)
		})
		if stored || err != nil {
			return one, err
		}
	}
}

// Restore stores stories as they are, all or none, with the contents of their proposed files.
func (s Store) Restore(ctx context.Context, stories []story.Story, contents map[string]string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, one := range stories {
			if err := put(ctx, tx, one); err != nil {
				return err
			}
		}
		return addContents(ctx, tx, contents)
	})
}

// put adds a story, or replaces the one that has its id.
func put(ctx context.Context, tx *sql.Tx, one story.Story) error {
	const upsert = `INSERT INTO stories (id, revision, record) VALUES (?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, record = excluded.record`
	_, err := tx.ExecContext(ctx, upsert, one.ID, one.Revision, encode(one))
	return err
}

func encode(one story.Story) string {
	record, _ := json.Marshal(one) // it holds nothing that JSON cannot
	return string(record)
}

// AddContents stores the contents of proposed files, by their digests.
func (s Store) AddContents(ctx context.Context, contents map[string]string) error {
	return s.write(ctx, func(tx *sql.Tx) error { return addContents(ctx, tx, contents) })
}

func addContents(ctx context.Context, tx *sql.Tx, contents map[string]string) error {
	for digest, data := range contents {
		if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO contents VALUES (?, CAST(? AS BLOB))", digest, data); err != nil {
			return err
		}
	}
	return nil
}

// Contents returns the files as they were proposed, by their digests. One that an import came without is left out.
func (s Store) Contents(ctx context.Context, tests []story.Test) (map[string]string, error) {
	contents := map[string]string{}
	return contents, s.read(ctx, func(tx *sql.Tx) error {
		for _, test := range tests {
			var data string
			err := tx.QueryRowContext(ctx, "SELECT data FROM contents WHERE digest = ?", test.Digest).Scan(&data)
			if err == nil {
				contents[test.Digest] = data
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
}
