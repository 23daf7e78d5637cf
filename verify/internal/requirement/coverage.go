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
	// Basis says how Test was found.
	Basis Basis
}

// Basis is how surely a mention names a test, in rising order.
type Basis int

// The bases.
const (
	// Silent names no test in a known way.
	Silent Basis = iota
	// Denied says that there is none, or leaves its place empty.
	Denied
	// Unclear names a test, or describes one, beside words that put it off.
	Unclear
	// Nearby has a test's name somewhere in its entry.
	Nearby
	// Described has a description under a label of tests.
	Described
	// Plain has a test's name under a label of tests, or in an entry that opens with that name or with an id.
	Plain
)

// AddMentions adds where a plan cites each of the requirements, outside comments.
func (t Tests) AddMentions(mentions map[ID][]Mention, plan *artifact.Document, wanted []Definition) {
	reading := planReading{
		Tests: t, wanted: wanted, excluded: t.Untested.Under(plan.Units()), citing: map[*markdown.Unit]int{},
		fields: record.NewReader(func(label string) bool { return t.Labels.Has(artifact.HeadingKey(label)) }),
	}
	for _, unit := range plan.Units() {
		if len(reading.cited(unit)) > 0 {
			for above := range unit.Ancestors() {
				reading.citing[above]++
			}
		}
	}
	for _, unit := range plan.Units() {
		cited := reading.cited(unit)
		if len(cited) == 0 {
			continue
		}
		test, basis := reading.testFor(unit, cited)
		for _, definition := range wanted {
			if i := slices.IndexFunc(cited, func(c Citation) bool { return c.Covers(definition.ID) }); i >= 0 {
				mention := Mention{Path: plan.Path, Line: unit.LineAt(cited[i].Offset), Unit: unit, Test: test, Basis: basis}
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
	// citing counts the units within each that cite a requirement.
	citing map[*markdown.Unit]int
}

func (r planReading) cited(unit *markdown.Unit) []Citation {
	return slices.DeleteFunc(Citations(unit.Text()), func(c Citation) bool {
		return !slices.ContainsFunc(r.wanted, func(d Definition) bool { return c.Covers(d.ID) })
	})
}

// testFor names the test of the row, item or test case in which a unit cites requirements.
func (r planReading) testFor(unit *markdown.Unit, cited []Citation) (string, Basis) {
	citesRange := slices.ContainsFunc(cited, func(c Citation) bool { return c.To != "" })
	text := head(unit.Text())
	name := r.Names.Find(text)
	// A paragraph that is led by a test or an id is set out as an item.
	isLed := name != "" && (strings.HasPrefix(text, name) || !citesRange && opening.MatchString(text))
	switch {
	case r.excluded[unit], r.denies(unit):
		return "", Denied
	case unit.Kind == markdown.Code, unit.Kind == markdown.Table, unit.IsTitle(), unit.Kind == markdown.Heading && citesRange && name == "":
		return "", Silent
	case unit.Kind != markdown.Paragraph || isLed:
		// What an item or heading holds is its own, as far as that cites nothing itself.
		isOthers := func(inner *markdown.Unit) bool { return inner != unit && (len(r.cited(inner)) > 0 || r.denies(inner)) }
		if test, basis := r.named(slices.DeleteFunc(unit.All(), isOthers)); basis != Silent || unit.Kind == markdown.Row {
			return test, basis
		}
	}
	// The test may be the heading or item that holds the citation, or be named in one that cites nothing else.
	holder := unit.Parent
	if holder == nil || holder.IsTitle() {
		return "", Silent
	}
	if test := r.Names.Find(head(holder.Title())); test != "" {
		return test, Plain
	}
	if r.citing[holder] == 1 && !citesRange && (holder.Kind == markdown.Item || holder.Level > 2) {
		return r.named(holder.All())
	}
	return "", Silent
}

func (r planReading) named(units []*markdown.Unit) (string, Basis) {
	text := head(markdown.Gather(units).Text)
	test, fields := r.Names.Find(text), r.fields.Fields(units)
	for _, field := range fields {
		value := field.Value
		own := cmp.Or(r.Names.Find(value.Text), r.testID(value.Text))
		switch {
		case own == "" && r.Evasions.Evades(value), r.Untested.Opens(value.Text):
			return "", Denied
		case own == "" && !r.describesTest(value):
		case r.Untested.In(value.Text), r.Evasions.Evades(value), own == "" && r.Evasions.IsUnclear(value):
			return value.Text, Unclear
		case own == "" && test == "" && len(value.Literals()) == 0:
			return value.Text, Described
		default:
			return cmp.Or(own, value.Text), Plain
		}
	}
	// An id of the plan's own scheme may open an entry under a heading of tests.
	if test == "" && slices.ContainsFunc(slices.Collect(units[0].Ancestors()), r.Labels.Head) {
		test = r.testID(opening.FindString(text))
	}
	switch {
	case test == "" && (len(fields) > 0 || r.Evasions.Evades(markdown.Words{Text: afterColon(text)})):
		return "", Denied
	case test == "":
		return "", Silent
	case r.Untested.In(text):
		return test, Unclear
	case strings.HasPrefix(text, test), opening.MatchString(text):
		return test, Plain
	}
	return test, Nearby
}

// describesTest reports whether a value has two specific words, or one and code that is no command.
func (r planReading) describesTest(value markdown.Words) bool {
	generic := artifact.Phrases(strings.Fields(strings.Join(r.Generic, " ")))
	specific := slices.DeleteFunc(strings.Fields(artifact.Plain(record.WithoutKeys(value.Text))), generic.Has)
	if len(value.Literals()) == 0 {
		return len(specific) >= 2
	}
	return len(specific) > 0 && len(concrete.Commands(value)) == 0
}

// head is as much of a text as is searched for a test's name.
func head(text string) string { return text[:min(len(text), 8<<10)] }

// testID returns the first id in a text that is neither a requirement's nor one of OtherIDs.
func (r planReading) testID(text string) string {
	for _, c := range Citations(text) {
		if !r.OtherIDs.Opens(c.From.Area) && !slices.ContainsFunc(r.wanted, func(d Definition) bool { return d.ID.Area == c.From.Area }) {
			return c.From.String()
		}
	}
	return ""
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
