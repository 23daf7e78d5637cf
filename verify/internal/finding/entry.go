package finding

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// entry reads the item or paragraph that opens siblings, and returns how many of them it took.
func (r *reader) entry(siblings []*markdown.Unit, in context) int {
	unit := siblings[0]
	if group := r.groupSeverity(unit); group > 0 && unit.Kind == markdown.Item && !slices.ContainsFunc(unit.Children(), r.isPart) {
		r.walk(unit.Children(), context{expected: true, summary: in.summary, severity: group})
		return 1
	}
	severity, ok := r.opens(unit, in)
	if !ok {
		return 1
	}
	units, taken := unit.All(), 1
	for ; taken < len(siblings) && r.continues(unit, siblings[taken], in); taken++ {
		units = append(units, siblings[taken].All()...)
	}
	r.add(units, severity, in)
	return taken
}

// groupSeverity returns the severity of a unit that says only that, and so heads a group of findings.
func (r *reader) groupSeverity(unit *markdown.Unit) Severity {
	severity := r.exactly(unit.Text())
	if severity == 0 || r.isTitle(unit) || r.isPart(unit) {
		return 0
	}
	return severity
}

// opens reports whether an item or paragraph begins a finding, and the severity in its title.
func (r *reader) opens(unit *markdown.Unit, in context) (Severity, bool) {
	severity, marked := r.inTitle(unit)
	labelled := r.isLabelled(unit)
	led := unit.Words().OpensEmphatically()
	rated := severity > 0
	// The last level of a scale, such as "note", also opens ordinary remarks.
	aboveLowest := rated && int(severity) < len(r.Scale)
	switch {
	case r.saysNone(unit), r.isTally(unit), r.isAside(unit.Lead), r.isPart(unit) && !labelled:
		return 0, false
	case unit.Kind == markdown.Item:
		clearlyRated := labelled || marked || led && aboveLowest
		return severity, in.expected || clearlyRated
	case r.isPart(unit):
		return severity, in.expected
	case record.HasKey(unit) && (led || rated || labelled):
		return severity, in.expected || rated || labelled
	}
	if labels := r.fields.Labels(unit); led && in.severity > 0 && (len(labels) == 0 || labels[0].Start > 0) {
		return severity, true
	}
	leadsWithSeverity := rated && (led || r.opening(unit.Title()) == severity)
	return severity, leadsWithSeverity && (marked || in.expected && aboveLowest)
}

// isAside reports whether a list's lead-in, such as "Verified:", makes it something other than findings.
func (r *reader) isAside(lead *markdown.Unit) bool {
	const short = 60
	isLabel := lead != nil && len(lead.Source) < short && strings.HasSuffix(lead.Text(), ":")
	return isLabel && r.NotUnder.In(lead.Text()) && !r.isPart(lead)
}

// isTally reports whether a line only counts or rates: "High: 2, medium: 1", "Overall risk: high".
func (r *reader) isTally(unit *markdown.Unit) bool {
	if len(unit.Body) > 0 || len(unit.Source) > 200 || r.isTitle(unit) || r.isPart(unit) {
		return false
	}
	label, value, _ := strings.Cut(unit.Text(), ":")
	rates := r.exactly(value) > 0 && len(strings.Fields(label)) <= 3 && !record.HasKey(unit)
	return rates || r.exactly(record.WithoutKeys(unit.Text())) > 0
}

// continues reports whether a unit beside a finding's first is more of that finding.
func (r *reader) continues(first, next *markdown.Unit, in context) bool {
	severity, marked := r.inTitle(next)
	switch {
	case next.Kind == markdown.Heading, next.Kind == markdown.Table && r.severityColumn(next) >= 0:
		return false
	case next.Kind == markdown.Code:
		return true
	case r.isPart(next):
		return !r.isPart(first) || !r.isLabelled(next)
	case first.Kind == markdown.Item:
		// Details that were indented too little end a numbered list.
		bulletAfterNumber := first.Number > 0 && next.Kind == markdown.Item && next.Number == 0
		adjacent := next.Line == first.Line+1+strings.Count(first.Source, "\n")
		return bulletAfterNumber && adjacent && severity == 0
	case next.Kind == markdown.Paragraph:
		_, opens := r.opens(next, in)
		return !opens && r.exactly(next.Text()) == 0
	}
	return !marked
}

// severityColumn returns the column that gives each row's severity, or -1.
func (r *reader) severityColumn(table *markdown.Unit) int {
	if len(r.fields.Labels(table)) > 0 {
		return -1
	}
	for _, label := range r.Labels {
		if i := table.Column(func(header string) bool { return artifact.HeadingKey(header) == label }); i >= 0 {
			return i
		}
	}
	return -1
}

func (r *reader) table(table *markdown.Unit, in context) {
	column := r.severityColumn(table)
	endsInNumber := len(table.Body) > 0 && strings.Trim(table.Body[0].Cell(len(table.Cells())-1).Text, digits) == ""
	isSeverity := func(cell string) bool { return r.exactly(cell) > 0 }
	namesLevel := func(header string) bool { return isSeverity(header) && !r.isLabel(header) }
	tally := table.AnyCell(r.Tallies.Has) || endsInNumber && table.AnyCell(namesLevel)
	ledger := in.severity == 0 && table.AnyCell(r.Ledgers.Has)
	holdsFindings := column >= 0 || in.expected && !ledger
	if tally || !holdsFindings {
		return
	}
	// Away from the findings, a column such as "Priority" may rate anything.
	in.summary = in.summary || !in.expected && artifact.HeadingKey(table.Cell(column).Text) != r.Labels[0]
	for _, row := range table.Body {
		var severity Severity
		if column < 0 {
			severity = r.exactly(row.Cell(row.Column(isSeverity)).Text)
		}
		if !artifact.IsBlank(row.Text()) && !r.Evasions.Whole.Has(row.Text()) {
			r.add(row.All(), severity, in)
		}
	}
}
