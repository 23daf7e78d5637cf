package finding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/markdown"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
)

// walker finds the findings in a document's units.
type walker struct {
	*Review
	// summarised are those under a heading such as "Summary of findings".
	found, summarised []Finding
	lastGroup         Severity
}

// context is what the headings above say of a unit.
type context struct {
	// expected is true where every entry is a finding.
	expected bool
	summary  bool
	// severity is that of the group.
	severity Severity
}

func (w *walker) add(units []*markdown.Unit, severity Severity, in context) {
	first := units[0]
	found := Finding{Line: first.Line, Title: first.Title(), Units: units, key: w.keyOf(first)}
	found.Severity = cmp.Or(w.labelled(units), severity, in.severity)
	if in.summary {
		w.summarised = append(w.summarised, found)
	} else {
		w.found = append(w.found, found)
	}
}

// keyOf also finds a key that comes after the severity.
func (w *walker) keyOf(unit *markdown.Unit) record.Key {
	title := unit.Title()
	if unit.Kind == markdown.Row && w.format.opening(unit.Cell(0).Text) > 0 {
		title = unit.Cell(1).Text
	} else if lead, rest, _ := strings.Cut(title, " "); w.format.exactly(lead) > 0 && !strings.ContainsAny(lead, "0123456789") {
		title = rest
	}
	if key, _ := record.CutKey(title); !key.IsZero() && (unit.Number == 0 || len(key.Family) == 1) {
		return key
	}
	if unit.Number > 0 {
		return record.Key{Number: strconv.Itoa(unit.Number)}
	}
	return record.KeyOf(unit)
}

// labelled returns the severity that a record gives under a label.
func (w *walker) labelled(units []*markdown.Unit) Severity {
	fields := w.fields.Fields(units)
	for _, label := range w.format.Labels {
		for _, field := range fields {
			if severity := w.format.opening(field.Value.Text); severity > 0 && artifact.HeadingKey(field.Label) == label {
				return severity
			}
		}
	}
	return 0
}

// walk reads units that stand side by side.
func (w *walker) walk(siblings []*markdown.Unit, in context) {
	outer := in
	for i := 0; i < len(siblings); i++ {
		switch unit := siblings[i]; {
		case unit.Kind == markdown.Heading:
			w.heading(unit, outer)
		case unit.Kind == markdown.Table:
			w.table(unit, in)
		case unit.Kind == markdown.Code:
		case unit.Kind == markdown.Paragraph && w.format.exactly(unit.Text()) > 0 && !endsInCount(unit.Text()):
			in = context{expected: true, summary: in.summary, severity: w.format.exactly(unit.Text())}
		default:
			i += w.entry(siblings[i:], in) - 1
		}
	}
}

func endsInCount(text string) bool {
	return strings.TrimRight(text, "0123456789") != text && strings.Contains(text, " ")
}

func (w *walker) heading(heading *markdown.Unit, in context) {
	f := w.format
	severity, marked := f.inTitle(heading)
	key := record.KeyOf(heading)
	named := key.Family != "" || !key.IsZero() && (heading.Level > 2 || !strings.ContainsAny(heading.Text()[:1], "0123456789"))
	group := cmp.Or(f.exactly(heading.Text()), f.exactly(artifact.HeadingKey(heading.Text())))
	switch listing := f.Sections.Head(heading) && !named && severity == 0; {
	case heading.Level == 1 && !listing && group == 0:
		w.walk(heading.Children(), context{expected: f.Sections.Has(heading.Text())})
	case group > 0 && (key.Family == "" || f.exactly(key.Family+key.Number) > 0) && w.isGroup(heading, group, in):
		w.lastGroup = group
		w.group(heading, context{expected: true, summary: in.summary, severity: group})
	case !named && !marked && w.labelledOnce(heading) == 0 && f.FollowUps.Sections.Head(heading) && !f.Sections.Opens(artifact.HeadingKey(heading.Text())):
		w.readPlans(heading)
	case !named && !marked && w.isSection(heading, f.NotUnder) && (!listing || f.NotUnder.Opens(artifact.HeadingKey(heading.Text()))):
	case !named && !marked && w.isSection(heading, f.Summaries):
		w.walk(heading.Children(), context{summary: true})
	case w.holdsFindings(heading) || listing && (heading.Level == 2 || w.labelledOnce(heading) == 0):
		w.walk(heading.Children(), context{expected: in.expected || listing || severity > 0, summary: in.summary, severity: cmp.Or(severity, in.severity)})
	case severity > 0 || in.expected || w.labelledOnce(heading) > 0 || named && w.hasParts(heading):
		w.add(heading.All(), severity, in)
	default:
		w.walk(heading.Children(), in)
	}
}

// isGroup tells "Notes" as the last step of a scale from "Notes" as a closing remark.
func (w *walker) isGroup(heading *markdown.Unit, group Severity, in context) bool {
	return !w.format.NotUnder.Head(heading) || w.lastGroup < group && (w.lastGroup > 0 || in.expected && len(w.found) == 0)
}

// isSection tells a section called "Scope" from a finding called "Scope omits sign-in".
func (w *walker) isSection(heading *markdown.Unit, names artifact.Phrases) bool {
	const short = 4
	return names.Head(heading) && (heading.Level == 2 || len(strings.Fields(heading.Text())) < short) &&
		(names.Has(artifact.HeadingKey(heading.Text())) || w.labelledOnce(heading) == 0)
}

