package verify

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// hierarchyRule forbids taking from the artifacts above, and resting a new one on one below it.
type hierarchyRule struct {
	// Keep are the types that may lose no line.
	Keep []string `yaml:"keep"`
}

func (r *hierarchyRule) prepare(terms Terms) error {
	_, err := typesNamed(terms, r.Keep...)
	return err
}

func (r *hierarchyRule) judge(work *Work, t *tally) {
	for _, name := range r.Keep {
		for _, was := range work.Before().OfType(name) {
			judgeKept(work, was, t)
		}
	}
	for _, doc := range work.Created() {
		for _, edge := range doc.Edges {
			if target := work.After().Resolve(doc, edge.Target); target != nil && edge.Depends() && doc.Type.Outranks(target.Type) {
				t.fail(doc.Path, edge.Line, "the %s depends on %s, a %s, which has less authority", doc.Type.Title, edge.Target, target.Type.Title)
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
	lost, added := missingLines(was, now), missingLines(now, was)
	for _, line := range lost {
		t.fail(was.Path, min(line.Line, strings.Count(strings.TrimRight(now.Text, "\n"), "\n")+1), "the %s lost or changed its line %d: %s", was.Type.Title, line.Line, quote(line.Text))
	}
	if len(added) > 0 {
		t.deviate(was.Path, added[0].Line, "the %s gained lines, from %s", was.Type.Title, quote(added[0].Text))
	} else {
		t.deviate(was.Path, 1, "the %s was rearranged", was.Type.Title)
	}
}

// missingLines returns the lines of one document that another lacks. A
// paragraph may be wrapped anew; a line that moves into a comment or a code block is missing.
func missingLines(from, in *artifact.Document) []Evidence {
	have := map[string]int{}
	for _, line := range frontmatterLines(in) {
		have["yaml"+strings.Join(strings.Fields(line), "")]++
	}
	wholes := map[string]int{}
	for _, unit := range in.Units() {
		wholes[lineKey(unit, unit.Source)]++
		for line := range strings.Lines(unit.Source) {
			have[lineKey(unit, line)]++
		}
	}
	var missing []Evidence
	take := func(key string, line int, text string) {
		if have[key]--; have[key] < 0 && strings.TrimSpace(text) != "" {
			missing = append(missing, Evidence{Line: line, Text: text})
		}
	}
	for i, line := range frontmatterLines(from) {
		take("yaml"+strings.Join(strings.Fields(line), ""), from.Frontmatter.Line+1+i, line)
	}
	for _, unit := range from.Units() {
		if whole := lineKey(unit, unit.Source); wholes[whole] > 0 {
			wholes[whole]--
			for line := range strings.Lines(unit.Source) {
				have[lineKey(unit, line)]--
			}
			continue
		}
		for i, line := range strings.Split(unit.Source, "\n") {
			take(lineKey(unit, line), unit.Line+i, line)
		}
	}
	return missing
}

func lineKey(unit *markdown.Unit, text string) string {
	kind := "text"
	switch unit.Kind {
	case markdown.Code:
		kind = "code"
	case markdown.Heading:
		kind = strings.Repeat("#", unit.Level)
	}
	return kind + strings.Join(strings.Fields(text), "")
}

func frontmatterLines(doc *artifact.Document) []string {
	return strings.Split(doc.Frontmatter.Source, "\n")
}
