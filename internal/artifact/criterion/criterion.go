// Package criterion finds acceptance criteria, for the checks and for the board,
// and tells whether a machine could decide each.
package criterion

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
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
	// Judgements are words that leave a criterion to a person, and so make its pass unsure.
	Judgements artifact.Phrases `yaml:"judgements"`
}

// Criterion is a whole item or row, with all that it holds.
type Criterion struct {
	Line  int
	Words markdown.Words

	unit *markdown.Unit
}

// numbered is a title such as "AC-3" or "US-001-AC2".
var numbered = lazy.MustCompile(`^\W*(?:[A-Z]+-\d+[- ])?AC[- ]?\d`)

// Criteria returns the acceptance criteria of a document.
func (f Format) Criteria(doc *artifact.Document) []Criterion {
	return f.find(markdown.Outermost(doc.Units()), false)
}

// find searches units that share a parent. under is set if the parent introduces criteria.
func (f Format) find(siblings []*markdown.Unit, under bool) []Criterion {
	var found []Criterion
	for i := 0; i < len(siblings); i++ {
		unit := siblings[i]
		inside := under || unit.Lead != nil && f.isLabel(unit.Lead.Text())
		isProse := unit.Kind == markdown.Paragraph && !numbered.MatchString(unit.Text())
		switch {
		case unit.Kind == markdown.Code:
		case !inside:
			introduces := f.Under.Head(unit) || unit.Kind == markdown.Item && f.isLabel(unit.Text())
			found = append(found, f.find(unit.Children(), introduces)...)
		case isProse, unit.Kind == markdown.Row && artifact.Plain(unit.Text()) == "":
		case unit.Kind == markdown.Table, isGroup(unit):
			found = append(found, f.find(unit.Children(), true)...)
		default:
			units := unit.All()
			for i+1 < len(siblings) && takesNext(unit, siblings, i) {
				i++
				units = append(units, siblings[i].All()...)
			}
			found = append(found, Criterion{Line: unit.Line, Words: markdown.Gather(units), unit: unit})
		}
	}
	return found
}

// takesNext reports whether the sibling after i is part of the criterion that unit begins.
// A numbered paragraph takes its list and its code. An item takes code that is not
// indented, if the item is a list by itself.
func takesNext(unit *markdown.Unit, siblings []*markdown.Unit, i int) bool {
	next := siblings[i+1]
	if unit.Kind == markdown.Paragraph {
		return next.Lead == unit || next.Kind == markdown.Code
	}
	isAlone := i == 0 || siblings[i-1].Kind != markdown.Item
	return unit.Kind == markdown.Item && next.Kind == markdown.Code && isAlone
}

// isLabel reports whether text is only a label such as "Acceptance criteria:".
func (f Format) isLabel(text string) bool { return f.Under.Has(artifact.HeadingKey(text)) }

// isGroup reports whether a heading or item holds several criteria, and is not one itself.
func isGroup(unit *markdown.Unit) bool {
	if numbered.MatchString(unit.Text()) {
		return false
	}
	holdsCriteria := slices.ContainsFunc(unit.Children(), func(child *markdown.Unit) bool {
		hasID := child.Kind == markdown.Item && record.KeyOf(child).Family != ""
		return hasID || child.Checkbox || numbered.MatchString(child.Text())
	})
	return holdsCriteria || unit.Kind == markdown.Heading && !holdsSteps(unit)
}

var (
	// stepStart begins a part of one criterion: "Given …", or a label.
	stepStart = lazy.MustCompile(`^(?i:given|when|then|and)\b|^\pL+(?: \pL+)?:`)
	// allSteps matches a whole scenario.
	allSteps = lazy.MustCompile(`(?is)^given\b.*\bthen\b`)
)

// holdsSteps reports whether a heading holds the parts of one criterion.
func holdsSteps(heading *markdown.Unit) bool {
	for _, child := range heading.Children() {
		isScenario := child.Kind == markdown.Item && allSteps.MatchString(child.Text())
		isStep := child.Kind != markdown.Table && stepStart.MatchString(child.Text()) && !isScenario
		if !isStep && child.Kind != markdown.Code {
			return false
		}
	}
	return len(heading.Children()) > 1
}

// sectionMark is "§Storage Engine", or `section "Storage Engine"`.
var sectionMark = lazy.MustCompile(`(?:§ ?|\b[Ss]ection ["“]?)([^\n|,;]{1,80})`)
