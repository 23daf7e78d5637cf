package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/database"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
	"github.com/helix-bench/helix-bench/internal/qa/tidewave"
)

const theTable = "the (table {table:word}|{table:word} table)"

func sqlSteps() []definition {
	return []definition{
		rowCheck(" (contain~|have~|include~) a row (with|where) {conditions:rest}",
			`the orders table contains a row with email "ann@example.com" and total 1500`, 0, (*World).lookForRows),
		rowCheck(" (contain~|have~|include~) [[these|the|the following] rows]",
			"the orders table contains these rows:", dataTable, (*World).lookForRows),
		{pattern: theTable, example: `the table "orders" should have 2 rows`, validate: validateTable, look: (*World).lookAtQuery},
		{
			pattern: "the [result of the] [SQL] query {query}", example: `the query "select count(*) from orders" returns 2`,
			validate: validateQuery, look: (*World).lookAtQuery,
		},
	}
}

func rowCheck(pattern, example string, takes attachment, look lookFunc) definition {
	return definition{pattern: theTable + pattern, example: example, takes: takes, implies: holds, validate: validateRows, look: look}
}

func tidewaveSteps() []definition {
	return []definition{
		{pattern: "I evaluate [{code}]", example: "I evaluate `Shop.Seeds.run()`", slot: "code", takes: docString, act: (*World).evaluate},
		subject("(the [Elixir] expression|evaluating) {code}", "the expression `Shop.total(1)` returns 1500", (*World).lookAtValue),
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

func validateRows(c Call) error {
	_, err := wantedRows(c)
	return err
}

// condition is a column with the value that it should have.
type condition struct {
	column string
	value  phrase.Value
}

func wantedRows(c Call) ([][]condition, error) {
	var rows [][]condition
	for _, cells := range c.Step.Table[min(1, len(c.Step.Table)):] {
		var row []condition
		for i, cell := range cells {
			row = append(row, condition{c.Step.Table[0][i], phrase.Value{Text: cell}})
		}
		rows = append(rows, row)
	}
	if c.Step.Table != nil && len(rows) == 0 {
		return nil, errors.New("this table needs the names of columns, and at least one row below them")
	} else if c.Step.Table != nil {
		return rows, nil
	}
	var row []condition
	pattern := mustCompile("{column:word} [=|is|of|equal to] {value}")
	for _, part := range phrase.Rest(c.values["conditions"]).Split() {
		values, ok := pattern.Match(part)
		if !ok {
			return nil, errors.New(`a row is described as: COLUMN "value" and COLUMN 42`)
		}
		row = append(row, condition{values["column"].Text, values["value"]})
	}
	return [][]condition{row}, nil
}

func identifier(name string) string {
	return `"` + strings.NewReplacer(`"`, `""`, ".", `"."`).Replace(name) + `"`
}

// sql compares in a way that both databases take. The column is qualified,
// since SQLite would read an unknown one as a string.
func (c condition) sql() string {
	column, text := "t."+identifier(c.column), "'"+strings.ReplaceAll(c.value.Text, "'", "''")+"'"
	stored := text
	switch strings.ToLower(c.value.String()) {
	case "null":
		return column + " IS NULL"
	case "true":
		stored = "'1'"
	case "false":
		stored = "'0'"
	}
	return fmt.Sprintf("(%s = %s OR CAST(%[1]s AS TEXT) = %[3]s)", column, text, stored)
}

func (w *World) query(ctx context.Context, query string) (database.Rows, Evidence, error) {
	reader, tool, err := w.database()
	if err == nil {
		query, err = database.Single(query)
	}
	if err != nil {
		return database.Rows{}, Evidence{}, err
	}
	rows, err := reader.Query(ctx, query)
	w.settings.Secrets.LearnRows(slices.Concat([][]string{rows.Columns}, rows.Values))
	if err == nil {
		query += "\n" + rows.String()
	}
	return rows, Evidence{Tool: tool, Text: query}, err
}

var errNoDatabase = errors.New(`nothing says where the database is; set qa.database, or begin with: Given the database is "PATH OR URL"`)

func (w *World) database() (reader database.Reader, tool string, err error) {
	address, err := w.expand(w.settings.Database)
	switch {
	case err != nil:
		return nil, "", err
	case address == "" && w.settings.Tidewave:
		address, err = w.address("")
		return tidewave.Client(address), "tidewave execute_sql_query", err
	case address == "":
		return nil, "", errNoDatabase
	}
	address = SQLiteFile(address)
	if !strings.Contains(address, "://") {
		address = w.path(address)
	}
	reader, err = database.Open(address)
	return reader, "sql", err
}

// SQLiteFile drops the scheme from an sqlite: address.
func SQLiteFile(address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, "sqlite://"), "sqlite:")
}

