// Package outline reads a document as a tree of entries: its headings, list
// items, table rows and titled paragraphs. A labelled field is no entry, but a
// part of the one that holds it. Work items and findings are both entries.
package outline

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Entry is a unit with all that belongs to it.
type Entry struct {
	*markdown.Unit
	// Units are the unit and all that it holds. Own leaves out those of its Entries.
	Units, Own []*markdown.Unit
	Entries    []*Entry
	Holder     *Entry
	Key        record.Key
	// Series is the words before the key's number, such as "wi" or "task". A bare number has none.
	Series string
}

// Identify takes the id that opens a text as the entry's key, unless it has an id already.
func (e *Entry) Identify(text string) {
	key, _ := record.CutKey(text)
	if e.Series != "" || key.IsZero() {
		return
	}
	e.Key, e.Series = key, artifact.Plain(text[:strings.IndexAny(text, "0123456789")])
}

// Reader knows the fields and titles of one kind of document.
type Reader struct {
	Fields *record.Reader
	// Rank is above 0 for a paragraph that is a title. It holds what follows, up to the next title of its rank or a higher one.
	Rank func(paragraph *markdown.Unit) int

	// amongRecords is true while the units that are being read include one with an id, or with fields beneath it.
	amongRecords bool
}

// Read returns an entry that holds the whole document, as a title would.
func (r Reader) Read(doc *artifact.Document) *Entry {
	root := &Entry{Unit: &markdown.Unit{Kind: markdown.Heading, Level: 1}}
	r.fill(root, markdown.Outermost(doc.Units()))
	return root
}

func (r Reader) fill(holder *Entry, siblings []*markdown.Unit) {
	r.amongRecords = slices.ContainsFunc(siblings, r.isRecord)
	opener := r.recurringLabel(siblings)
	for len(siblings) > 0 {
		unit, length := siblings[0], r.extent(siblings, opener)
		switch {
		case length == 0:
			holder.Own = append(holder.Own, unit.All()...)
		case unit.Kind == markdown.Table:
			r.fill(holder, unit.Body)
		default:
			holder.Entries = append(holder.Entries, r.entry(holder, siblings[:length]))
		}
		siblings = siblings[max(length, 1):]
	}
}

func (r Reader) entry(holder *Entry, run []*markdown.Unit) *Entry {
	head := run[0]
	e := &Entry{Unit: head, Holder: holder, Key: record.KeyOf(head), Own: run[:1:1]}
	if head.Kind == markdown.Row {
		e.Identify(head.Cell(0).Text)
	} else {
		e.Identify(head.Title())
	}
	for _, unit := range run {
		e.Units = append(e.Units, unit.All()...)
	}
	if r.label(head) == "" {
		r.fill(e, slices.Concat(head.Children(), run[1:]))
	} else {
		e.Own = e.Units
	}
	return e
}

// extent counts the siblings that make up the entry which the first begins. It is 0 if that begins none.
func (r Reader) extent(siblings []*markdown.Unit, opener string) int {
	unit := siblings[0]
	until := func(ends func(*markdown.Unit) bool) int {
		length := 1
		for length < len(siblings) && siblings[length].Kind != markdown.Heading && !ends(siblings[length]) {
			length++
		}
		return length
	}
	switch {
	case opener != "" && r.label(unit) == opener:
		return until(func(next *markdown.Unit) bool { return r.label(next) == opener || r.rank(next) > 0 })
	case r.isField(unit), unit.Kind == markdown.Code, unit.Kind == markdown.Paragraph && r.rank(unit) == 0:
		return 0
	case unit.Kind == markdown.Row && unit.Words().OpensEmphatically() && artifact.Plain(unit.Text()) == artifact.Plain(unit.Cell(0).Text):
		// A bold cell alone only divides a table.
		return 0
	case unit.Kind == markdown.Paragraph:
		return until(func(next *markdown.Unit) bool { return r.rank(next) >= r.rank(unit) })
	case unit.Number > 0 && len(siblings) > 1 && siblings[1].Line == unit.LineAt(len(unit.Text()))+1:
		// Details that are indented too little to nest end a numbered list.
		return until(func(next *markdown.Unit) bool {
			return next.Number > 0 || next.Kind == markdown.Paragraph && !r.isField(next)
		})
	}
	return 1
}

func (r Reader) rank(unit *markdown.Unit) int {
	if unit.Kind != markdown.Paragraph || r.isField(unit) {
		return 0
	}
	return r.Rank(unit)
}

// recurringLabel returns the first label among some units if it recurs, as it does where records have no titles.
func (r Reader) recurringLabel(siblings []*markdown.Unit) string {
	first := ""
	for _, unit := range siblings {
		label := r.label(unit)
		switch {
		case r.rank(unit) > 0, unit.Number > 0 && label == "":
			return ""
		case first == "":
			first = label
		case label == first:
			return first
		}
	}
	return ""
}

// label returns the known label that opens a unit. Among records, a title such as "Health check" is none.
func (r Reader) label(unit *markdown.Unit) string {
	labels := r.Fields.Labels(unit)
	if len(labels) == 0 || !labels[0].Known || labels[0].Start > 0 {
		return ""
	}
	isTitle := unit.Kind == markdown.Heading || unit.Kind == markdown.Item && labels[0].Value == len(unit.Text())
	if !labels[0].Colon && isTitle && (r.amongRecords || unit.Kind == markdown.Heading && unit.Level <= 2) {
		return ""
	}
	return labels[0].Text
}

func (r Reader) isRecord(unit *markdown.Unit) bool {
	return unit.Kind == markdown.Heading && record.HasKey(unit) || len(r.Fields.Fields(unit.Body)) > 2
}

// isField reports whether a unit opens with a label, is a table of labels and values, or is listed under a label.
func (r Reader) isField(unit *markdown.Unit) bool {
	if r.label(unit) != "" || unit.Kind == markdown.Table && len(r.Fields.Labels(unit)) > 0 {
		return true
	}
	if unit.Lead == nil || len(r.Fields.Labels(unit.Lead)) == 0 {
		return false
	}
	labels := r.Fields.Labels(unit.Lead)
	last := labels[len(labels)-1]
	return last.Known && strings.TrimSpace(unit.Lead.Text()[last.Value:]) == ""
}
