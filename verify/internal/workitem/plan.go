package workitem

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// planReader finds the items of one plan. A unit with fields is an item. So are
// similar units beside it, so that an item cannot escape the checks by having no fields.
type planReader struct {
	Format
	path   string
	fields *record.Reader
	// claims and columnCounts remember what labels and tables were found to hold.
	claims       map[string][]claim
	columnCounts map[*markdown.Unit]int
	// items carry fields or are beside one that does; entries only look like items.
	items, entries []Item
}

func (f Format) newReader(path string) *planReader {
	r := &planReader{Format: f, path: path, claims: map[string][]claim{}, columnCounts: map[*markdown.Unit]int{}}
	r.fields = record.NewReader(func(label string) bool {
		r.claims[label] = f.claims(label)
		return len(r.claims[label]) > 0
	})
	return r
}

// Items returns the items of some plans, followed by the beads. An item that is
// given twice, as a row and in detail, is one.
func (f Format) Items(plans []*artifact.Document, beads []Item) []Item {
	var items, entries []Item
	for _, plan := range plans {
		r := f.newReader(plan.Path)
		r.walk(markdown.Outermost(plan.Units()), false)
		items, entries = append(items, r.items...), append(entries, r.entries...)
	}
	return reconcile(append(items, beads...), entries)
}

// walk reads units that stand side by side. Expected is true under one of the format's sections.
func (r *planReader) walk(siblings []*markdown.Unit, expected bool) {
	var headings []*markdown.Unit
	for i := 0; i < len(siblings); {
		unit, length := siblings[i], 1
		switch {
		case unit.Kind == markdown.Heading:
			headings = append(headings, unit)
		case unit.Kind == markdown.Table:
			r.table(unit, expected)
		case unit.Kind == markdown.Item:
			length = runOf(siblings[i:], func(next *markdown.Unit) bool {
				return next.Kind == markdown.Item && (next.Number > 0) == (unit.Number > 0)
			})
			length = r.list(siblings[i:], length, expected)
		case r.leadsItem(unit):
			length = r.run(siblings[i:], func(next *markdown.Unit) bool { return !r.leadsItem(next) }, expected)
		}
		i += length
	}
	r.headings(headings, expected)
}

// runOf counts the first unit and those after it that belong with it.
func runOf(units []*markdown.Unit, belongs func(*markdown.Unit) bool) int {
	length := 1
	for length < len(units) && units[length].Kind != markdown.Heading && belongs(units[length]) {
		length++
	}
	return length
}

// leadsItem reports whether a paragraph is a title such as "**Task 2: Search**".
func (r *planReader) leadsItem(unit *markdown.Unit) bool {
	inItem := unit.Parent != nil && unit.Parent.Kind == markdown.Item
	if unit.Kind != markdown.Paragraph || inItem && !record.HasKey(unit) {
		return false
	}
	bold := unit.Words().OpensEmphatically()
	if key, rest := record.CutKey(unit.Title()); !key.IsZero() {
		return bold || strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, " —")
	}
	title := unit.Title()
	allBold := bold && unit.Words().Spans[0].End == len(title)
	return allBold && !strings.HasSuffix(title, ":") && !r.opensWithField(unit) && !r.NotUnder.In(title)
}

// run reads an item whose fields follow its title and are not nested in it. It returns how many siblings it took.
func (r *planReader) run(siblings []*markdown.Unit, belongs func(*markdown.Unit) bool, expected bool) int {
	length := runOf(siblings, belongs)
	if slices.ContainsFunc(siblings[1:length], func(unit *markdown.Unit) bool { return r.isRecord(unit, 2) }) {
		return 1
	}
	var units []*markdown.Unit
	for _, unit := range siblings[:length] {
		units = append(units, unit.All()...)
	}
	if item := r.item(units); len(item.fields) >= minFields(expected) {
		r.items = append(r.items, item)
	} else if expected {
		r.entries = append(r.entries, item)
	}
	return length
}

// list reads the list that is the first length of siblings, and returns how many of them it took.
func (r *planReader) list(siblings []*markdown.Unit, length int, expected bool) int {
	entries, least := siblings[:length], minFields(expected)
	fieldFollows := length < len(siblings) && r.opensWithField(siblings[length])
	if fieldFollows && entries[0].Number > 0 && !r.isRecord(entries[length-1], 1) {
		// The fields were indented too little to nest, and so ended the list.
		for _, entry := range entries[:length-1] {
			r.items = append(r.items, r.item(entry.All()))
		}
		return length - 1 + r.run(siblings[length-1:], func(next *markdown.Unit) bool { return next.Number == 0 }, expected)
	}
	carried := slices.ContainsFunc(entries, func(entry *markdown.Unit) bool { return r.isRecord(entry, least) && !r.isGroup(entry) })
	for _, entry := range entries {
		switch {
		case r.isGroup(entry):
			r.walk(entry.Children(), expected)
		case carried && (!r.opensWithField(entry) || !r.fields.Labels(entry)[0].Colon):
			r.items = append(r.items, r.item(entry.All()))
		case expected && (entry.Checkbox || record.HasKey(entry)):
			r.entries = append(r.entries, r.item(entry.All()))
		}
	}
	return length
}

