package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/database"
)

func sqlSteps() []definition {
	const table = "the (table {table:word}|{table:word} table)"
	rows := func(pattern, example string, look lookFunc) definition {
		return claim(table+pattern, example, holds, look).validatedBy(validateRows)
	}
	return []definition{
		rows(" (be~|contain~ exactly)", `the table "orders" should be:`, lookForOnlyRows).with(takesTable),
		claim(table+" (remain~|stay~|be~) unchanged", `the table "orders" should remain unchanged`, holds, lookForNoChange).with(steady),
		rows(" (contain~|have~|include~) a row (with|where) {conditions:rest}",
			`the orders table contains a row with email "ann@example.com" and total 1500`, lookForRows),
		rows(" (contain~|have~|include~) [[these|the|the following] rows]",
			"the orders table contains these rows:", lookForRows).with(takesTable),
		subject(table, `the table "orders" should have 2 rows`, lookAtQuery).validatedBy(validateTable),
		subject("the [result of the] [SQL] query {query}",
			`the query "select count(*) from orders" returns 2`, lookAtQuery).validatedBy(validateQuery),
	}
}

func validateQuery(c Call) error {
	if variable.MatchString(c.text("query")) {
		return nil
	}
	_, err := database.Single(c.text("query"))
	return err
}

func validateTable(c Call) error {
	if c.test != counts && c.test != isEmpty {
		return errors.New("a table can be empty or unchanged, have a number of rows, or contain a row with some values")
	}
	return nil
}

// query asks the database, or else Tidewave, and shows the answer.
func (w *World) query(ctx context.Context, query string) (rows database.Rows, err error) {
	address, err := w.expand(w.settings.Database)
	if err == nil {
		query, err = database.Single(query)
	}
	switch {
	case err != nil:
	case address != "":
		address = SQLiteFile(address)
		if !strings.Contains(address, "://") {
			address = w.path(address)
		}
		w.show("sql", query)
		rows, err = database.Query(ctx, address, query)
	case w.settings.Tidewave:
		w.show("tidewave execute_sql_query", query)
		rows, err = w.tidewaveQuery(ctx, query)
	default:
		err = errors.New(`nothing says where the database is; set qa.database, or begin with: Given the database is "PATH OR URL"`)
	}
	w.settings.Secrets.LearnRows(slices.Concat([][]string{rows.Columns}, rows.Values))
	if err == nil {
		w.evidence.Text += "\n" + rows.String()
	}
	return rows, err
}

// SQLiteFile drops the scheme from an sqlite: address.
func SQLiteFile(address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, "sqlite://"), "sqlite:")
}

// lookAtQuery reads a result as lines, with " | " between the cells of each.
func lookAtQuery(ctx context.Context, w *World, c Call) (observation, error) {
	what, query := "the result of the query", c.text("query")
	if c.has("table") {
		what, query = fmt.Sprintf("the table %q", c.text("table")), "SELECT * FROM "+identifier(c.text("table"))
	}
	rows, err := w.query(ctx, query)
	onlyCounts := c.test == counts || c.test == isEmpty
	seen := observation{what: what, rows: &rows.Count, holds: rows.Count > 0 || onlyCounts}
	for _, row := range rows.Values {
		seen.text += strings.Join(row, " | ") + "\n"
	}
	// SQLite keeps a boolean as a number.
	cell := strings.TrimSpace(seen.text)
	word := cmp.Or(map[string]string{"1": "true", "0": "false"}[cell], cell)
	if want := c.values["value"]; !want.Quoted && strings.EqualFold(want.Text, word) {
		seen.aliases = []string{want.Text}
	}
	seen.null = cell == database.Null
	if seen.null {
		seen.aliases = append(seen.aliases, "null")
	}
	if err == nil && rows.Count > len(rows.Values) && !onlyCounts {
		err = fmt.Errorf("only %d of the query's %d rows can be read; narrow it", len(rows.Values), rows.Count)
	}
	return seen, err
}
