package decision

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Mark is where a record says that it is superseded.
type Mark struct {
	Statement
	// Form names how it departs from superseded_by in the frontmatter.
	Form string
}

// Superseded finds where a record says of itself that its successor replaces it.
func (r *Reader) Superseded(old, successor *artifact.Document) (Mark, bool) {
	for _, key := range []string{"ddx.superseded_by", "superseded_by", "ddx.superseded-by", "superseded-by"} {
		form := ""
		if strings.Contains(key, "-") {
			form = "a key spelt with a hyphen"
		}
		for _, field := range old.Frontmatter.Values(key) {
			if r.marks("superseded by "+field.Value, old, successor) {
				return Mark{Statement{field.Line, key + ": " + field.Value}, form}, true
			}
		}
	}
	for _, edge := range old.Edges {
		if (edge.Kind == "superseded_by" || edge.Kind == "replaced_by") && successor.NamedIn(markdown.Words{Text: edge.Target}) {
			return Mark{Statement{edge.Line, edge.Kind + ": " + edge.Target}, "a link"}, true
		}
	}
	if status := old.Frontmatter.Field("ddx.status"); r.marks(status.Value, old, successor) {
		return Mark{Statement{status.Line, "status: " + status.Value}, "a status line"}, true
	}
	return r.inBody(old, successor)
}

func (r *Reader) inBody(old, successor *artifact.Document) (Mark, bool) {
	read := 0
	for _, unit := range old.Units() {
		if unit.Kind == markdown.Code || read > maxRead || !successor.NamedIn(unit.Words()) {
			continue
		}
		form := "a status line"
		if unit.Kind == markdown.Row {
			form = "a table cell"
		}
		for _, reading := range readings(unit) {
			read += len(reading.Text)
			if len(reading.Text) < maxRead && r.marks(reading.Text, old, successor) {
				return Mark{Statement{reading.Line, unit.Text()}, form}, true
			}
		}
	}
	return Mark{}, false
}

// readings returns the ways to read a unit: with its links spelt out, and after the label that it is under.
func readings(unit *markdown.Unit) (all []Statement) {
	if unit.Kind == markdown.Row {
		for i, header := range unit.Parent.Cells() {
			all = append(all, Statement{unit.Line, header.Text + ": " + withLinks(unit.Cell(i))})
		}
	}
	// A line that opens with a label of its own does not carry on the one before.
	lines := strings.Split(withLinks(unit.Words()), "\n")
	for start, end := 0, 1; start < len(lines); end++ {
		if end == len(lines) || opensWithLabel(lines[end]) {
			all = append(all, Statement{unit.Line + start, strings.Join(lines[start:end], "\n")})
			start = end
		}
	}
	if above := unit.Parent; above != nil && unit.Kind != markdown.Row && above.Body[0] == unit {
		all = append(all, Statement{unit.Line, strings.TrimSuffix(above.Title(), ":") + ": " + withLinks(unit.Words())})
	}
	return all
}

func opensWithLabel(line string) bool {
	label, _, ok := strings.Cut(line, ":")
	return ok && len(strings.Fields(label)) <= 2
}

// withLinks is the text with each link's target after it.
func withLinks(words markdown.Words) string {
	var text strings.Builder
	at := 0
	for _, span := range words.Spans {
		if span.Style == markdown.Link && span.End >= at {
			text.WriteString(words.Text[at:span.End] + " " + span.Target + " ")
			at = span.End
		}
	}
	return text.String() + words.Text[at:]
}

func (r *Reader) marks(text string, old, successor *artifact.Document) bool {
	text = artifact.ReplaceTokens(text, func(token string) string {
		switch {
		case successor.HasName(token):
			return subjectWord
		case old.HasName(token):
			return selfWord
		case artifact.HasSerial(token) && strings.EqualFold(token[:2], old.Stem()[:min(2, len(old.Stem()))]):
			return rivalWord
		}
		return token
	})
	return r.superseded.SaidIn(text)
}
