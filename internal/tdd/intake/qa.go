package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// isQA tells a QA story from a HELIX one whose criteria are written in Gherkin.
func isQA(doc *artifact.Document) bool {
	return !storyID.MatchString(doc.ID) && slices.ContainsFunc(doc.Units(), func(unit *markdown.Unit) bool {
		return unit.Kind == markdown.Code && strings.EqualFold(unit.Language, "gherkin")
	})
}

// fromQA turns each scenario into a criterion, and the prose around them into the context.
func fromQA(doc *artifact.Document) ([]story.Draft, error) {
	parsed, err := gherkin.Parse(doc.Path, doc.Text)
	if err != nil {
		return nil, err
	}
	var criteria, context strings.Builder
	for _, scenario := range parsed.Scenarios {
		fmt.Fprintf(&criteria, "- **%s**\n", scenario.Name)
		for _, step := range scenario.Steps {
			fmt.Fprintf(&criteria, "  - %s %s\n", strings.TrimSpace(step.Keyword), step.Text)
			if attached := strings.Trim(step.Attachment(), "\n"); attached != "" {
				fmt.Fprintf(&criteria, "    ~~~\n    %s\n    ~~~\n", strings.ReplaceAll(attached, "\n", "\n    "))
			}
		}
	}
	for _, unit := range doc.Units() {
		if unit.Kind == markdown.Paragraph || unit.Kind == markdown.Item {
			context.WriteString(strings.TrimSpace(unit.Source) + "\n\n")
		}
	}
	return []story.Draft{{
		Title: cmp.Or(parsed.Feature, doc.Stem()), Context: context.String(), Criteria: criteria.String(), Source: story.Source{QA: true},
	}}, nil
}
