package finding

import (
	"cmp"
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
		if i := table.Column(func(header string) bool { return artifact.HeadingKey(header) == label }); i >= 0 {
			return i
		}
	}
	return -1
}

func (w *walker) table(table *markdown.Unit, in context) {
	column := w.severityColumn(table)
	endsInNumber := len(table.Body) > 0 && strings.Trim(table.Body[0].Cell(len(table.Cells())-1).Text, "0123456789") == ""
	isSeverity := func(header string) bool { return w.format.exactly(header) > 0 && !w.format.isLabel(header) }
	tally := table.AnyCell(w.format.Tallies.Has) || endsInNumber && table.AnyCell(isSeverity)
	ledger := in.severity == 0 && table.AnyCell(w.format.Ledgers.Has)
	holdsFindings := column >= 0 || in.expected && !ledger
	if tally || !holdsFindings {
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