// minFields is how many fields make something an item by themselves.
func minFields(expected bool) int {
	if expected {
		return 1
	}
	return 2
}

func (r *planReader) table(table *markdown.Unit, expected bool) {
	for _, row := range table.Body {
		if r.columns(table) >= minFields(expected) && !r.opensWithField(table) {
			r.items = append(r.items, r.item(row.All()))
		} else if expected && record.HasKey(row) {
			r.entries = append(r.entries, r.item(row.All()))
		}
	}
}

func (r *planReader) headings(headings []*markdown.Unit, expected bool) {
	isItem := func(h *markdown.Unit) bool {
		if h.Level == 1 || r.isAside(h) || r.isSection(h) {
			return false
		}
		return r.isRecord(h, minFields(expected)) && !r.isGroup(h)
	}
	families := map[record.Key]bool{}
	for _, heading := range headings {
		if isItem(heading) {
			families[family(heading)] = true
		}
	}
	// Where an item has the first number, the numbers count items and not sections.
	first := slices.IndexFunc(headings, isNumbered)
	counted := first >= 0 && isItem(headings[first])
	for _, heading := range headings {
		before := len(r.items)
		keyed := record.HasKey(heading)
		switch {
		case isItem(heading):
			r.items = append(r.items, r.item(heading.All()))
		case r.isAside(heading):
		case r.isSection(heading), heading.Level == 1:
			r.walk(heading.Children(), expected || heading.Level > 1)
		default:
			r.walk(heading.Children(), expected || keyed && r.Sections.Head(heading))
			keyedAsItem := keyed && (counted || !isNumbered(heading))
			if len(r.items) == before && (heading.Level > 2 || keyedAsItem) {
				r.addBare(heading, families[family(heading)])
			}
		}
	}
}

// addBare adds a heading without fields: as an item if similar headings beside it are items, and else as an entry.
func (r *planReader) addBare(heading *markdown.Unit, besideItems bool) {
	if besideItems {
		r.items = append(r.items, r.item(heading.All()))
	} else {
		r.entries = append(r.entries, r.item(heading.All()))
	}
}

// family is the same for units that are keyed alike.
func family(unit *markdown.Unit) record.Key {
	key := record.KeyOf(unit)
	if !key.IsZero() {
		key.Number = "n"
	}
	return key
}

// isNumbered reports whether a heading opens with a bare number, as any section may.
func isNumbered(heading *markdown.Unit) bool {
	title := heading.Title()
	return title != "" && title[0] >= '0' && title[0] <= '9'
}

// isSection reports whether a heading is one under which items are expected, and not itself "Task 2".
func (r *planReader) isSection(heading *markdown.Unit) bool {
	if record.HasKey(heading) && !isNumbered(heading) {
		return false
	}
	if r.Sections.Has(artifact.HeadingKey(heading.Text())) {
		return true
	}
	if heading.Level != 2 || !r.Sections.Head(heading) {
		return false
	}
	titledItem := strings.ContainsAny(heading.Text(), ":—") && r.isRecord(heading, 2) && !r.isGroup(heading)
	return !titledItem
}

// isAside reports whether a heading is of risks, scope or the like. "Task 3: Rollback" is not, nor is one full of fields.
func (r *planReader) isAside(heading *markdown.Unit) bool {
	full := 2
	if heading.Level == 2 {
		full = 3
	}
	named := record.HasKey(heading) && (!isNumbered(heading) || heading.Level > 2)
	exactSection := heading.Level == 2 && r.NotUnder.Has(artifact.HeadingKey(heading.Text()))
	return r.NotUnder.Head(heading) && !named && (exactSection || !r.isRecord(heading, full))
}

func (r *planReader) fieldsOf(units []*markdown.Unit) []field {
	var fields []field
	for _, found := range r.fields.Fields(units) {
		fields = append(fields, field{Field: found, claims: r.claims[found.Label]})
	}
	return fields
}

func (r *planReader) item(units []*markdown.Unit) Item {
	first := units[0]
	item := Item{Path: r.path, Line: first.Line, Title: first.Title(), key: record.KeyOf(first), kind: first.Kind, units: units}
	if first.Kind == markdown.Row {
		item.Title = markdown.Join(first.Cells()[:min(len(first.Cells()), 2)], " ").Text
	}
	item.fields = r.fieldsOf(units)
	if first.Kind != markdown.Row && r.titleIsLabel(first) && len(item.fields) > 0 {
		item.fields = item.fields[1:]
	}
	return item
}
