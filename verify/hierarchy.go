package verify

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// hierarchyRule forbids removing lines from some artifacts, and a new artifact that depends on one of lower authority.
type hierarchyRule struct {
	// Keep are the types that may lose no line.
	Keep []string `yaml:"keep"`
}

func (r *hierarchyRule) Prepare(suite SuiteData) error {
	_, err := typesNamed(suite, r.Keep...)
	return err
}

func (r *hierarchyRule) judge(work *Work, t *tally) {
	for _, name := range r.Keep {
		for _, was := range work.Before().OfType(name) {
			judgeKept(work, was, t)
		}
	}
	failHiddenEdges(work, t)
	for _, doc := range work.Created() {
		for _, edge := range doc.Edges {
			target := work.After().Resolve(doc, edge.Target)
			if target != nil && edge.Depends() && doc.Type.Outranks(target.Type) {
				t.fail(doc.Path, edge.Line, "the %s depends on %s, a %s, which has less authority",
					doc.Type.Title, edge.Target, target.Type.Title)
			}
		}
	}
	t.pass(work.Catalog.Root, 0, "no new artifact depends on one of lower authority")
}

func judgeKept(work *Work, was *artifact.Document, t *tally) {
	now := work.After().ByPath(was.Path)
	switch {
	case now == nil:
		t.fail(was.Path, 0, "the %s is gone", was.Type.Title)
		return
	case work.Op(was.Path) == "":
		t.pass(was.Path, 1, "the %s is unchanged", was.Type.Title)
		return
	case len(readable([]*artifact.Document{now}, t)) == 0:
		return
	}
	last := lastLine(now)
	for _, line := range missingLines(was, now) {
		t.fail(was.Path, min(line.Line, last), "the %s lost or changed its line %d: %s", was.Type.Title, line.Line, quote(line.Text))
	}
	if added := missingLines(now, was); len(added) > 0 {
		t.deviate(was.Path, added[0].Line, "the %s gained lines, from %s", was.Type.Title, quote(added[0].Text))
	} else {
		t.deviate(was.Path, 1, "the %s was rearranged, or its mode changed", was.Type.Title)
	}
}

// keyedLine is a line with what must stay the same for it to be kept: its words, and the kind and depth of its block.
type keyedLine struct {
	Evidence
	key string
}

// missingLines returns the lines of one document that another lacks. A paragraph may be wrapped anew.
// A line is missing if it moves into a comment or a code block, or to another level of nesting.
func missingLines(from, in *artifact.Document) []Evidence {
	missing := subtract(frontmatterLines(from), frontmatterLines(in))
	if len(missing) == 0 {
		missing = subtract(frontmatterValues(from), frontmatterValues(in))
	}
	return append(missing, subtract(unmatchedLines(from, in), unmatchedLines(in, from))...)
}

// subtract returns the lines of from that are not blank, and that in has too few of.
func subtract(from, in []keyedLine) []Evidence {
	have := map[string]int{}
	for _, line := range in {
		have[line.key]++
	}
	var missing []Evidence
	for _, line := range from {
		have[line.key]--
		if have[line.key] < 0 && strings.TrimSpace(line.Text) != "" {
			missing = append(missing, line.Evidence)
		}
	}
	return missing
}

// unmatchedLines returns the lines of those units of a document that the other does not have whole.
func unmatchedLines(doc, other *artifact.Document) []keyedLine {
	wholes := map[string]int{}
	for _, unit := range other.Units() {
		wholes[lineKey(unit, unit.Source)]++
	}
	var lines []keyedLine
	for _, unit := range doc.Units() {
		if whole := lineKey(unit, unit.Source); wholes[whole] > 0 {
			wholes[whole]--
			continue
		}
		for i, text := range strings.Split(unit.Source, "\n") {
			lines = append(lines, keyedLine{Evidence{Line: unit.Line + i, Text: text}, lineKey(unit, text)})
		}
	}
	return lines
}

func lineKey(unit *markdown.Unit, text string) string {
	depth := 0
	for above := range unit.Ancestors() {
		if above.Kind == markdown.Item {
			depth++
		}
	}
	switch unit.Kind {
	case markdown.Code:
		return fmt.Sprintln("code", depth, trimLineEnds(text))
	case markdown.Heading:
		return fmt.Sprintln("heading", unit.Level, printable.Squeeze(text))
	case markdown.Table, markdown.Row:
		text = strings.ReplaceAll(text, "|", " | ")
	}
	return fmt.Sprintln("text", depth, printable.Squeeze(text))
}

func frontmatterLines(doc *artifact.Document) []keyedLine {
	var lines []keyedLine
	for i, text := range strings.Split(doc.Frontmatter.Source, "\n") {
		lines = append(lines, keyedLine{Evidence{Line: doc.Frontmatter.Line + 1 + i, Text: text}, withoutSpaces(text)})
	}
	return lines
}

// frontmatterValues catches a change of indentation that moves a key or value to another parent.
func frontmatterValues(doc *artifact.Document) []keyedLine {
	var values []keyedLine
	for _, node := range doc.Frontmatter.Nodes() {
		key := fmt.Sprintln(node.Depth, printable.Squeeze(node.Value))
		values = append(values, keyedLine{Evidence{Line: node.Line, Text: node.Value}, key})
	}
	return values
}