// lookForRows holds if every row is there or, for a negated check, if any is.
func (w *World) lookForRows(ctx context.Context, c Call) (observation, error) {
	wanted, _ := wantedRows(c) // it was validated
	var seen observation
	for _, row := range wanted {
		found, err := w.lookForRow(ctx, c.text("table"), row)
		if err != nil || found.holds == c.negated {
			return found, err
		}
		found.evidence.Text = strings.TrimSpace(seen.evidence.Text + "\n" + found.evidence.Text)
		seen = found
	}
	return seen, nil
}

// lookForRow shows the rows that come nearest when there is none that matches.
func (w *World) lookForRow(ctx context.Context, table string, row []condition) (observation, error) {
	var columns, tests, words []string
	for _, c := range row {
		var err error
		if c.value.Text, err = w.expand(c.value.Text); err != nil {
			return observation{}, err
		}
		columns = append(columns, "t."+identifier(c.column))
		tests = append(tests, c.sql())
		words = append(words, c.column+" "+c.value.String())
	}
	what := fmt.Sprintf("the table %q to contain a row with %s", table, strings.Join(words, " and "))
	seen := observation{what: what, text: "an empty table"}
	selection := fmt.Sprintf("SELECT %s FROM %s AS t WHERE ", strings.Join(columns, ", "), identifier(table))
	for n := len(tests); n >= 0; n-- {
		rows, evidence, err := w.query(ctx, selection+cmp.Or(strings.Join(tests[:n], " AND "), "1 = 1")+" LIMIT 10")
		seen.evidence = evidence
		if err != nil || rows.Count > 0 {
			seen.holds, seen.text = n == len(tests), describeRows(rows)
			return seen, err
		}
	}
	return seen, nil
}

func describeRows(rows database.Rows) string {
	var lines []string
	for _, row := range rows.Values {
		var cells []string
		for i, cell := range row[:min(len(row), len(rows.Columns))] {
			cells = append(cells, rows.Columns[i]+"="+cell)
		}
		lines = append(lines, strings.Join(cells, ", "))
	}
	return strings.Join(lines, "; ")
}

// lookAtQuery reads a result as lines, with " | " between the cells of each.
func (w *World) lookAtQuery(ctx context.Context, c Call) (observation, error) {
	what, query := "the result of the query", c.text("query")
	if c.has("table") {
		what, query = fmt.Sprintf("the table %q", c.text("table")), "SELECT * FROM "+identifier(c.text("table"))
	}
	rows, evidence, err := w.query(ctx, query)
	seen := observation{what: what, rows: &rows.Count, holds: rows.Count > 0 || c.test == counts || c.test == isEmpty, evidence: evidence}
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
	if err == nil && rows.Count > len(rows.Values) && c.test != counts && c.test != isEmpty {
		err = fmt.Errorf("only %d of the query's %d rows can be read; narrow it", len(rows.Values), rows.Count)
	}
	return seen, err
}

func (w *World) lookAtValue(ctx context.Context, c Call) (observation, error) {
	address, err := w.address("")
	if err != nil {
		return observation{}, err
	}
	value, err := tidewave.Client(address).Eval(ctx, c.text("code"))
	seen := observation{what: "the value of " + c.text("code"), isProse: true, holds: true}
	seen.text, seen.aliases = tidewave.Unquote(value), []string{value}
	if raised, ok := errors.AsType[*tidewave.RaisedError](err); ok {
		value, seen.unreadable, err = raised.Message, raised.Message, nil
	}
	if strings.Contains(value, " ...") {
		seen.doubt = "Tidewave cut the value short"
	}
	seen.evidence = Evidence{Tool: "tidewave project_eval", Text: c.text("code") + "\n" + value}
	return seen, err
}

func (w *World) evaluate(ctx context.Context, c Call) (Evidence, error) {
	seen, err := w.lookAtValue(ctx, c)
	if seen.unreadable != "" {
		err = &Mismatch{Expected: "the code to run", Observed: seen.unreadable}
	}
	return seen.evidence, err
}
