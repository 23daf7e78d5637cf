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
func (w *World) observeRow(ctx context.Context, table string, row []condition) (observation, error) {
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
	var columns, tests []string
	for _, column := range c.Step.Table[0] {
		columns = append(columns, "t."+identifier(column))
	}
	times := map[string]int{}
	for _, row := range wanted {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.sql())
		}
		tests = append(tests, strings.Join(cells, " AND "))
		times[tests[len(tests)-1]]++
	}
	times[strings.Join(tests, " OR ")] = len(wanted)
	from := " FROM " + identifier(c.text("table")) + " AS t"
	rows, err := w.query(ctx, "SELECT "+strings.Join(columns, ", ")+from)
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
	seen.holds = slices.Equal(lines(before), lines(now))
	if !seen.holds {
		seen.text = fmt.Sprintf("other rows (%d before, %d now)", before.Count, now.Count)
	}
	return seen, err
}

// lines is a result in a form that does not depend on the order of its rows.
func lines(rows database.Rows) []string {
	var all []string
	for _, row := range rows.Values {
		all = append(all, fmt.Sprintf("%q", row))
	}
	slices.Sort(all)
	return all
}
