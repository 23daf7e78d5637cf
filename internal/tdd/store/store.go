// Package store keeps the board in SQLite, for any number of processes at
// once. The file is opened for each call, so nothing is held between calls,
// and reading a board that does not exist creates nothing.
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
)

// Store is the board of one data folder.
type Store struct{ dir string }

// In returns the board of a data folder. It touches nothing.
func In(dataDir string) Store { return Store{dir: dataDir} }

// Path is the database file.
func (s Store) Path() string { return filepath.Join(s.dir, "board.db") }

// schemaVersion is stored as the file's user_version, which is 0 in a new file.
// A change to the schema needs a new version, and a migration in write.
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

// read runs a query in a transaction. It skips the query if there is no board yet.
func (s Store) read(ctx context.Context, query func(*sql.Tx) error) error {
	if _, err := os.Stat(s.Path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.transact(ctx, "mode=rw", func(tx *sql.Tx, version int) error {
		if version == 0 {
			return nil
		}
		return query(tx)
	})
}

// write makes a change, which is on the disk by the time it returns.
func (s Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	if err := datadir.Make(s.dir); err != nil {
		return err
	}
	return s.transact(ctx, "mode=rwc&_txlock=immediate", func(tx *sql.Tx, version int) error {
		if version == 0 {
			if _, err := tx.ExecContext(ctx, schema); err != nil {
				return err
			}
		}
		return change(tx)
	})
}

// transact uses SQLite's rollback journal. Unlike its write-ahead log, that
// leaves no files beside the board, and works on a network or read-only disk.
func (s Store) transact(ctx context.Context, options string, work func(tx *sql.Tx, version int) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", s.Path(), err)
		}
	}()
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.Path()), "/"),
		RawQuery: options + "&_busy_timeout=60000&_synchronous=EXTRA",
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
	if version > schemaVersion || version < 0 {
		return fmt.Errorf("the board has schema version %d, and this release reads up to %d; upgrade helix-bench", version, schemaVersion)
	}
	if err := work(tx, version); err != nil {
		return err
	}
	return tx.Commit()
}

// Setting returns a stored value, or "".
func (s Store) Setting(ctx context.Context, name string) (value string, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "SELECT coalesce(max(value), '') FROM settings WHERE name = ?", name).Scan(&value)
	})
	return value, err
}

// AddSetting stores a value unless there is one, and reports whether it did.
func (s Store) AddSetting(ctx context.Context, name, value string) (bool, error) {
	return s.exec(ctx, "INSERT OR IGNORE INTO settings VALUES (?, ?)", name, value)
}

// SetSetting stores a value in place of any other.
func (s Store) SetSetting(ctx context.Context, name, value string) error {
	_, err := s.exec(ctx, "INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
	return err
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
