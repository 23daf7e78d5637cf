package finding

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

type reader struct {
	Format
	fields *record.Reader
	// plans are the entries of the sections of follow-ups.
	plans map[record.Key][]FollowUp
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

func (r *reader) add(units []*markdown.Unit, severity Severity, in context) {
	first := units[0]
	found := Finding{Line: first.Line, Title: first.Title(), Units: units, key: r.keyOf(first)}
	found.Severity = cmp.Or(r.labelled(units), severity, in.severity)
	if in.summary {
		r.summarised = append(r.summarised, found)
	} else {
		r.found = append(r.found, found)
	}
}

// keyOf also finds a key that comes after the severity.
func (r *reader) keyOf(unit *markdown.Unit) record.Key {
	title := unit.Title()
	if unit.Kind == markdown.Row && r.opening(unit.Cell(0).Text) > 0 {
		title = unit.Cell(1).Text
	} else if lead, rest, _ := strings.Cut(title, " "); r.exactly(lead) > 0 && !strings.ContainsAny(lead, digits) {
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

func (r *reader) labelled(units []*markdown.Unit) Severity {
	fields := r.fields.Fields(units)
	for _, label := range r.Labels {
		for _, field := range fields {
			if severity := r.opening(field.Value.Text); severity > 0 && artifact.HeadingKey(field.Label) == label {
				return severity
			}
		}
	}
	return 0
}

func (r *reader) walk(siblings []*markdown.Unit, in context) {
	outer, rated := in, r.ratedFamilies(siblings)
	siblings = r.withoutPlans(siblings, rated)
	for i := 0; i < len(siblings); i++ {
		unit := siblings[i]
		ofRatedFamily := len(rated) > 0 && rated[r.keyOf(unit).Family]
		switch {
		case unit.Kind == markdown.Heading:
			r.heading(unit, outer.expecting(ofRatedFamily))
		case unit.Kind == markdown.Table:
			r.table(unit, in)
		case unit.Kind == markdown.Code:
		case unit.Kind == markdown.Paragraph && r.groupSeverity(unit) > 0 && !endsInCount.MatchString(unit.Text()):
			in = context{expected: true, summary: in.summary, severity: r.exactly(unit.Text())}
		default:
			i += r.entry(siblings[i:], in.expecting(ofRatedFamily)) - 1
		}
	}
}

var endsInCount = regexp.MustCompile(`(?s) .*\d$`)

func (r *reader) heading(heading *markdown.Unit, in context) {
	severity, marked := r.inTitle(heading)
	key := record.KeyOf(heading)
	// A bare number at level 2 may only count sections.
	named := key.Family != "" || !key.IsZero() && (heading.Level > 2 || !strings.ContainsAny(heading.Text()[:1], digits))
	name := artifact.HeadingKey(heading.Text())
	group := cmp.Or(r.exactly(heading.Text()), r.exactly(name))
	listing := r.Sections.Head(heading) && !named && severity == 0
	plain := !named && !marked
	followUps := plain && r.FollowUps.Sections.Head(heading) && !r.Sections.Opens(name) && !r.ratesItself(heading)
	aside := plain && r.isSection(heading, r.NotUnder) && (!listing || r.NotUnder.Opens(name))
	listsFindings := listing && (heading.Level == 2 || !r.ratesItself(heading))
	switch {
	case heading.Level == 1 && !listing && group == 0:
		r.walk(heading.Children(), context{expected: r.Sections.Has(heading.Text())})
	case group > 0 && !r.isTitle(heading) && r.isGroup(heading, group, in):
		r.lastGroup = group
		r.group(heading, context{expected: true, summary: in.summary, severity: group})
	case followUps:
		r.readPlans(heading)
	case aside:
	case plain && r.isSection(heading, r.Summaries):
		r.walk(heading.Children(), context{summary: true})
	case listsFindings || r.holdsFindings(heading):
		in.severity = cmp.Or(severity, in.severity)
		r.walk(heading.Children(), in.expecting(listing || severity > 0))
	case severity > 0, in.expected, r.ratesItself(heading), named && len(r.fields.Fields(heading.All())) > 1:
		r.add(heading.All(), severity, in)
	default:
		r.walk(heading.Children(), in)
	}
}

// isTitle distinguishes "Finding 1: high", which is one finding, from "High findings" and "P1".
func (r *reader) isTitle(unit *markdown.Unit) bool {
	key, _ := record.CutKey(unit.Title())
	return !key.IsZero() && r.exactly(key.Family+key.Number) == 0 && !strings.ContainsAny(unit.Title()[:1], digits)
}

// isGroup distinguishes "Notes" as the last step of a scale from "Notes" as a closing remark.
func (r *reader) isGroup(heading *markdown.Unit, group Severity, in context) bool {
	amongGroups := r.lastGroup > 0 || in.expected && len(r.found) == 0
	return !r.NotUnder.Head(heading) || r.lastGroup < group && amongGroups
}

// isSection distinguishes a section called "Scope" from a finding called "Scope omits sign-in".
func (r *reader) isSection(heading *markdown.Unit, names artifact.Phrases) bool {
	const short = 4
	sectionLike := heading.Level == 2 || len(strings.Fields(heading.Text())) < short
	return sectionLike && names.Head(heading) && (names.Has(artifact.HeadingKey(heading.Text())) || !r.ratesItself(heading))
}

// group reads what is under a severity. Prose alone there is one finding, unless it says that there are none.
func (r *reader) group(heading *markdown.Unit, in context) {
	before := len(r.found) + len(r.summarised)
	r.walk(heading.Children(), in)
	if len(r.found)+len(r.summarised) > before {
		return
	}
	isProse := func(unit *markdown.Unit) bool { return unit.Kind == markdown.Paragraph && !r.isPart(unit) }
	if len(r.fields.Fields(heading.Body)) > 0 && !slices.ContainsFunc(heading.Children()[1:], isProse) {
		r.add(heading.All(), 0, in)
		return
	}
	var current []*markdown.Unit
	for _, unit := range heading.Children() {
		if isProse(unit) && len(current) > 0 {
			r.add(current, 0, in)
			current = nil
		}
		if len(current) > 0 || unit.Kind == markdown.Paragraph && !r.saysNone(unit) {
			current = append(current, unit.All()...)
		}
	}
	if len(current) > 0 {
		r.add(current, 0, in)
	}
}

// ratesItself reports whether a heading labels a severity, and not within an entry of its own.
func (r *reader) ratesItself(heading *markdown.Unit) bool {
	return !r.holdsFindings(heading) && r.isLabelled(heading)
}

func (r *reader) isLabelled(unit *markdown.Unit) bool { return r.labelled(unit.All()) > 0 }

// holdsFindings reports whether a heading gathers findings, as "Test plan" may, and is none itself.
func (r *reader) holdsFindings(heading *markdown.Unit) bool {
	own, _ := r.inTitle(heading)
	plain := own == 0 && record.KeyOf(heading).Family == ""
	return slices.ContainsFunc(heading.Children(), func(child *markdown.Unit) bool {
		if child.Kind == markdown.Code || r.isPart(child) {
			return false
		}
		severity, marked := r.inTitle(child)
		switch child.Kind {
		case markdown.Table:
			return r.severityColumn(child) >= 0
		case markdown.Heading:
			return plain || severity > 0 || r.isLabelled(child)
		case markdown.Item:
			return plain && (severity > 0 || r.isLabelled(child))
		}
		return plain && marked
	})
}

// isPart reports whether a unit opens with a label such as "Evidence".
func (r *reader) isPart(unit *markdown.Unit) bool {
	labels := r.fields.Labels(unit)
	return len(labels) > 0 && labels[0].Start == 0 && (labels[0].Known || unit.Kind == markdown.Table)
}

func (r *reader) saysNone(unit *markdown.Unit) bool {
	_, value, _ := strings.Cut(unit.Text(), ":")
	return len(unit.Body) == 0 && (r.Evasions.Evades(unit.Words()) || r.Evasions.Whole.Has(value))
}

// ratedFamilies returns the families of the ids that have a severity among some
// units. Beside "F1 (high)", "F2" is a finding even though it lacks one.
func (r *reader) ratedFamilies(siblings []*markdown.Unit) map[string]bool {
	rated := map[string]bool{}
	for _, unit := range siblings {
		if family := r.keyOf(unit).Family; family != "" && !rated[family] && unit.Kind != markdown.Code {
			_, marked := r.inTitle(unit)
			rated[family] = marked || r.isLabelled(unit)
		}
	}
	return rated
}

// withoutPlans indexes and removes the items that list follow-ups by finding, under a label such as "Follow-up:".
func (r *reader) withoutPlans(siblings []*markdown.Unit, rated map[string]bool) []*markdown.Unit {
	return slices.DeleteFunc(slices.Clone(siblings), func(unit *markdown.Unit) bool {
		plan := unit.Kind == markdown.Item && unit.Lead != nil && rated[r.keyOf(unit).Family] &&
			r.FollowUps.introduces(artifact.HeadingKey(unit.Lead.Text()))
		if plan {
			r.readPlan(unit)
		}
		return plan
	})
}
