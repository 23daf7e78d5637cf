// Package requirement reads the ids that a specification defines, and how a
// test plan cites and tests them.
package requirement

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

const (
	area   = `[A-Z][A-Z0-9]*(?:-[A-Z][A-Z0-9]*)*`
	number = `\d+(?:\.\d+)*[a-z]?`
)

var (
	anyID = lazy.MustCompile(`(?:^|[^\pL\pN_-])(` + area + `)-(` + number + `)\b`)
	// continuation is what carries a citation on to another number: a range or a list.
	continuation = lazy.MustCompile(`^( ?(?:\.{2,3}|…|[–—-]|/|,) ?| (?:through|thru|to) )(?:(` + area + `)-)?(` + number + `)\b`)
	// opening is an id at the start of a line.
	opening = lazy.MustCompile(`^\[?(` + area + `)-(` + number + `)\b\]?`)
)

// ID is a requirement's id, such as "FR-1.2".
type ID struct{ Area, Number string }

func (id ID) String() string { return id.Area + "-" + id.Number }

// order turns "4.2b" into numbers that sort.
func order(number string) (parts []int) {
	digits := strings.TrimRight(number, "abcdefghijklmnopqrstuvwxyz")
	for part := range strings.SplitSeq(digits, ".") {
		n, _ := strconv.Atoi(part) // too many digits sort last
		parts = append(parts, n)
	}
	if digits != number {
		parts = append(parts, int(number[len(digits)]))
	}
	return parts
}

// Citation is one id, or a range of ids.
type Citation struct {
	From ID
	// To is the last number of a range, and empty for one id.
	To string
	// Offset is where in its text the citation stands.
	Offset int
}

// Covers reports whether the citation takes in an id.
func (c Citation) Covers(id ID) bool {
	if c.To == "" || c.From.Area != id.Area {
		return c.From == id
	}
	at, last := order(id.Number), order(c.To)
	return slices.Compare(order(c.From.Number), at) <= 0 && slices.Compare(at[:min(len(at), len(last))], last) <= 0
}

// Citations returns the ids and ranges in a text. "FR-1" is not in "FR-10" or "NFR-1".
func Citations(text string) []Citation {
	if !strings.Contains(text, "-") {
		return nil
	}
	var cited []Citation
	for at := 0; ; {
		match := anyID.FindStringSubmatchIndex(text[at:])
		if match == nil {
			return cited
		}
		cited = append(cited, Citation{From: ID{text[at+match[2] : at+match[3]], text[at+match[4] : at+match[5]]}, Offset: at + match[2]})
		cited, at = follow(cited, text, at+match[1])
	}
}

// follow reads the ranges and short forms that carry on the last citation, and returns where they end.
func follow(cited []Citation, text string, at int) ([]Citation, int) {
	const longest = 80
	for {
		last := &cited[len(cited)-1]
		match := continuation.FindStringSubmatch(strings.ReplaceAll(text[at:min(at+longest, len(text))], "\n", " "))
		if match == nil || !continues(last.From, match[1], match[2], match[3]) {
			return cited, at
		}
		if mark := strings.TrimSpace(match[1]); mark == "/" || mark == "," {
			cited = append(cited, Citation{From: ID{last.From.Area, match[3]}, Offset: at})
		} else {
			last.To = match[3]
		}
		at += len(match[0])
	}
}

// continues distinguishes "FR-01 to 04" from "FR-01 to 5 stars" and "FR-01 – 20 to a page".
func continues(from ID, mark, area, number string) bool {
	if area != "" {
		return area == from.Area
	}
	padded := number[0] == '0' && len(number) == len(from.Number)
	tight := mark == strings.TrimSpace(mark) && mark != "," && mark != "—"
	return padded || tight || strings.Contains(mark, "..") || mark == " through "
}

// Definition is where a requirement is stated.
type Definition struct {
	ID   ID
	Path string
	Line int
}

// Source says where a specification defines its requirements.
type Source struct {
	// Under are the headings to read. A document with no id under them is read whole.
	Under artifact.Phrases `yaml:"under"`
	// NotUnder are headings under which ids are only cited.
	NotUnder artifact.Phrases `yaml:"not_under"`
}

// Defined returns the ids that open a paragraph, item, heading or row. The ids of the catalog's artifacts are none.
func (s Source) Defined(doc *artifact.Document, catalog artifact.Catalog) []Definition {
	under, aside := s.Under.Under(doc.Units()), s.NotUnder.Under(doc.Units())
	var inside, outside []Definition
	for _, unit := range doc.Units() {
		id, ok := defines(unit.Title())
		isPrefixOfID := func(t *artifact.Type) bool { return strings.HasPrefix(id.Area+"-", t.Prefix+"-") }
		switch {
		case !ok, aside[unit], unit.Kind == markdown.Code, unit.Kind == markdown.Table, slices.ContainsFunc(catalog.Types, isPrefixOfID):
		case under[unit]:
			inside = append(inside, Definition{ID: id, Path: doc.Path, Line: unit.Line})
		default:
			outside = append(outside, Definition{ID: id, Path: doc.Path, Line: unit.Line})
		}
	}
	if len(inside) == 0 {
		inside = outside
	}
	seen := map[ID]bool{}
	return slices.DeleteFunc(inside, func(d Definition) bool {
		twice := seen[d.ID]
		seen[d.ID] = true
		return twice
	})
}

// defines reads the one id that opens a title.
func defines(title string) (ID, bool) {
	match, cited := opening.FindString(title), Citations(title)
	if match == "" || len(cited) == 0 {
		return ID{}, false
	}
	rest := title[len(match):]
	return cited[0].From, cited[0].To == "" && !strings.HasPrefix(rest, "-") && !strings.HasPrefix(rest, ",")
}
