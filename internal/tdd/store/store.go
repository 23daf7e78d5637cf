// Package store keeps the board in SQLite, for any number of processes at
// once. The file is opened for each call, so nothing is held between calls,
// and reading a board that does not exist creates nothing.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Store is the board of one data folder.
type Store struct{ dir string }

// In returns the board of a data folder. It touches nothing.
func In(dataDir string) Store { return Store{dir: dataDir} }

// Path is the database file.
func (s Store) Path() string { return filepath.Join(s.dir, "board.db") }

// schemaVersion is stored as the file's user_version, which is 0 in a new file.
// A change to the schema needs a new version, and a migration in transact.
const (
	schemaVersion = 1
	schema        = `
		CREATE TABLE stories (
			position INTEGER PRIMARY KEY AUTOINCREMENT,
			id       TEXT NOT NULL UNIQUE,
			revision INTEGER NOT NULL,
			record   TEXT NOT NULL -- story.Story, as JSON
		) STRICT;
		CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT;
		CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
		PRAGMA user_version = 1`
)

const reading, writing = "mode=rw", "mode=rwc&_txlock=immediate"

// read runs a query in a transaction. It skips the query if there is no board yet.
func (s Store) read(ctx context.Context, query func(*sql.Tx) error) error {
	if _, err := os.Stat(s.Path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.transact(ctx, reading, query)
}

// write makes a change, which is on the disk by the time it returns.
func (s Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	if err := datadir.Make(s.dir); err != nil {
		return err
	}
	return s.transact(ctx, writing, change)
}

// transact uses SQLite's rollback journal. Unlike its write-ahead log, that
// leaves no files beside the board, and works on a network or read-only disk.
func (s Store) transact(ctx context.Context, mode string, work func(*sql.Tx) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", s.Path(), err)
		}
	}()
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.Path()), "/"),
		RawQuery: mode + "&_busy_timeout=60000&_synchronous=EXTRA",
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // only the commit's error matters
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	var version int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	switch {
	case version > schemaVersion || version < 0:
		return fmt.Errorf("the board has schema version %d, and this release reads up to %d; upgrade helix-bench", version, schemaVersion)
	case version == 0 && mode == reading:
		return nil
	case version == 0:
		if _, err := tx.ExecContext(ctx, schema); err != nil {
			return err
		}
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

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
	return s.exec(ctx, insert, hash, replace)
}

// exec runs one statement, and reports whether it changed a row.
func (s Store) exec(ctx context.Context, statement string, args ...any) (bool, error) {
	var rows int64
	err := s.write(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		if err == nil {
			rows, err = result.RowsAffected()
		}
		return err
	})
	return rows > 0, err
}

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
