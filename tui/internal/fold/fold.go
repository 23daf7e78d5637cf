// Package fold shows a table of cases as one row that opens, in the same way on every screen.
package fold

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// Tables knows which tables are open. The zero value has them all folded.
type Tables struct{ Open []string }

// IsOpen reports whether a table's cases are shown.
func (t *Tables) IsOpen(table string) bool { return slices.Contains(t.Open, table) }

// Set opens or folds a table.
func (t *Tables) Set(table string, open bool) {
	t.Open = slices.DeleteFunc(t.Open, func(other string) bool { return other == table })
	if open {
		t.Open = append(t.Open, table)
	}
}

// Rows puts the cases of each open table below it.
func (t *Tables) Rows(folded []score.Row) (rows []score.Row) {
	for _, row := range folded {
		rows = append(rows, row)
		if !t.IsOpen(row.ID) {
			continue
		}
		for _, info := range row.Cases {
			rows = append(rows, score.Row{ScenarioInfo: info})
		}
	}
	return rows
}

// Index finds a row by its id, or returns -1.
func Index(rows []score.Row, id string) int {
	return slices.IndexFunc(rows, func(row score.Row) bool { return row.ID == id })
}

// TableOf is the id of the table that a row is or belongs to, or "".
func TableOf(row score.Row) string {
	if row.IsTable() {
		return row.ID
	}
	return row.Table
}

// SetLabels names a grid's rows.
func (t *Tables) SetLabels(grid *pane.Table, rows []score.Row) {
	const widest = 40
	grid.Rows = len(rows)
	grid.Label = func(row, width int) string { return t.label(rows[row], width) }
	for _, row := range rows {
		// A table may have too many cases to measure for each frame.
		if row.Table != "" {
			grid.WidestLabel = widest
			return
		}
		grid.WidestLabel = max(grid.WidestLabel, pane.Width(t.label(row, widest)))
	}
}

// label is a row's name. A table's keeps its Sign within the width, and a case's is indented.
func (t *Tables) label(row score.Row, width int) string {
	label := pane.Safe(row.Label())
	switch {
	case row.IsTable():
		sign := t.Sign(row.ID, len(row.Cases))
		return pane.Clip(label, width-len(sign)) + sign
	case row.Table != "":
		return pane.Clip(" "+label, width)
	}
	return label
}

// Sign follows a table's name: " [+60]" while it is folded, and " [-60]" while it is open.
func (t *Tables) Sign(table string, cases int) string {
	if t.IsOpen(table) {
		return fmt.Sprintf(" [-%d]", cases)
	}
	return fmt.Sprintf(" [+%d]", cases)
}

// Key is the action that opens or folds the table at the cursor, which is "" if there is none.
func (t *Tables) Key(table string, toggle func()) keys.Binding {
	key := keys.Binding{Keys: "o", Help: "Open or fold a table of cases", Why: keys.Unless(table != "", "this is no table of cases"), Do: toggle}
	if t.IsOpen(table) {
		key.Footer = "fold"
	}
	return key
}
