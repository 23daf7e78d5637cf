// Package database reads rows from SQLite and PostgreSQL, and never writes.
package database

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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

// Reader answers queries that have passed Single.
type Reader interface {
	Query(ctx context.Context, query string) (Rows, error)
}

// Open returns the reader for a postgres:// URL, or for the path of an SQLite file.
func Open(address string) (Reader, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	switch {
	case scheme == "postgres", scheme == "postgresql":
		return postgres(address), nil
	case isURL:
		return nil, fmt.Errorf("a database is a postgres:// URL or the path of an SQLite file, and not a %s:// URL", scheme)
	}
	return sqlite(address), nil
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
