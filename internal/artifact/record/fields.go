// Package record reads the labelled fields of a heading, list item or table
// row, however they are laid out: "Label: value", a bold label, a subheading,
// a column, or a table of labels and values.
package record

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Field is a label with all that is under it.
type Field struct {
	Label string
	Line  int
	Value markdown.Words
}

// Reader finds the fields whose labels it knows.
type Reader struct {
	known  func(label string) bool
	labels map[*markdown.Unit][]Label
}

// NewReader returns a reader of the labels that known accepts.
func NewReader(known func(label string) bool) *Reader {
	verdicts := map[string]bool{}
	remembered := func(label string) bool {
		verdict, seen := verdicts[label]
		if !seen {
			verdict = known(label)
			verdicts[label] = verdict
		}
		return verdict
	}
	return &Reader{known: remembered, labels: map[*markdown.Unit][]Label{}}
}

// Label is a stretch of a unit's text that may introduce a value.
type Label struct {
	Text string
	// Start is where the label begins, and Value where what follows it does.
	Start, Value int
	Known        bool
	// Colon is false for a label that only emphasis or a heading sets off.
	Colon bool
}

var (
	// labelled is a few words, perhaps with a remark, and a colon or a dash.
	labelled = lazy.MustCompile(`^[^\pL\pN\n]{0,6}(\pL[\pL /&+'’-]{0,48}?(?:\([^()\n]{0,48}\))?)` +
		`(?: [A-Z]{1,4}-?\d+)? ?(?:[:：]| [—–-] )`)
	// clause is a label that runs on into its value: "Done when the file exists".
	clause = lazy.MustCompile(`^(\pL+ (?:when|if|once)) `)
	// breaks may come before a label: a new line, a mark, or a word such as a path or a number.
	breaks = lazy.MustCompile(`\n|[.;,|·)—–→-] +|[\d#/]\S* +`)
)

// Labels returns the labels in a unit's own text. Those it does not know count
// only at the start of a line or in emphasis, where they end the value before.
func (r *Reader) Labels(unit *markdown.Unit) []Label {
	labels, seen := r.labels[unit]
	if !seen {
		labels = r.find(unit)
		r.labels[unit] = labels
	}
	return labels
}

func (r *Reader) find(unit *markdown.Unit) []Label {
	text := unit.Text()
	switch {
	case unit.Kind == markdown.Code, unit.Kind == markdown.Table && !r.pairs(unit):
		return nil
	case unit.Kind == markdown.Table, unit.Kind == markdown.Row && r.pairs(unit.Parent):
		first := unit.Cell(0).Text
		return []Label{{Text: first, Value: min(len(first+" | "), len(text)), Known: r.known(first), Colon: true}}
	case unit.Kind == markdown.Row:
		return nil
	case unit.Kind == markdown.Heading && r.known(text):
		return []Label{{Text: text, Value: len(text), Known: true}}
	}
	return r.inProse(unit.Words())
}

// pairs reports whether a table is one of labels and values.
func (r *Reader) pairs(table *markdown.Unit) bool {
	const sample = 12
	return len(table.Cells()) == 2 &&
		slices.ContainsFunc(table.Body[:min(len(table.Body), sample)], func(row *markdown.Unit) bool { return r.known(row.Cell(0).Text) })
}

func (r *Reader) inProse(words markdown.Words) []Label {
	text := words.Masked('0', markdown.Literal)
	starts, emphasised := []int{0}, map[int]int{}
	for _, at := range breaks.FindAllStringIndex(text, -1) {
		starts = append(starts, at[1])
	}
	for _, span := range words.Spans {
		if span.Style == markdown.Emphasis {
			starts = append(starts, span.Start)
			emphasised[span.Start] = span.End
		}
	}
	slices.Sort(starts)
	var labels []Label
	for _, start := range slices.Compact(starts) {
		if len(labels) > 0 && start < labels[len(labels)-1].Value && labels[len(labels)-1].Known {
			continue
		}
		if label, ok := r.labelAt(text, start, emphasised[start]); ok {
			labels = append(labels, label)
		}
	}
	return labels
}

// labelAt reads the label at an offset. An emphasis that begins there ends at emphasisEnd, which is else 0.
func (r *Reader) labelAt(text string, start, emphasisEnd int) (Label, bool) {
	const longest = 120
	opensLine := start == 0 || text[start-1] == '\n'
	rest := text[start:min(start+longest, len(text))]
	if opensLine && emphasisEnd > 0 && emphasisEnd-start < longest {
		name, after := text[start:emphasisEnd], text[emphasisEnd:]
		hasColonOrRemark := strings.Contains(name, ":") || strings.HasPrefix(after, ":") || strings.HasPrefix(after, " (")
		if !hasColonOrRemark && r.known(name) {
			return Label{Text: name, Start: start, Value: emphasisEnd, Known: true}, true
		}
	}
	if opensLine || rest != "" && rest[0] <= 'Z' {
		if match := clause.FindStringSubmatch(rest); match != nil && r.known(match[1]) {
			return Label{Text: match[1], Start: start, Value: start + len(match[0]), Known: true, Colon: true}, true
		}
	}
	if !strings.ContainsAny(rest, ":：—–-") {
		return Label{}, false
	}
	match := labelled.FindStringSubmatch(rest)
	if match == nil || strings.HasPrefix(text[start+len(match[0]):], "//") {
		return Label{}, false
	}
	label := Label{Text: match[1], Start: start, Value: start + len(match[0]), Known: r.known(match[1])}
	label.Colon = !strings.HasSuffix(match[0], " ")
	setOff := opensLine || emphasisEnd > 0
	if label.Known {
		return label, label.Colon || setOff
	}
	return label, label.Colon && setOff
}