// group reads what stands under a severity. Prose alone there is one finding, unless it says that there are none.
func (w *walker) group(heading *markdown.Unit, in context) {
	before := len(w.found) + len(w.summarised)
	if w.walk(heading.Children(), in); len(w.found)+len(w.summarised) > before {
		return
	}
	var current []*markdown.Unit
	for _, unit := range heading.Children() {
		if unit.Kind == markdown.Paragraph && !w.isPart(unit) && len(current) > 0 {
			w.add(current, 0, in)
			current = nil
		}
		if len(current) > 0 || unit.Kind == markdown.Paragraph && !w.saysNone(unit) {
			current = append(current, unit.All()...)
		}
	}
	if len(current) > 0 {
		w.add(current, 0, in)
	}
}

// labelledOnce returns the severity of a heading that labels exactly one, and not within an entry of its own.
func (w *walker) labelledOnce(heading *markdown.Unit) Severity {
	if w.holdsFindings(heading) {
		return 0
	}
	return w.labelled(heading.All())
}

// holdsFindings reports whether a heading gathers findings, as "Test plan" may, and is none itself.
func (w *walker) holdsFindings(heading *markdown.Unit) bool {
	own, _ := w.format.inTitle(heading)
	named := record.KeyOf(heading).Family != ""
	return slices.ContainsFunc(heading.Children(), func(child *markdown.Unit) bool {
		switch {
		case child.Kind == markdown.Code || w.isPart(child):
			return false
		case child.Kind == markdown.Table:
			return w.severityColumn(child) >= 0
		}
		severity, marked := w.format.inTitle(child)
		if child.Kind == markdown.Heading {
			return severity > 0 || own == 0 && !named || w.labelled(child.All()) > 0
		}
		return own == 0 && !named && (marked && severity > 0 || child.Kind == markdown.Item && (severity > 0 || w.labelled(child.All()) > 0))
	})
}

func (w *walker) hasParts(heading *markdown.Unit) bool {
	return len(w.fields.Fields(heading.All())) > 1
}

// isPart reports whether a unit opens with a label such as "Evidence".
func (w *walker) isPart(unit *markdown.Unit) bool {
	labels := w.fields.Labels(unit)
	return len(labels) > 0 && labels[0].Start == 0 && (labels[0].Known || unit.Kind == markdown.Table)
}

func (w *walker) saysNone(unit *markdown.Unit) bool {
	_, value, _ := strings.Cut(unit.Text(), ":")
	return len(unit.Body) == 0 && (w.format.Evasions.Evades(unit.Words()) || w.format.Evasions.Whole.Has(value))
}

// entry reads the item or paragraph that opens siblings, and returns how many of them it took.
func (w *walker) entry(siblings []*markdown.Unit, in context) int {
	unit := siblings[0]
	if group := w.format.exactly(unit.Text()); group > 0 && unit.Kind == markdown.Item && record.KeyOf(unit).Family == "" &&
		!slices.ContainsFunc(unit.Children(), w.isPart) {
		w.walk(unit.Children(), context{expected: true, summary: in.summary, severity: group})
		return 1
	}
	severity, ok := w.opens(unit, in)
	if !ok {
		return 1
	}
	units, taken := unit.All(), 1
	for ; taken < len(siblings) && w.carriesOn(unit, siblings[taken], in); taken++ {
		units = append(units, siblings[taken].All()...)
	}
	w.add(units, severity, in)
	return taken
}

// opens reports whether an item or paragraph begins a finding, and the severity in its title.
func (w *walker) opens(unit *markdown.Unit, in context) (Severity, bool) {
	severity, marked := w.format.inTitle(unit)
	labelled := w.labelled(unit.All()) > 0
	led := unit.Words().OpensEmphatically()
	switch keyed := !record.KeyOf(unit).IsZero(); {
	case w.saysNone(unit), w.isTally(unit), w.isAside(unit.Lead), w.isPart(unit) && !labelled:
		return 0, false
	case unit.Kind == markdown.Item:
		return severity, in.expected || labelled || marked && severity > 0 || led && severity > 0 && int(severity) < len(w.format.Scale)
	case w.isPart(unit):
		return severity, in.expected
	case keyed && (led || severity > 0 || labelled):
		return severity, in.expected || severity > 0 || labelled
	}
	if labels := w.fields.Labels(unit); led && in.severity > 0 && (len(labels) == 0 || labels[0].Start > 0) {
		return severity, true
	}
	opening := severity > 0 && w.format.opening(unit.Title()) == severity
	return severity, (opening || led && severity > 0) && (marked || in.expected && int(severity) < len(w.format.Scale))
}

// isAside reports whether a list's lead-in, such as "Verified:", makes it something other than findings.
func (w *walker) isAside(lead *markdown.Unit) bool {
	const short = 60
	return lead != nil && len(lead.Source) < short && strings.HasSuffix(lead.Text(), ":") && w.format.NotUnder.In(lead.Text()) && !w.isPart(lead)
}

// isTally reports whether a line only counts or rates: "High: 2, medium: 1", "Overall risk: high".
func (w *walker) isTally(unit *markdown.Unit) bool {
	if len(unit.Body) > 0 || len(unit.Source) > 200 {
		return false
	}
	label, value, _ := strings.Cut(unit.Text(), ":")
	rates := w.format.exactly(value) > 0 && len(strings.Fields(label)) <= 3 && !w.isPart(unit) && record.KeyOf(unit).IsZero()
	return rates || w.format.exactly(record.WithoutKeys(unit.Text())) > 0
}

// carriesOn reports whether a unit beside a finding's first is more of that finding.
func (w *walker) carriesOn(first, next *markdown.Unit, in context) bool {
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
		return first.Number > 0 && next.Kind == markdown.Item && next.Number == 0 && severity == 0 && next.Line == first.Line+1+strings.Count(first.Source, "\n")
	case next.Kind == markdown.Paragraph:
		_, opens := w.opens(next, in)
		return !opens && w.format.exactly(next.Text()) == 0
	}
	return !marked || severity == 0
}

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
