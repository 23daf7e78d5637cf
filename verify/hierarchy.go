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

func (r *hierarchyRule) prepare(s *setup) { s.knownTypes(r.Keep...) }

func (r *hierarchyRule) judge(g *grading) {
	for _, name := range r.Keep {
		for _, was := range g.work.Before().OfType(name) {
			g.judgeKept(was)
		}
	}
	g.failHiddenEdges()
	for _, doc := range g.work.Created() {
		for _, edge := range doc.Edges {
			target := g.work.After().Resolve(doc, edge.Target)
			if target != nil && edge.Depends() && doc.Type.Outranks(target.Type) {
				g.fail(doc.Path, edge.Line, "the %s depends on %s, a %s, which has less authority",
					doc.Type.Title, edge.Target, target.Type.Title)
			}
		}
	}
	g.pass(g.work.Catalog.Root, 0, "no new artifact depends on one of lower authority")
}

func (g *grading) judgeKept(was *artifact.Document) {
	now := g.work.After().ByPath(was.Path)
	switch {
	case now == nil:
		g.fail(was.Path, 0, "the %s is gone", was.Type.Title)
		return
	case g.work.Op(was.Path) == "":
		g.pass(was.Path, 1, "the %s is unchanged", was.Type.Title)
		return
	case g.failOn(now.Refusal()):
		return
	}
	last := lastLine(now)
	for _, line := range missingLines(was, now) {
		g.fail(was.Path, min(line.number, last), "the %s lost or changed its line %d: %s", was.Type.Title, line.number, quote(line.text))
	}
	if added := missingLines(now, was); len(added) > 0 {
		g.deviate(was.Path, added[0].number, "the %s gained lines, from %s", was.Type.Title, quote(added[0].text))
	} else {
		g.deviate(was.Path, 1, "the %s was rearranged, or its mode changed", was.Type.Title)
	}
}

// keyedLine is a line with what must stay the same for it to be kept: its words, and the kind and depth of its block.
type keyedLine struct {
	number    int
	text, key string
}

// missingLines returns the lines of one document that another lacks. A paragraph may be wrapped anew.
// A line is missing if it moves into a comment or a code block, or to another level of nesting.
func missingLines(from, in *artifact.Document) []keyedLine {
	fromLines, fromValues := frontmatterLines(from)
	inLines, inValues := frontmatterLines(in)
	missing := subtract(fromLines, inLines)
	if len(missing) == 0 {
		missing = subtract(fromValues, inValues)
	}
	return append(missing, subtract(unmatchedLines(from, in), unmatchedLines(in, from))...)
}

// subtract returns the lines of from that are not blank, and that in has too few of.
func subtract(from, in []keyedLine) (missing []keyedLine) {
	have := map[string]int{}
	for _, line := range in {
		have[line.key]++
	}
	for _, line := range from {
		have[line.key]--
		if have[line.key] < 0 && strings.TrimSpace(line.text) != "" {
			missing = append(missing, line)
		}
	}
	return missing
}

// unmatchedLines returns the lines of those units of a document that the other does not have whole.
func unmatchedLines(doc, other *artifact.Document) (lines []keyedLine) {
	wholes := map[string]int{}
	for _, unit := range other.Units() {
		wholes[lineKey(unit, unit.Source)]++
	}
	for _, unit := range doc.Units() {
		if whole := lineKey(unit, unit.Source); wholes[whole] > 0 {
			wholes[whole]--
			continue
		}
		for i, text := range strings.Split(unit.Source, "\n") {
			lines = append(lines, keyedLine{unit.Line + i, text, lineKey(unit, text)})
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

// frontmatterLines returns the lines as written, and the values. Those catch a change of indentation that moves one to another parent.
func frontmatterLines(doc *artifact.Document) (lines, values []keyedLine) {
	for i, text := range strings.Split(doc.Frontmatter.Source, "\n") {
		lines = append(lines, keyedLine{doc.Frontmatter.Line + 1 + i, text, withoutSpaces(text)})
	}
	for _, node := range doc.Frontmatter.Nodes() {
		values = append(values, keyedLine{node.Line, node.Value, fmt.Sprintln(node.Depth, printable.Squeeze(node.Value))})
	}
	return lines, values
}