// Fields returns the known fields of a record: a row, or a run of units.
func (r *Reader) Fields(units []*markdown.Unit) []Field {
	if len(units) == 1 && units[0].Kind == markdown.Row {
		return r.columns(units[0])
	}
	var s stream
	for _, unit := range units {
		s.read(unit, r.Labels(unit))
	}
	s.close()
	return s.fields
}

func (r *Reader) columns(row *markdown.Unit) []Field {
	var fields []Field
	for i, header := range row.Parent.Cells() {
		if r.known(header.Text) {
			fields = append(fields, Field{Label: header.Text, Line: row.Line, Value: row.Cell(i)})
		}
	}
	for _, cell := range row.Cells() {
		labels := r.inProse(cell)
		for i, label := range labels {
			if label.Known && label.Colon {
				fields = append(fields, Field{Label: label.Text, Line: row.Line, Value: valueOf(cell, labels, i).Trim()})
			}
		}
	}
	return fields
}

// valueOf returns the words between one label and the next.
func valueOf(words markdown.Words, labels []Label, i int) markdown.Words {
	end := len(words.Text)
	if i+1 < len(labels) {
		end = max(labels[i+1].Start, labels[i].Value)
	}
	return words.Slice(labels[i].Value, end)
}

// stream gathers fields from units in order. It goes by order more than by
// nesting, since markdown tucks a label that directly follows a list into the
// list's last item.
type stream struct {
	fields []Field
	// open is the unit of the label whose value is being gathered, or nil.
	open  *markdown.Unit
	parts []markdown.Words
	// introduces is true when what follows the open label's unit may be its value.
	introduces bool
	// wraps is true when nothing follows the label's colon on its own line.
	wraps bool
}

func (s *stream) read(unit *markdown.Unit, labels []Label) {
	words := unit.Words()
	if s.continues(unit, labels) {
		// Within a value, "TestSave: passes" is no label.
		// Nor is "Test: a_test.go" in a list that is all of a label's value.
		inSameList := s.open.Kind == markdown.Item && unit.Parent == s.open.Parent
		inValueList := s.wraps && unit.Kind == markdown.Item && !inSameList
		if len(labels) > 0 && labels[0].Start == 0 && (!labels[0].Known || inValueList) {
			labels = labels[1:]
		}
		end := len(words.Text)
		if len(labels) > 0 {
			end = labels[0].Start
		}
		if unit.Kind != markdown.Table && unit.Kind != markdown.Heading {
			s.parts = append(s.parts, words.Slice(0, end))
		}
	} else {
		s.close()
	}
	line, counted := unit.Line, 0
	for i, label := range labels {
		s.close()
		if !label.Known {
			continue
		}
		line += strings.Count(words.Text[counted:label.Start], "\n")
		counted = label.Start
		s.fields = append(s.fields, Field{Label: label.Text, Line: line})
		s.open, s.parts = unit, []markdown.Words{valueOf(words, labels, i)}
		s.wraps = label.Colon && s.isEmpty()
		s.introduces = unit.Kind == markdown.Paragraph || unit.Kind == markdown.Item && label.Start > 0 && s.isEmpty()
	}
}

// continues reports whether a unit belongs to the open field.
func (s *stream) continues(unit *markdown.Unit, labels []Label) bool {
	switch {
	case s.open == nil:
		return false
	case slices.Contains(slices.Collect(unit.Ancestors()), s.open):
		return true
	case unit.Kind == markdown.Heading, unit.Kind == markdown.Row && s.open.Kind == markdown.Row:
		return false
	case unit.Kind == markdown.Code:
		return s.introduces || s.isEmpty()
	case unit.Kind == markdown.Paragraph && (unit.Parent == nil || unit.Parent.Kind != markdown.Item || unit.Parent == s.open.Parent):
		return s.introduces && s.isEmpty() && (len(labels) == 0 || labels[0].Start > 0)
	}
	return s.introduces
}

func (s *stream) isEmpty() bool {
	return !slices.ContainsFunc(s.parts, func(part markdown.Words) bool { return strings.TrimSpace(part.Text) != "" })
}

func (s *stream) close() {
	if s.open != nil {
		s.fields[len(s.fields)-1].Value = markdown.Join(s.parts, "\n").Trim()
		s.open = nil
	}
}
