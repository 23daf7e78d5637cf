// Package criterion reads acceptance criteria, and whether a machine could decide each.
package criterion

import (
	"regexp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Format is a suite's words for acceptance criteria.
type Format struct {
	// Under are the headings, and the labels above a list, that introduce them.
	Under artifact.Phrases `yaml:"under"`
	// Results match the words that say what a command is expected to do.
	Results artifact.Pattern `yaml:"results"`
	// ResultColumns are the columns in which any value is an expected result.
	ResultColumns artifact.Phrases `yaml:"result_columns"`
	// Searches match a search pattern, in text whose code spans have their backticks.
	Searches artifact.Pattern `yaml:"searches"`
}

// Criterion is a whole item or row, with all that it holds.
type Criterion struct {
	Line  int
	Words markdown.Words

	unit *markdown.Unit
}

// numbered is a title such as "AC-3" or "US-001-AC2".
var numbered = regexp.MustCompile(`^\W*(?:[A-Z]+-\d+[- ])?AC[- ]?\d`)

// Criteria returns the acceptance criteria of a document.
func (f Format) Criteria(doc *artifact.Document) []Criterion {
	return f.find(markdown.Outermost(doc.Units()), false)
}

func (f Format) find(siblings []*markdown.Unit, under bool) []Criterion {
	var found []Criterion
	for i := 0; i < len(siblings); i++ {
		unit := siblings[i]
		inside := under || unit.Lead != nil && f.introduces(unit.Lead)
		switch {
		case unit.Kind == markdown.Code:
		case !inside:
			found = append(found, f.find(unit.Children(), f.Under.Head(unit) || unit.Kind == markdown.Item && f.introduces(unit))...)
		case unit.Kind == markdown.Paragraph && numbered.MatchString(unit.Text()):
			units := unit.All()
			for ; i+1 < len(siblings) && (siblings[i+1].Lead == unit || siblings[i+1].Kind == markdown.Code); i++ {
				units = append(units, siblings[i+1].All()...)
			}
			found = append(found, Criterion{Line: unit.Line, Words: markdown.Gather(units), unit: unit})
		case unit.Kind == markdown.Paragraph, unit.Kind == markdown.Row && artifact.Plain(unit.Text()) == "":
		case unit.Kind == markdown.Table, isGroup(unit):
			found = append(found, f.find(unit.Children(), true)...)
		default:
			units := unit.All()
			for ; i+1 < len(siblings) && siblings[i+1].Kind == markdown.Code && unit.Kind == markdown.Item && isAlone(siblings, i); i++ {
				units = append(units, siblings[i+1])
			}
			found = append(found, Criterion{Line: unit.Line, Words: markdown.Gather(units), unit: unit})
		}
	}
	return found
}

// isAlone reports whether an item is a list by itself, as when each is followed by a fence that is not indented.
func isAlone(siblings []*markdown.Unit, i int) bool {
	return i == 0 || siblings[i-1].Kind != markdown.Item
}

// introduces reports whether a paragraph or item is just a label such as "Acceptance criteria:".
func (f Format) introduces(unit *markdown.Unit) bool {
	return f.Under.Has(artifact.HeadingKey(unit.Text()))
}

// isGroup reports whether a heading or item gathers criteria, and is not one.
func isGroup(unit *markdown.Unit) bool {
	if numbered.MatchString(unit.Text()) {
		return false
	}
	return slices.ContainsFunc(unit.Children(), func(child *markdown.Unit) bool {
		return numbered.MatchString(child.Text()) || child.Checkbox || child.Kind == markdown.Item && record.KeyOf(child).Family != ""
	}) || unit.Kind == markdown.Heading && !isSteps(unit)
}

var (
	// step opens a part of one criterion: "Given …", or a label.
	step = regexp.MustCompile(`^(?i:given|when|then|and)\b|^\pL+(?: \pL+)?:`)
	// whole has all of a criterion's steps.
	whole = regexp.MustCompile(`(?is)^given\b.*\bthen\b`)
)

// isSteps reports whether a heading holds the parts of one criterion.
func isSteps(heading *markdown.Unit) bool {
	children := heading.Children()
	return len(children) > 1 && !slices.ContainsFunc(children, func(child *markdown.Unit) bool {
		return child.Kind != markdown.Code && (child.Kind == markdown.Table || !step.MatchString(child.Text()) || child.Kind == markdown.Item && whole.MatchString(child.Text()))
	})
}
