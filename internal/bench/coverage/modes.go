package coverage

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/scenarios"
)

// modesOf looks where the preflight's skill-modes check does. Without one, it takes what SKILL.md calls modes.
func modesOf(suite *scenarios.Suite, of *skill.Skill, doc *artifact.Document) (modes []string) {
	var listed []string
	if suite.Preflight != nil {
		for _, check := range suite.Preflight.Checks {
			listed = append(listed, check.OfferedModes(doc, of.Tree)...)
		}
	}
	if len(listed) == 0 {
		listed = labelledModes(doc)
	}
	for _, mode := range listed {
		// The check reads a cell such as "check or next" word by word.
		if !slices.Contains([]string{"", "or", "and"}, mode) && !slices.Contains(modes, mode) {
			modes = append(modes, mode)
		}
	}
	return modes
}

// labelledModes are the cells of a column whose header ends in "mode", and the headings just under one that ends in "modes".
func labelledModes(doc *artifact.Document) (modes []string) {
	endsIn := func(text, word string) bool { return strings.HasSuffix(" "+artifact.HeadingKey(text), " "+word) }
	for _, unit := range doc.Units() {
		switch {
		case unit.Kind == markdown.Row:
			column := unit.Parent.Column(func(header string) bool { return endsIn(header, "mode") })
			modes = append(modes, strings.ToLower(printable.Squeeze(unit.Cell(column).Text)))
		case unit.Kind == markdown.Heading && unit.Parent != nil && endsIn(unit.Parent.Text(), "modes"):
			modes = append(modes, strings.TrimSuffix(artifact.HeadingKey(unit.Text()), " mode"))
		}
	}
	return modes
}
