// Package markdown reads a text as a flat list of units (headings, paragraphs,
// list items, table rows and code), each with its line. Comments and struck-out
// words are left out.
//
// Blocks are parsed at once, and the words of a unit when they are first asked
// for, so a Body must not be shared between goroutines.
package markdown

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// Kind says what a unit is.
type Kind int

// The kinds of unit.
const (
	Paragraph Kind = iota
	Heading
	// Item is the first paragraph of a list item. The rest of the item is its Body.
	Item
	// Table is a table's header row. The other rows are its Body.
	Table
	Row
	// Code is a fenced or indented block.
	Code
)

// Unit is one block of text.
type Unit struct {
	Kind Kind
	// Line is where Source begins. For fenced code, that is the line below the fence.
	Line int
	// Level is a heading's level, or how many lists an item is in.
	Level int
	// Source is the markdown as written, without the marks of lists, quotes and headings.
	Source string
	// Language is what follows the opening fence of Code.
	Language string
	// Number is an item's place in a numbered list, and otherwise 0.
	Number int
	// Checkbox marks an item that opens with [ ] or [x].
	Checkbox bool
	// Underlined marks a heading written with === or --- beneath it.
	Underlined bool
	Quoted     bool
	// Parent is the nearest table, item or heading that holds the unit, or nil.
	Parent *Unit
	// Lead is the paragraph just above the list or table that an Item or Table belongs to, or nil.
	Lead *Unit
	// Body is everything that a heading, item or table holds, at any depth.
	Body []*Unit

	reader *inlineReader
	words  *Words
	cells  []Words
}

// Words returns the unit's plain text, with its spans. Cells are joined by " | ".
func (u *Unit) Words() Words {
	switch {
	case u.words != nil:
	case u.Kind == Code:
		u.words = &Words{Text: u.Source, Spans: []Span{{Style: Literal, End: len(u.Source)}}}
	case u.Kind == Table, u.Kind == Row:
		u.words = new(Join(u.Cells(), " | "))
	default:
		u.words = new(u.reader.read(u.Source))
	}
	return *u.words
}

// Text is the unit's plain text. It has a newline wherever the source has one.
func (u *Unit) Text() string { return u.Words().Text }

// LineAt is the line of an offset in Text.
func (u *Unit) LineAt(offset int) int { return u.Line + strings.Count(u.Text()[:offset], "\n") }

// Cells returns the cells of a table's header or row, and nothing for other units.
func (u *Unit) Cells() []Words {
	if u.cells == nil && (u.Kind == Table || u.Kind == Row) {
		for _, source := range splitRow(u.Source) {
			u.cells = append(u.cells, u.reader.read(source))
		}
	}
	return u.cells
}

// Cell returns one cell, which is empty where the row is short.
func (u *Unit) Cell(column int) Words {
	if cells := u.Cells(); column >= 0 && column < len(cells) {
		return cells[column]
	}
	return Words{}
}

// Column returns the index of a table's first column whose header fits, or -1.
func (u *Unit) Column(fits func(header string) bool) int {
	return slices.IndexFunc(u.Cells(), func(cell Words) bool { return fits(cell.Text) })
}

// AnyCell reports whether the text of one of the cells fits.
func (u *Unit) AnyCell(fits func(text string) bool) bool { return u.Column(fits) >= 0 }

// IsTitle reports whether the unit is a heading of level 1.
func (u *Unit) IsTitle() bool { return u.Kind == Heading && u.Level == 1 }

// All returns the unit followed by its Body.
func (u *Unit) All() []*Unit { return append([]*Unit{u}, u.Body...) }

// Gather returns the words of some units, each beginning a line.
func Gather(units []*Unit) Words {
	parts := make([]Words, len(units))
	for i, unit := range units {
		parts[i] = unit.Words()
	}
	return Join(parts, "\n")
}

// Title is the first line of the unit's text.
func (u *Unit) Title() string {
	title, _, _ := strings.Cut(strings.TrimSpace(u.Text()), "\n")
	return title
}

// Ancestors yields what holds the unit, nearest first.
func (u *Unit) Ancestors() iter.Seq[*Unit] {
	return func(yield func(*Unit) bool) {
		for above := u.Parent; above != nil && yield(above); {
			above = above.Parent
		}
	}
}

// Children returns the units of Body that nothing else in it holds.
func (u *Unit) Children() []*Unit { return Outermost(u.Body) }

// Outermost returns those of a run of units that no other of them holds.
func Outermost(units []*Unit) []*Unit {
	var outer []*Unit
	for i := 0; i < len(units); i += 1 + len(units[i].Body) {
		outer = append(outer, units[i])
	}
	return outer
}

// namedAnchor finds {#name} after a heading, and the id or name of an HTML tag.
var namedAnchor = lazy.MustCompile(`\{#([^\s{}]+)\}$|<\w+\s+(?:id|name)=["']([^"']+)["']`)

// Anchors maps each fragment that a link may name, in lower case, to its line.
func (b Body) Anchors() map[string]int {
	anchors := map[string]int{}
	repeats := map[string]int{}
	for _, unit := range b.Units {
		if unit.Kind == Heading {
			slug := slugOf(unit.Text())
			repeats[slug]++
			if repeats[slug] > 1 {
				slug = fmt.Sprintf("%s-%d", slug, repeats[slug]-1)
			}
			anchors[slug] = unit.Line
		}
		if unit.Kind != Code && strings.ContainsAny(unit.Source, "<{") {
			for _, match := range namedAnchor.FindAllStringSubmatch(unit.Source, -1) {
				anchors[strings.ToLower(match[1]+match[2])] = unit.Line
			}
		}
	}
	return anchors
}

// slugOf is the anchor that GitHub gives a heading.
func slugOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}
