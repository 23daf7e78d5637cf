package decision

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Mark is where a record says that it is superseded.
type Mark struct {
	Statement
	// Form names how it departs from superseded_by in the frontmatter.
	Form string
	// Hedged is true when it limits the supersession, as "in part" does.
	Hedged bool
}

// Superseded finds where a record says of itself that its successor replaces it.
func (r *Reader) Superseded(old, successor *artifact.Document) (first Mark, found bool) {
	read := 0
	for _, mark := range possibleMarks(old, successor) {
		read += len(mark.Text)
		if read > maxRead {
			break
		}
		text := maskRecords(mark.Text, old, successor)
		if !r.superseded.SaidIn(text) {
			continue
		}
		if !found {
			first, found = mark, true
		}
		first.Hedged = first.Hedged || r.hedged.SaidIn(text)
	}
	return first, found
}

// StillInForce finds a unit that says that a record's decision for a thing still holds.
func (r *Reader) StillInForce(units []*markdown.Unit, thing artifact.Term) (Statement, bool) {
	read := 0
	for _, unit := range units {
		read += len(unit.Text())
		if read < maxRead && r.inForce.SaidIn(substitute(unit.Text(), thing, nil)) {
			return Statement{unit.Line, unit.Text()}, true
		}
	}
	return Statement{}, false
}

// possibleMarks words each place that may name the successor as "label: value", the plainest first.
func possibleMarks(old, successor *artifact.Document) (all []Mark) {
	add := func(line int, label, value, form string) {
		all = append(all, Mark{Statement: Statement{line, strings.TrimPrefix(label+": "+value, ": ")}, Form: form})
	}
	for _, key := range []string{"ddx.superseded_by", "superseded_by", "ddx.superseded-by", "superseded-by", "ddx.status"} {
		form := "the key " + key
		if strings.HasSuffix(key, "_by") {
			form = ""
		}
		for _, field := range old.Frontmatter.Values(key) {
			add(field.Line, strings.TrimPrefix(key, "ddx."), field.Value, form)
		}
	}
	for _, edge := range old.Edges {
		add(edge.Line, artifact.Plain(edge.Kind), edge.Target, "a link")
	}
	for _, unit := range old.Units() {
		if unit.Kind == markdown.Code || !successor.NamedIn(unit.Words()) {
			continue
		}
		// A line that opens with a label of its own does not carry on the one before.
		text := nextLabel.ReplaceAllString(unit.Words().WithTargets(), ". $1")
		add(unit.Line, "", text, "a status line")
		if unit.Kind == markdown.Row {
			for i, header := range unit.Parent.Cells() {
				add(unit.Line, header.Text, unit.Cell(i).WithTargets(), "a table cell")
			}
		} else if above := unit.Parent; above != nil && above.Body[0] == unit {
			add(unit.Line, strings.TrimSuffix(above.Title(), ":"), text, "a status line")
		}
	}
	return all
}

var nextLabel = lazy.MustCompile(`\n(\pL+(?: \pL+)?:)`)

// maskRecords rewrites the names of records as the words that phrases know them by.
func maskRecords(text string, old, successor *artifact.Document) string {
	return artifact.ReplaceTokens(text, func(token string) string {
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
}
