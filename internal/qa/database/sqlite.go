package database

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// sqlite is the path of a file. It is opened for each query, since an app may replace it.
type sqlite string

func (path sqlite) Query(ctx context.Context, query string) (Rows, error) {
	if _, err := os.Stat(string(path)); err != nil {
		return Rows{}, disk.PathError(string(path), err)
	}
	address := url.URL{Scheme: "file", Path: string(path), RawQuery: "mode=ro&_pragma=query_only(1)&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return Rows{}, err
	}
	defer func() { _ = db.Close() }()
	found, err := db.QueryContext(ctx, query)
	if err != nil {
		return Rows{}, err
	}
	defer func() { _ = found.Close() }()
	var rows Rows
	if rows.Columns, err = found.Columns(); err != nil {
		return rows, err
	}
	for found.Next() {
		row, into := make([]string, len(rows.Columns)), make([]any, len(rows.Columns))
		for i := range row {
			into[i] = (*cell)(&row[i])
		}
		if err := found.Scan(into...); err != nil {
			return rows, err
		}
		rows.add(row)
	}
	return rows, found.Err()
}

// cell scans any value as text.
type cell string

func (c *cell) Scan(value any) error {
	text := sql.NullString{String: Null}
	switch value := value.(type) {
	case nil:
	case float64:
		text.String = strconv.FormatFloat(value, 'f', -1, 64)
	case time.Time:
		// The driver parses what a column declares as a date.
		text.String = strings.TrimSuffix(value.Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
	default:
		if err := text.Scan(value); err != nil {
			return err
		}
	}
	*c = cell(text.String)
	return nil
}
