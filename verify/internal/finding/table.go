package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// severityColumn returns the column that gives each row's severity, or -1.
func (w *walker) severityColumn(table *markdown.Unit) int {
	if len(w.fields.Labels(table)) > 0 {
		return -1
	}
	for _, label := range w.format.Labels {
		if i := slices.IndexFunc(table.Cells(), func(header markdown.Words) bool { return artifact.HeadingKey(header.Text) == label }); i >= 0 {
			return i
		}
	}
	return -1
}

func (w *walker) table(table *markdown.Unit, in context) {
	column := w.severityColumn(table)
	tally := slices.ContainsFunc(table.Cells(), func(header markdown.Words) bool {
		return w.format.Tallies.Has(header.Text) || w.format.exactly(header.Text) > 0 && !w.format.isLabel(header.Text) && len(table.Body) > 0 &&
			strings.Trim(table.Body[0].Cell(len(table.Cells())-1).Text, "0123456789") == ""
	})
	ledger := in.severity == 0 && slices.ContainsFunc(table.Cells(), func(header markdown.Words) bool { return w.format.Ledgers.Has(header.Text) })
	if tally || column < 0 && (!in.expected || ledger) {
		return
	}
	// Away from the findings, a column such as "Priority" may rate anything.
	in.summary = in.summary || !in.expected && artifact.HeadingKey(table.Cell(column).Text) != w.format.Labels[0]
	for _, row := range table.Body {
		severity := Severity(0)
		for _, cell := range row.Cells() {
			if column < 0 {
				severity = cmp.Or(severity, w.format.exactly(cell.Text))
			}
		}
		if !artifact.IsBlank(row.Text()) && !w.format.Evasions.Whole.Has(row.Text()) {
			w.add(row.All(), severity, in)
		}
	}
}
