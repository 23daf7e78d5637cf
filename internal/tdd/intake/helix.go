package intake

import (
	"cmp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

var (
	storyID     = lazy.MustCompile(`(?i)^US(?:[-_.]\d+[a-z]?)+\b`)
	featureLine = lazy.MustCompile(`(?im)^(?:feature|epic)\s*:\s*(.+)$`)
	closingRule = lazy.MustCompile(`(?m)\n\s*\n-{3,}\s*\z`)
)

// fromHelix reads a user story, or each story of a file that gives several their own headings and criteria.
func fromHelix(doc *artifact.Document) (drafts []story.Draft) {
	lines := strings.Split(doc.Text, "\n")
	sections := criterion.Format{Under: artifact.Phrases{"acceptance criteria"}}.Sections(doc)
	for _, criteria := range sections {
		heading := storyHeading(criteria.Label)
		draft := story.Draft{Title: doc.Name(), Epic: epicOf(doc, heading), Criteria: textOf(lines, criteria.From, criteria.To)}
		whole := criterion.Section{From: doc.Units()[0].Line, To: len(lines) + 1}
		if heading != nil {
			draft.Title = printable.Squeeze(heading.Text())
			whole = criterion.Below(doc, heading)
		}
		if len(sections) > 1 || heading != nil && heading.Parent != nil {
			draft.Source.Part = cmp.Or(storyID.FindString(draft.Title), draft.Title)
		}
		draft.Context = strings.TrimSpace(textOf(lines, whole.From, criteria.LabelLine) + "\n\n" + textOf(lines, criteria.To, whole.To))
		// A second section under one heading belongs to the same story.
		if last := len(drafts) - 1; last >= 0 && drafts[last].Title == draft.Title {
			drafts[last].Criteria += "\n\n" + draft.Criteria
		} else if !artifact.IsBlank(draft.Criteria) {
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

// storyHeading returns the heading above a unit that has a story's id, or else the nearest one.
func storyHeading(unit *markdown.Unit) (nearest *markdown.Unit) {
	for above := range unit.Ancestors() {
		if above.Kind != markdown.Heading {
			continue
		}
		if storyID.MatchString(above.Text()) {
			return above
		}
		nearest = cmp.Or(nearest, above)
	}
	return nearest
}

// textOf joins lines, which count from 1, without trailing white space or a closing rule.
func textOf(lines []string, from, to int) string {
	var text strings.Builder
	for line := from; line < to; line++ {
		text.WriteString(strings.TrimRight(lines[line-1], " \t") + "\n")
	}
	return strings.TrimSpace(closingRule.ReplaceAllString(text.String(), ""))
}

// epicOf returns the feature that a story names in its text, or else in its file's frontmatter.
func epicOf(doc *artifact.Document, heading *markdown.Unit) string {
	units := doc.Units()
	if heading != nil {
		units = heading.Body
	}
	for _, unit := range units {
		if match := featureLine.FindStringSubmatch(unit.Text()); match != nil && unit.Kind == markdown.Paragraph {
			return match[1]
		}
	}
	if strings.HasPrefix(doc.ID, "FEAT-") {
		return doc.ID
	}
	for _, edge := range doc.Edges {
		if strings.HasPrefix(edge.Target, "FEAT-") {
			return edge.Target
		}
	}
	return ""
}
