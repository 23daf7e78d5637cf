package record

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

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
		inValueList := s.wraps && unit.Kind == markdown.Item && !s.isBeside(unit)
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
		value := valueOf(words, labels, i)
		s.fields = append(s.fields, Field{Label: label.Text, Line: line})
		s.open, s.parts = unit, []markdown.Words{value}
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

// isBeside reports whether an item is in the same list as the open label.
func (s *stream) isBeside(unit *markdown.Unit) bool {
	return s.open.Kind == markdown.Item && unit.Parent == s.open.Parent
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
