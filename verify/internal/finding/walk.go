package finding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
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

func (c context) expecting(also bool) context {
	c.expected = c.expected || also
	return c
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
	outer, rated := in, w.ratedFamilies(siblings)
	siblings = w.withoutPlans(siblings, rated)
	for i := 0; i < len(siblings); i++ {
		unit := siblings[i]
		ofRatedFamily := len(rated) > 0 && rated[w.keyOf(unit).Family]
		switch {
		case unit.Kind == markdown.Heading:
			w.heading(unit, outer.expecting(ofRatedFamily))
		case unit.Kind == markdown.Table:
			w.table(unit, in)
		case unit.Kind == markdown.Code:
		case unit.Kind == markdown.Paragraph && w.groupSeverity(unit) > 0 && !endsInCount(unit.Text()):
			in = context{expected: true, summary: in.summary, severity: w.format.exactly(unit.Text())}
		default:
			i += w.entry(siblings[i:], in.expecting(ofRatedFamily)) - 1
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
	// A bare number at level 2 may only count sections.
	named := key.Family != "" || !key.IsZero() && (heading.Level > 2 || !strings.ContainsAny(heading.Text()[:1], "0123456789"))
	name := artifact.HeadingKey(heading.Text())
	group := cmp.Or(f.exactly(heading.Text()), f.exactly(name))
	listing := f.Sections.Head(heading) && !named && severity == 0
	plain := !named && !marked
	followUps := plain && f.FollowUps.Sections.Head(heading) && !f.Sections.Opens(name) && w.labelledOnce(heading) == 0
	aside := plain && w.isSection(heading, f.NotUnder) && (!listing || f.NotUnder.Opens(name))
	listsFindings := listing && (heading.Level == 2 || w.labelledOnce(heading) == 0)
	switch {
	case heading.Level == 1 && !listing && group == 0:
		w.walk(heading.Children(), context{expected: f.Sections.Has(heading.Text())})
	case group > 0 && !w.isTitle(heading) && w.isGroup(heading, group, in):
		w.lastGroup = group
		w.group(heading, context{expected: true, summary: in.summary, severity: group})
	case followUps:
		w.readPlans(heading)
	case aside:
	case plain && w.isSection(heading, f.Summaries):
		w.walk(heading.Children(), context{summary: true})
	case listsFindings || w.holdsFindings(heading):
		in.severity = cmp.Or(severity, in.severity)
		w.walk(heading.Children(), in.expecting(listing || severity > 0))
	case severity > 0, in.expected, w.labelledOnce(heading) > 0, named && w.hasParts(heading):
		w.add(heading.All(), severity, in)
	default:
		w.walk(heading.Children(), in)
	}
}

// isTitle distinguishes "Finding 1: high", which is one finding, from "High findings" and "P1".
func (w *walker) isTitle(unit *markdown.Unit) bool {
	key, _ := record.CutKey(unit.Title())
	return !key.IsZero() && w.format.exactly(key.Family+key.Number) == 0 && !strings.ContainsAny(unit.Title()[:1], "0123456789")
}

// isGroup distinguishes "Notes" as the last step of a scale from "Notes" as a closing remark.
func (w *walker) isGroup(heading *markdown.Unit, group Severity, in context) bool {
	amongGroups := w.lastGroup > 0 || in.expected && len(w.found) == 0
	return !w.format.NotUnder.Head(heading) || w.lastGroup < group && amongGroups
}

// isSection distinguishes a section called "Scope" from a finding called "Scope omits sign-in".
func (w *walker) isSection(heading *markdown.Unit, names artifact.Phrases) bool {
	const short = 4
	sectionLike := heading.Level == 2 || len(strings.Fields(heading.Text())) < short
	return sectionLike && names.Head(heading) && (names.Has(artifact.HeadingKey(heading.Text())) || w.labelledOnce(heading) == 0)
}

// group reads what is under a severity. Prose alone there is one finding, unless it says that there are none.
func (w *walker) group(heading *markdown.Unit, in context) {
	before := len(w.found) + len(w.summarised)
	w.walk(heading.Children(), in)
	if len(w.found)+len(w.summarised) > before {
		return
	}
	isProse := func(unit *markdown.Unit) bool { return unit.Kind == markdown.Paragraph && !w.isPart(unit) }
	if len(w.fields.Fields(heading.Body)) > 0 && !slices.ContainsFunc(heading.Children()[1:], isProse) {
		w.add(heading.All(), 0, in)
		return
	}
	var current []*markdown.Unit
	for _, unit := range heading.Children() {
		if isProse(unit) && len(current) > 0 {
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
	plain := own == 0 && record.KeyOf(heading).Family == ""
	return slices.ContainsFunc(heading.Children(), func(child *markdown.Unit) bool {
		switch {
		case child.Kind == markdown.Code || w.isPart(child):
			return false
		case child.Kind == markdown.Table:
			return w.severityColumn(child) >= 0
		}
		severity, marked := w.format.inTitle(child)
		switch child.Kind {
		case markdown.Heading:
			return plain || severity > 0 || w.labelled(child.All()) > 0
		case markdown.Item:
			return plain && (severity > 0 || w.labelled(child.All()) > 0)
		}
		return plain && marked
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
