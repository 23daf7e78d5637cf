package requirement

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Tests says how a plan names a test.
type Tests struct {
	// Names match the name, id or file of a test.
	Names artifact.Pattern `yaml:"names"`
	// Labels are the columns and labels under which a description names a test too.
	Labels artifact.Phrases `yaml:"labels"`
	// Generic are the words that do not count towards a description.
	Generic artifact.Phrases `yaml:"generic"`
	// OtherIDs open the ids that are no test's, even under such a label.
	OtherIDs artifact.Phrases `yaml:"other_ids"`
	// Untested open a cell, or what follows the id, or a heading, to say that there is no test.
	Untested artifact.Phrases `yaml:"untested"`
	// Evasions fill a column of tests without naming one.
	Evasions record.Evasions `yaml:"evasions"`
}

// Mention is a place where a plan cites a requirement.
type Mention struct {
	Path string
	Line int
	Unit *markdown.Unit
	// Test is the test that the row or item names, and empty when it names none.
	Test string
}

// AddMentions adds where a plan cites each of the requirements, outside comments.
func (t Tests) AddMentions(mentions map[ID][]Mention, plan *artifact.Document, wanted []Definition) {
	reading := planReading{
		Tests: t, wanted: wanted, excluded: t.Untested.Under(plan.Units()), shared: map[*markdown.Unit]string{},
		fields: record.NewReader(func(label string) bool { return t.Labels.Has(artifact.HeadingKey(label)) }),
	}
	for _, unit := range plan.Units() {
		cited := reading.cited(unit)
		if len(cited) == 0 {
			continue
		}
		test := reading.testFor(unit, cited)
		for _, definition := range wanted {
			if i := slices.IndexFunc(cited, func(c Citation) bool { return c.Covers(definition.ID) }); i >= 0 {
				mention := Mention{Path: plan.Path, Line: unit.LineAt(cited[i].Offset), Unit: unit, Test: test}
				mentions[definition.ID] = append(mentions[definition.ID], mention)
			}
		}
	}
}

type planReading struct {
	Tests
	wanted   []Definition
	fields   *record.Reader
	excluded map[*markdown.Unit]bool
	// shared remembers the test that a heading or item names for the units that it holds.
	shared map[*markdown.Unit]string
}

func (r planReading) cited(unit *markdown.Unit) []Citation {
	return slices.DeleteFunc(Citations(unit.Text()), func(c Citation) bool {
		return !slices.ContainsFunc(r.wanted, func(d Definition) bool { return c.Covers(d.ID) })
	})
}

// testFor names the test of the row, item or test case in which a unit cites requirements.
func (r planReading) testFor(unit *markdown.Unit, cited []Citation) string {
	citesRange := slices.ContainsFunc(cited, func(c Citation) bool { return c.To != "" })
	switch {
	case unit.Kind == markdown.Code, unit.Kind == markdown.Table, r.excluded[unit], r.denies(unit):
		return ""
	case unit.Kind == markdown.Paragraph && !r.isEntry(unit, citesRange):
		return r.around(unit.Parent, citesRange)
	case unit.Kind == markdown.Heading && (unit.Level == 1 || citesRange && r.Names.Find(unit.Text()) == ""):
		return ""
	}
	// What an item or heading holds is its own, as far as that cites nothing itself.
	own := []*markdown.Unit{unit}
	for _, inner := range unit.Body {
		if len(r.cited(inner)) == 0 && !r.denies(inner) {
			own = append(own, inner)
		}
	}
	wideRow := unit.Kind == markdown.Row && len(unit.Cells()) > 2
	if test := r.named(own); test != "" || wideRow || r.hasEvasiveTest(own) {
		return test
	}
	if unit.Kind == markdown.Row {
		unit = unit.Parent
	}
	return r.around(unit.Parent, citesRange)
}

// isEntry distinguishes a paragraph that is set out as an item, led by a test or an id, from prose.
func (r planReading) isEntry(paragraph *markdown.Unit, citesRange bool) bool {
	text := head(paragraph.Text())
	test := r.Names.Find(text)
	return test != "" && (strings.HasPrefix(text, test) || !citesRange && opening.MatchString(text))
}

// around names the test of the heading or item that holds a citation: one that
// is itself a test, or whose only citation this is.
func (r planReading) around(holder *markdown.Unit, citesRange bool) string {
	if holder == nil || holder.IsTitle() {
		return ""
	}
	if test := r.Names.Find(head(holder.Title())); test != "" {
		return test
	}
	test, seen := r.shared[holder]
	if !seen && (holder.Kind == markdown.Item || holder.Level > 2) {
		citing := slices.DeleteFunc(holder.All(), func(unit *markdown.Unit) bool { return len(r.cited(unit)) == 0 })
		if len(citing) == 1 {
			test = r.named(holder.All())
		}
		r.shared[holder] = test
	}
	if citesRange {
		return ""
	}
	return test
}

func (r planReading) named(units []*markdown.Unit) string {
	for _, field := range r.fields.Fields(units) {
		if r.Evasions.Evades(field.Value) || r.Untested.Opens(field.Value.Text) {
			return ""
		}
		if test := r.Names.Find(field.Value.Text); test != "" {
			return test
		}
		for _, id := range Citations(field.Value.Text) {
			if r.isTestID(id.From) {
				return id.From.String()
			}
		}
		if r.describesTest(field.Value) {
			return field.Value.Text
		}
	}
	return cmp.Or(r.Names.Find(head(markdown.Gather(units).Text)), r.leadingID(units[0]))
}

// describesTest reports whether a value has two specific words, or one and code that is no command.
func (r planReading) describesTest(value markdown.Words) bool {
	generic := func(word string) bool { return r.Generic.Has(word) || artifact.IsBlank(word) }
	specific := slices.DeleteFunc(strings.Fields(record.WithoutKeys(value.Text)), generic)
	if len(value.Literals()) == 0 {
		return len(specific) >= 2
	}
	return len(specific) > 0 && len(concrete.Commands(value)) == 0
}

// head is as much of a text as is searched for a test's name.
func head(text string) string { return text[:min(len(text), 8<<10)] }

// leadingID returns the id of a scheme of the plan's own that opens a unit under a heading of tests.
func (r planReading) leadingID(unit *markdown.Unit) string {
	match := opening.FindStringSubmatch(unit.Title())
	if match == nil || !r.isTestID(ID{match[1], match[2]}) || !slices.ContainsFunc(slices.Collect(unit.Ancestors()), r.Labels.Head) {
		return ""
	}
	return match[0]
}

func (r planReading) isTestID(id ID) bool {
	return !r.OtherIDs.Opens(id.Area) && !slices.ContainsFunc(r.wanted, func(d Definition) bool { return d.ID.Area == id.Area })
}

func (r planReading) hasEvasiveTest(units []*markdown.Unit) bool {
	text := units[0].Text()
	endsEvasively := len(units) == 1 && strings.Contains(text, ":") && r.Evasions.Evades(markdown.Words{Text: afterColon(text)})
	return endsEvasively || len(r.fields.Fields(units)) > 0
}

func afterColon(text string) string { return text[strings.LastIndex(text, ":")+1:] }

// denies reports whether a row or item says that there is no test.
func (r planReading) denies(unit *markdown.Unit) bool {
	if unit.Kind == markdown.Row {
		return unit.AnyCell(r.Untested.Opens)
	}
	rest := record.WithoutKeys(head(unit.Title()))
	return slices.ContainsFunc([]string{rest, afterColon(rest), strings.TrimPrefix(strings.TrimSpace(rest), "is ")}, r.Untested.Opens)
}
