package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// Store is the board of one data folder.
type Store struct{ dataDir string }

// In returns the board of a data folder. It touches nothing.
func In(dataDir string) Store { return Store{dataDir: dataDir} }

const fileName = "board.db"

// Path is the database file. It is in the data folder, unless that is a repository's default one,
// which `git clean` removes. Then it is in the git folder that the repository's worktrees share.
func (s Store) Path(ctx context.Context) string {
	if filepath.Base(s.dataDir) == ".helix-bench" {
		if shared, ok := gitrepo.SharedFolder(ctx, filepath.Dir(s.dataDir)); ok {
			return filepath.Join(shared, "helix-bench", fileName)
		}
	}
	return filepath.Join(s.dataDir, fileName)
}

// schemaVersion is stored as the file's user_version, which is 0 in a new file. Version 2 has the
// tables of version 1. Its records have more fields, which an earlier release would drop.
const (
	schemaVersion = 2
	setVersion    = "PRAGMA user_version = 2"
	schema        = `
		CREATE TABLE stories (
			position INTEGER PRIMARY KEY AUTOINCREMENT,
			id       TEXT NOT NULL UNIQUE,
			revision INTEGER NOT NULL,
			record   TEXT NOT NULL -- story.Story, as JSON
		) STRICT;
		CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT;
		CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`
)

const reading, writing = "mode=rw", "mode=rwc&_txlock=immediate"

// read runs a query in a transaction. It skips the query if there is no board yet.
func (s Store) read(ctx context.Context, query func(*sql.Tx) error) error {
	path := s.Path(ctx)
	if err := s.moveTo(ctx, path); err != nil {
		if !isEmpty(ctx, path) {
			return err
		}
		path = filepath.Join(s.dataDir, fileName) // on a read-only disk, it is read where it is
	}
	return transact(ctx, path, reading, query)
}

// write makes a change, which is on the disk by the time it returns.
func (s Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	path := s.Path(ctx)
	if err := s.moveTo(ctx, path); err != nil {
		return err
	}
	return transact(ctx, path, writing, change)
}

// moveTo takes all that a board in the data folder holds into the one at path. Such a board is of schema 1, or
// older than its repository. It is left empty and upgraded, so that an earlier release refuses it and starts no second board.
func (s Store) moveTo(ctx context.Context, path string) error {
	old := filepath.Join(s.dataDir, fileName)
	if old == path || isEmpty(ctx, old) {
		return nil
	}
	// The old file stays locked, and is emptied only once the new one has its content.
	return transact(ctx, old, writing, func(from *sql.Tx) error {
		if err := transact(ctx, path, writing, func(to *sql.Tx) error { return copyBoard(ctx, from, to) }); err != nil {
			return err
		}
		_, err := from.ExecContext(ctx, "DELETE FROM stories; DELETE FROM contents; DELETE FROM settings")
		return err
	})
}

// isEmpty reports whether a board is missing, or can be read and holds nothing.
func isEmpty(ctx context.Context, path string) bool {
	filled := false
	err := transact(ctx, path, reading, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM stories) OR EXISTS (SELECT 1 FROM settings)").Scan(&filled)
	})
	return err == nil && !filled
}

// copyBoard keeps the later revision of a story that both boards have, and the key of the one that it copies to.
func copyBoard(ctx context.Context, from, to *sql.Tx) error {
	return errors.Join(
		copyPairs(ctx, from, to, "SELECT id, record FROM stories ORDER BY position",
			`INSERT INTO stories (id, revision, record) VALUES (?1, ?2 ->> '$.revision', ?2) ON CONFLICT (id)
			DO UPDATE SET revision = excluded.revision, record = excluded.record WHERE excluded.revision > revision`),
		copyPairs(ctx, from, to, "SELECT digest, data FROM contents", "INSERT OR IGNORE INTO contents VALUES (?, CAST(? AS BLOB))"),
		copyPairs(ctx, from, to, "SELECT name, value FROM settings", "INSERT OR IGNORE INTO settings VALUES (?, ?)"),
	)
}

func copyPairs(ctx context.Context, from, to *sql.Tx, query, insert string) error {
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err has the cause
	for rows.Next() {
		var key, value string
		if err := rows.Scan(&key, &value); err != nil {
			return err
		}
		if _, err := to.ExecContext(ctx, insert, key, value); err != nil {
			return err
		}
	}
	return rows.Err()
}

// transact uses SQLite's rollback journal. Unlike its write-ahead log, that
// leaves no files beside the board, and works on a network or read-only disk.
func transact(ctx context.Context, path, mode string, work func(*sql.Tx) error) (err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && mode == reading {
		return nil
	}
	if mode == writing {
		if err := datadir.Make(filepath.Dir(path)); err != nil {
			return err
		}
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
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
		_, err = tx.ExecContext(ctx, schema+setVersion)
	case version < schemaVersion && mode == writing:
		_, err = tx.ExecContext(ctx, setVersion)
	}
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
