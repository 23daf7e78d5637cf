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
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Store is the board of one data folder.
type Store struct{ dir string }

// In returns the board of a data folder. It touches nothing.
func In(dataDir string) Store { return Store{dir: dataDir} }

// Path is the database file.
func (s Store) Path() string { return filepath.Join(s.dir, "board.db") }

// migrations lead from each schema version to the next, and the version is
// their number. Add to the end; never change one that has been released.
func migrations() []string {
	return []string{`
		CREATE TABLE stories (
			position INTEGER PRIMARY KEY AUTOINCREMENT,
			id       TEXT NOT NULL UNIQUE,
			revision INTEGER NOT NULL,
			record   TEXT NOT NULL -- story.Story, as JSON
		) STRICT;
		CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT;
		CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`,
	}
}

// errOutdated means that a reader met a schema which a writer must bring up to date.
var errOutdated = errors.New("outdated schema")

// read runs a query in a transaction. With no board yet, it does not run it.
func (s Store) read(ctx context.Context, query func(*sql.Tx) error) error {
	if _, err := os.Stat(s.Path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := s.transact(ctx, "mode=rw", func(tx *sql.Tx, version int) error {
		switch {
		case version == 0:
			return nil
		case version < len(migrations()):
			return errOutdated
		}
		return query(tx)
	})
	if errors.Is(err, errOutdated) {
		return s.write(ctx, query)
	}
	return err
}

// write makes a change, which is on the disk by the time it returns.
func (s Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	if err := datadir.Make(s.dir); err != nil {
		return err
	}
	return s.transact(ctx, "mode=rwc&_txlock=immediate", func(tx *sql.Tx, version int) error {
		for i, migration := range migrations()[version:] {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", migration, version+i+1)); err != nil {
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
		if _, refused := errors.AsType[*story.Refusal](err); err != nil && !refused {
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
	defer func() { _ = db.Close() }() // the commit has settled the outcome
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	var version int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if known := len(migrations()); version > known || version < 0 {
		return fmt.Errorf("the board has schema version %d, and this helix-bench reads up to %d; upgrade helix-bench", version, known)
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

// Swap stores a value if the stored one is still old, and reports whether it was.
func (s Store) Swap(ctx context.Context, name, old, value string) (swapped bool, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		swapped, err = changed(tx.ExecContext(ctx,
			"INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value = ?3", name, value, old))
		return err
	})
	return swapped, err
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}
