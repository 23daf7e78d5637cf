package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/database"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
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
	pattern := phrase.MustCompile("{column:word} [=|is|of|equal to] {value}")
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

// qualified names the column with its table, since SQLite would read an unknown one as a string.
func (c condition) qualified() string { return "t." + identifier(c.column) }

func (c condition) String() string { return c.column + " " + c.value.String() }

// sql compares in a way that both databases take.
func (c condition) sql() string {
	column, text := c.qualified(), "'"+strings.ReplaceAll(c.value.Text, "'", "''")+"'"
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

// lookForRows holds if every row is there or, for a negated check, if any is.
func lookForRows(ctx context.Context, w *World, c Call) (seen observation, err error) {
	wanted, _ := wantedRows(c) // it was validated
	var shown []string
	for _, row := range wanted {
		seen, err = w.observeRow(ctx, c.text("table"), row)
		if err != nil || seen.holds == c.negated {
			return seen, err
		}
		shown = append(shown, w.evidence.Text)
	}
	w.evidence.Text = strings.Join(shown, "\n")
	return seen, nil
}

// observeRow shows the rows that come nearest when there is none that matches.
func (w *World) observeRow(ctx context.Context, table string, row []condition) (seen observation, err error) {
	for i := range row {
		if row[i].value.Text, err = w.expand(row[i].value.Text); err != nil {
			return seen, err
		}
	}
	described := strings.Join(each(row, condition.String), " and ")
	seen = observation{what: fmt.Sprintf("the table %q to contain a row with %s", table, described), text: "an empty table"}
	selection := fmt.Sprintf("SELECT %s FROM %s AS t WHERE ", strings.Join(each(row, condition.qualified), ", "), identifier(table))
	tests := each(row, condition.sql)
	for n := len(tests); n >= 0; n-- {
		rows, err := w.query(ctx, selection+cmp.Or(strings.Join(tests[:n], " AND "), "1 = 1")+" LIMIT 10")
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

// lookForOnlyRows holds if the table has each row as often as it is listed, and no other.
func lookForOnlyRows(ctx context.Context, w *World, c Call) (observation, error) {
	wanted, _ := wantedRows(c) // it was validated
	tests := each(wanted, func(row []condition) string { return strings.Join(each(row, condition.sql), " AND ") })
	times := map[string]int{}
	for _, test := range tests {
		times[test]++
	}
	times[strings.Join(tests, " OR ")] = len(wanted)
	from := " FROM " + identifier(c.text("table")) + " AS t"
	rows, err := w.query(ctx, "SELECT "+strings.Join(each(wanted[0], condition.qualified), ", ")+from)
	seen := observation{what: fmt.Sprintf("the table %q to be the listed rows", c.text("table"))}
	seen.text, seen.holds = fmt.Sprintf("rows: %d; %s", rows.Count, describeRows(rows)), rows.Count == len(wanted)
	shown := w.evidence // the counts below would replace it
	for test, n := range times {
		if err != nil || !seen.holds {
			break
		}
		rows, err = w.query(ctx, "SELECT count(*)"+from+" WHERE "+test)
		seen.holds = len(rows.Values) == 1 && slices.Equal(rows.Values[0], []string{strconv.Itoa(n)})
	}
	w.evidence = shown
	return seen, err
}

// markTables reads the tables that are to stay unchanged, as a run of When steps begins.
func (w *World) markTables(ctx context.Context, next Call) error {
	wasActing := w.acting
	w.acting = next.Step.Kind == gherkin.When
	if wasActing || !w.acting {
		return nil
	}
	w.tables = map[string]database.Rows{}
	for _, call := range w.plan {
		if !call.is(steady) {
			continue
		}
		name, err := w.expand(call.text("table"))
		if err == nil {
			w.tables[name], err = w.wholeTable(ctx, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *World) wholeTable(ctx context.Context, name string) (database.Rows, error) {
	rows, err := w.query(ctx, "SELECT * FROM "+identifier(name))
	if err == nil && rows.Count > len(rows.Values) {
		err = fmt.Errorf("only %d of the %d rows of %q can be compared; check a query instead", len(rows.Values), rows.Count, name)
	}
	return rows, err
}

func lookForNoChange(ctx context.Context, w *World, c Call) (observation, error) {
	name := c.text("table")
	before, marked := w.tables[name]
	if !marked {
		return observation{}, fmt.Errorf("no When has acted yet, so %q has nothing to be compared with", name)
	}
	now, err := w.wholeTable(ctx, name)
	w.evidence.Text += "\nbefore:\n" + before.String()
	seen := observation{what: fmt.Sprintf("the table %q to be unchanged", name), text: "the same rows"}
	sorted := func(rows database.Rows) [][]string {
		return slices.SortedFunc(slices.Values(rows.Values), slices.Compare)
	}
	seen.holds = slices.EqualFunc(sorted(before), sorted(now), slices.Equal)
	if !seen.holds {
		seen.text = fmt.Sprintf("other rows (%d before, %d now)", before.Count, now.Count)
	}
	return seen, err
}
