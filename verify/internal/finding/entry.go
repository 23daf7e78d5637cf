package finding

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// entry reads the item or paragraph that opens siblings, and returns how many of them it took.
func (w *walker) entry(siblings []*markdown.Unit, in context) int {
	unit := siblings[0]
	if group := w.groupSeverity(unit); group > 0 && unit.Kind == markdown.Item && !slices.ContainsFunc(unit.Children(), w.isPart) {
		w.walk(unit.Children(), context{expected: true, summary: in.summary, severity: group})
		return 1
	}
	severity, ok := w.opens(unit, in)
	if !ok {
		return 1
	}
	units, taken := unit.All(), 1
	for ; taken < len(siblings) && w.continues(unit, siblings[taken], in); taken++ {
		units = append(units, siblings[taken].All()...)
	}
	w.add(units, severity, in)
	return taken
}

// groupSeverity returns the severity of a unit that says only that, and so heads a group of findings.
func (w *walker) groupSeverity(unit *markdown.Unit) Severity {
	severity := w.format.exactly(unit.Text())
	if severity == 0 || w.isTitle(unit) || w.isPart(unit) {
		return 0
	}
	return severity
}

// opens reports whether an item or paragraph begins a finding, and the severity in its title.
func (w *walker) opens(unit *markdown.Unit, in context) (Severity, bool) {
	severity, marked := w.format.inTitle(unit)
	labelled := w.labelled(unit.All()) > 0
	led := unit.Words().OpensEmphatically()
	rated := severity > 0
	// The last level of a scale, such as "note", also opens ordinary remarks.
	aboveLowest := rated && int(severity) < len(w.format.Scale)
	switch {
	case w.saysNone(unit), w.isTally(unit), w.isAside(unit.Lead), w.isPart(unit) && !labelled:
		return 0, false
	case unit.Kind == markdown.Item:
		clearlyRated := labelled || marked || led && aboveLowest
		return severity, in.expected || clearlyRated
	case w.isPart(unit):
		return severity, in.expected
	case record.HasKey(unit) && (led || rated || labelled):
		return severity, in.expected || rated || labelled
	}
	if labels := w.fields.Labels(unit); led && in.severity > 0 && (len(labels) == 0 || labels[0].Start > 0) {
		return severity, true
	}
	leadsWithSeverity := rated && (led || w.format.opening(unit.Title()) == severity)
	return severity, leadsWithSeverity && (marked || in.expected && aboveLowest)
}

// isAside reports whether a list's lead-in, such as "Verified:", makes it something other than findings.
func (w *walker) isAside(lead *markdown.Unit) bool {
	const short = 60
	isLabel := lead != nil && len(lead.Source) < short && strings.HasSuffix(lead.Text(), ":")
	return isLabel && w.format.NotUnder.In(lead.Text()) && !w.isPart(lead)
}

// isTally reports whether a line only counts or rates: "High: 2, medium: 1", "Overall risk: high".
func (w *walker) isTally(unit *markdown.Unit) bool {
	if len(unit.Body) > 0 || len(unit.Source) > 200 || w.isTitle(unit) || w.isPart(unit) {
		return false
	}
	label, value, _ := strings.Cut(unit.Text(), ":")
	rates := w.format.exactly(value) > 0 && len(strings.Fields(label)) <= 3 && !record.HasKey(unit)
	return rates || w.format.exactly(record.WithoutKeys(unit.Text())) > 0
}

// continues reports whether a unit beside a finding's first is more of that finding.
func (w *walker) continues(first, next *markdown.Unit, in context) bool {
	severity, marked := w.format.inTitle(next)
	switch {
	case next.Kind == markdown.Heading, next.Kind == markdown.Table && w.severityColumn(next) >= 0:
		return false
	case next.Kind == markdown.Code:
		return true
	case w.isPart(next):
		return !w.isPart(first) || w.labelled(next.All()) == 0
	case first.Kind == markdown.Item:
		// Details that were indented too little end a numbered list.
		bulletAfterNumber := first.Number > 0 && next.Kind == markdown.Item && next.Number == 0
		adjacent := next.Line == first.Line+1+strings.Count(first.Source, "\n")
		return bulletAfterNumber && adjacent && severity == 0
	case next.Kind == markdown.Paragraph:
		_, opens := w.opens(next, in)
		return !opens && w.format.exactly(next.Text()) == 0
	}
	return !marked
}
