package database

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgres is the URL of a server.
type postgres string

// Query runs in a read-only transaction that is never committed. The extended
// protocol takes one statement only, so the query cannot end that transaction.
func (address postgres) Query(ctx context.Context, query string) (Rows, error) {
	conn, err := pgconn.Connect(ctx, string(address))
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
	case kind == boolean && string(value) == "t":
		return "true"
	case kind == boolean:
		return "false"
	}
	return string(value)
}
