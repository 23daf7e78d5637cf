package artifact

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Status returns the status that a document gives itself near the top of its
// body, on a line, in a column or under a heading, and else its ddx.status.
func (d *Document) Status() Field {
	const top = 12
	isStatus := func(label string) bool { return HeadingKey(label) == "status" }
	units := d.Units()
	for _, unit := range units[:min(len(units), top)] {
		found := Field{Present: true, Line: unit.Line}
		switch {
		case unit.Kind == markdown.Code, unit.Kind == markdown.Table:
		case unit.Kind == markdown.Row && isStatus(unit.Cell(0).Text):
			found.Value = unit.Cell(1).Text
		case unit.Kind == markdown.Row && unit.Parent.Parent != nil && unit.Parent.Parent.Level == 1:
			found.Value = unit.Cell(unit.Parent.Column(isStatus)).Text
		case unit.Parent != nil && isStatus(unit.Parent.Text()):
			found.Value = unit.Title()
		default:
			for i, line := range strings.Split(unit.Text(), "\n") {
				if label, value, _ := strings.Cut(line, ":"); found.Value == "" && len(label) < 20 && isStatus(label) {
					found.Value, found.Line = strings.TrimSpace(value), unit.Line+i
				}
			}
		}
		if found.Value != "" {
			return found
		}
	}
	return d.Frontmatter.Field("ddx.status")
}
