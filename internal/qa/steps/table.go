package steps

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa/database"
)

const checksUnchanged = `the table "orders" should remain unchanged`

// tableSteps judge all the rows of a table at once.
func tableSteps() []definition {
	return []definition{
		rowCheck(" (be~|contain~ exactly)", `the table "orders" should be:`, dataTable, (*World).lookForOnlyRows),
		{
			pattern: theTable + " (remain~|stay~|be~) unchanged", example: checksUnchanged,
			implies: holds, look: (*World).lookForNoChange, steady: true,
		},
	}
}

// lookForOnlyRows holds if the table has each row as often as it is listed, and no other.
func (w *World) lookForOnlyRows(ctx context.Context, c Call) (observation, error) {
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
	rows, evidence, err := w.query(ctx, "SELECT "+strings.Join(columns, ", ")+from)
	seen := observation{what: fmt.Sprintf("the table %q to be the listed rows", c.text("table")), evidence: evidence}
	seen.text, seen.holds = fmt.Sprintf("rows: %d; %s", rows.Count, describeRows(rows)), rows.Count == len(wanted)
	for test, n := range times {
		if err != nil || !seen.holds {
			break
		}
		rows, _, err = w.query(ctx, "SELECT count(*)"+from+" WHERE "+test)
		seen.holds = len(rows.Values) == 1 && slices.Equal(rows.Values[0], []string{strconv.Itoa(n)})
	}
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
		if call.definition.example != checksUnchanged {
			continue
		}
		name, err := w.expand(call.text("table"))
		if err == nil {
			w.tables[name], _, err = w.wholeTable(ctx, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *World) wholeTable(ctx context.Context, name string) (database.Rows, Evidence, error) {
	rows, evidence, err := w.query(ctx, "SELECT * FROM "+identifier(name))
	if err == nil && rows.Count > len(rows.Values) {
		err = fmt.Errorf("only %d of the %d rows of %q can be compared; check a query instead", len(rows.Values), rows.Count, name)
	}
	return rows, evidence, err
}

func (w *World) lookForNoChange(ctx context.Context, c Call) (observation, error) {
	name := c.text("table")
	before, marked := w.tables[name]
	if !marked {
		return observation{}, fmt.Errorf("no When has acted yet, so %q has nothing to be compared with", name)
	}
	now, evidence, err := w.wholeTable(ctx, name)
	evidence.Text += "\nbefore:\n" + before.String()
	seen := observation{what: fmt.Sprintf("the table %q to be unchanged", name), text: "the same rows", evidence: evidence}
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
