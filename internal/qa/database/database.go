// Package database reads rows from SQLite and PostgreSQL, and never writes.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	_ "modernc.org/sqlite" // the driver

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// maxRows bounds what is kept of a result. The other rows are only counted.
const maxRows = 1000

// Null is how a missing value reads.
const Null = "NULL"

// Rows is the result of a query, as text.
type Rows struct {
	Columns []string
	// Values may be the first of more rows, all of which Count counts.
	Values [][]string
	Count  int
}

func (r *Rows) add(row []string) {
	r.Count++
	if r.Count <= maxRows {
		r.Values = append(r.Values, row)
	}
}

// String is a table for a person to read.
func (r Rows) String() string {
	var out strings.Builder
	for _, row := range slices.Concat([][]string{r.Columns}, r.Values[:min(len(r.Values), 20)]) {
		out.WriteString(strings.Join(row, " | ") + "\n")
	}
	return fmt.Sprintf("%s(rows: %d)", out.String(), r.Count)
}

// Query asks a postgres:// URL, or the SQLite file at a path. The query must have passed Single.
func Query(ctx context.Context, address, query string) (Rows, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	switch {
	case scheme == "postgres", scheme == "postgresql":
		return queryPostgres(ctx, address, query)
	case isURL:
		return Rows{}, fmt.Errorf("a database is a postgres:// URL or the path of an SQLite file, and not a %s:// URL", scheme)
	}
	return querySQLite(ctx, address, query)
}

// Single returns a query without its comments and closing semicolon. It
// refuses all but one statement that reads.
func Single(query string) (string, error) {
	lexeme := regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/`)
	query = lexeme.ReplaceAllStringFunc(query, func(text string) string {
		if text[0] == '-' || text[0] == '/' {
			return " "
		}
		return text
	})
	query = strings.TrimSpace(strings.TrimRight(query, "; \t\n"))
	if strings.Contains(lexeme.ReplaceAllString(query, ""), ";") {
		return "", errors.New("a query is a single statement")
	}
	if !regexp.MustCompile(`(?i)^(select|with|values|table)\b`).MatchString(query) {
		return "", errors.New("SQL steps only read, so a query starts with SELECT or WITH; write with a command step")
	}
	return query, nil
}

// queryPostgres runs in a read-only transaction that is never committed. The extended
// protocol takes one statement only, so the query cannot end that transaction.
func queryPostgres(ctx context.Context, address, query string) (Rows, error) {
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		return Rows{}, err
	}
	defer func() { _ = conn.Close(ctx) }()
	if err := conn.Exec(ctx, "BEGIN READ ONLY").Close(); err != nil {
		return Rows{}, err
	}
	var rows Rows
	result := conn.ExecParams(ctx, query, nil, nil, nil, nil)
	fields := result.FieldDescriptions()
	for _, field := range fields {
		rows.Columns = append(rows.Columns, field.Name)
	}
	for result.NextRow() {
		row := make([]string, len(fields))
		for i, value := range result.Values() {
			row[i] = postgresText(value, fields[i].DataTypeOID)
		}
		rows.add(row)
	}
	_, err = result.Close()
	return rows, err
}

func postgresText(value []byte, kind uint32) string {
	const boolean = 16
	switch {
	case value == nil:
		return Null
	case kind == boolean:
		return strconv.FormatBool(string(value) == "t")
	}
	return string(value)
}

// querySQLite opens the file each time, since an app may replace it.
func querySQLite(ctx context.Context, path, query string) (Rows, error) {
	if _, err := os.Stat(path); err != nil {
		return Rows{}, disk.PathError(path, err)
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_pragma=query_only(1)&_pragma=busy_timeout(5000)"}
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
	switch value := value.(type) {
	case nil:
		*c = Null
	case []byte:
		*c = cell(value)
	case float64:
		*c = cell(strconv.FormatFloat(value, 'f', -1, 64))
	case time.Time: // the driver parses what a column declares as a date
		*c = cell(strings.TrimSuffix(value.Format("2006-01-02 15:04:05.999999999"), " 00:00:00"))
	default:
		*c = cell(fmt.Sprint(value))
	}
	return nil
}
