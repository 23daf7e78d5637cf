package markdown

import (
	"slices"
	"strings"
	"unicode"
)

// Style says how a span of words is marked.
type Style int

// The styles of span.
const (
	// Literal is a code span, or the whole of a code block.
	Literal Style = iota
	Emphasis
	Link
)

// Span is a marked stretch of text, from byte Start up to End.
type Span struct {
	Style      Style
	Start, End int
	// Target is where a link leads.
	Target string
}

// Words is plain text, with its spans in the order in which they begin.
type Words struct {
	Text  string
	Spans []Span
}

// Of returns the text of a span.
func (w Words) Of(span Span) string { return w.Text[span.Start:span.End] }

// OpensEmphatically reports whether the words begin in bold or italics.
func (w Words) OpensEmphatically() bool {
	return len(w.Spans) > 0 && w.Spans[0].Start == 0 && w.Spans[0].Style == Emphasis
}

// Literals returns the text of each code span.
func (w Words) Literals() []string {
	var literals []string
	for _, span := range w.Spans {
		if span.Style == Literal {
			literals = append(literals, w.Of(span))
		}
	}
	return literals
}

// WithTargets is the text, followed by where its links lead.
func (w Words) WithTargets() string {
	parts := []string{w.Text}
	for _, span := range w.Spans {
		if span.Style == Link {
			parts = append(parts, span.Target)
		}
	}
	return strings.Join(parts, " ")
}

// Masked is the text with the spans of some styles overwritten by fill, byte
// for byte, so that offsets and lines still hold.
func (w Words) Masked(fill byte, styles ...Style) string {
	text := []byte(w.Text)
	for _, span := range w.Spans {
		if !slices.Contains(styles, span.Style) {
			continue
		}
		for i := span.Start; i < span.End; i++ {
			if text[i] != '\n' {
				text[i] = fill
			}
		}
	}
	return string(text)
}

// Slice returns the words from byte start up to end.
func (w Words) Slice(start, end int) Words {
	part := Words{Text: w.Text[start:end]}
	for _, span := range w.Spans {
		if span.Start >= end {
			break
		}
		if span.End > start {
			span.Start, span.End = max(span.Start, start)-start, min(span.End, end)-start
			part.Spans = append(part.Spans, span)
		}
	}
	return part
}

// Trim returns the words without the white space around them.
func (w Words) Trim() Words {
	end := len(strings.TrimRightFunc(w.Text, unicode.IsSpace))
	return w.Slice(end-len(strings.TrimSpace(w.Text)), end)
}

// Join puts words together, with a separator between them.
func Join(parts []Words, separator string) Words {
	var text strings.Builder
	var spans []Span
	for i, part := range parts {
		if i > 0 {
			text.WriteString(separator)
		}
		for _, span := range part.Spans {
			span.Start, span.End = span.Start+text.Len(), span.End+text.Len()
			spans = append(spans, span)
		}
		text.WriteString(part.Text)
	}
	return Words{Text: text.String(), Spans: spans}
}
