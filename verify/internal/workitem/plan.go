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
	// claimed remembers what each label introduces.
	claimed map[string][]claim
	// items carry fields or are beside one that does; entries only look like items.
	items, entries []Item
}

func (f Format) newReader(path string) *planReader {
	r := &planReader{Format: f, path: path, claimed: map[string][]claim{}}
	r.fields = record.NewReader(func(label string) bool {
		r.claimed[label] = f.claims(label)
		return len(r.claimed[label]) > 0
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
	title, bold := unit.Title(), unit.Words().OpensEmphatically()
	if key, rest := record.CutKey(title); !key.IsZero() {
		return bold || strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, " —")
	}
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
			r.addItem(entry)
		}
		return length - 1 + r.run(siblings[length-1:], func(next *markdown.Unit) bool { return next.Number == 0 }, expected)
	}
	carried := slices.ContainsFunc(entries, func(entry *markdown.Unit) bool { return r.isRecord(entry, least) && !r.isGroup(entry) })
	for _, entry := range entries {
		switch {
		case r.isGroup(entry):
			r.walk(entry.Children(), expected)
		case carried && (!r.opensWithField(entry) || !r.fields.Labels(entry)[0].Colon):
			r.addItem(entry)
		case expected && (entry.Checkbox || record.HasKey(entry)):
			r.addEntry(entry)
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
	holdsItems := r.columns(table) >= minFields(expected) && !r.opensWithField(table)
	for _, row := range table.Body {
		if holdsItems {
			r.addItem(row)
		} else if expected && record.HasKey(row) {
			r.addEntry(row)
		}
	}
}

func (r *planReader) headings(headings []*markdown.Unit, expected bool) {
	isItem := func(h *markdown.Unit) bool {
		mayBeItem := h.Level != 1 && !r.isAside(h) && !r.isSection(h)
		return mayBeItem && r.isRecord(h, minFields(expected)) && !r.isGroup(h)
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
			r.addItem(heading)
		case r.isAside(heading):
		case r.isSection(heading), heading.Level == 1:
			r.walk(heading.Children(), expected || heading.Level > 1)
		default:
			r.walk(heading.Children(), expected || keyed && r.Sections.Head(heading))
			keyedAsItem := keyed && (counted || !isNumbered(heading))
			bare := len(r.items) == before && (heading.Level > 2 || keyedAsItem)
			if bare && families[family(heading)] {
				r.addItem(heading)
			} else if bare {
				r.addEntry(heading)
			}
		}
	}
}

func (r *planReader) addItem(unit *markdown.Unit)  { r.items = append(r.items, r.item(unit.All())) }
func (r *planReader) addEntry(unit *markdown.Unit) { r.entries = append(r.entries, r.item(unit.All())) }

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
	exact := r.Sections.Has(artifact.HeadingKey(heading.Text()))
	if exact || heading.Level != 2 || !r.Sections.Head(heading) {
		return exact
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

func (r *planReader) fieldsOf(units []*markdown.Unit) (fields []field) {
	for _, found := range r.fields.Fields(units) {
		fields = append(fields, field{Field: found, claims: r.claimed[found.Label]})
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

// carried returns the fields whose labels are in some units, once for each label.
func (r *planReader) carried(units ...*markdown.Unit) (names []string) {
	for _, unit := range units {
		for _, label := range r.fields.Labels(unit) {
			if label.Known {
				names = append(names, r.claimed[label.Text][0].field)
			}
		}
	}
	return names
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// columns counts the fields that a table has a column for.
func (r *planReader) columns(table *markdown.Unit) int {
	names := map[string]bool{}
	for _, header := range table.Cells() {
		if claims := r.claims(header.Text); claims != nil {
			names[claims[0].field] = true
		}
	}
	return len(names)
}

// opensWithField reports whether a unit begins with a known label. A table does when it lists labels and values.
func (r *planReader) opensWithField(unit *markdown.Unit) bool {
	labels := r.fields.Labels(unit)
	if unit.Kind == markdown.Table {
		return len(labels) > 0 || r.columns(unit) == 1 && r.claims(unit.Cell(0).Text) != nil
	}
	return len(labels) > 0 && labels[0].Known && labels[0].Start == 0
}

// titleIsLabel reports whether a title such as "Health check" only looks like a label: fields stand beneath it.
func (r *planReader) titleIsLabel(unit *markdown.Unit) bool {
	bareLabel := unit.Kind != markdown.Table && r.opensWithField(unit) && !r.fields.Labels(unit)[0].Colon
	return bareLabel && len(distinct(r.carried(unit.Body...))) > 1
}

// isRecord reports whether a unit carries at least so many fields, and is not itself one.
func (r *planReader) isRecord(unit *markdown.Unit, least int) bool {
	switch {
	case unit.Kind == markdown.Table:
		return r.columns(unit) >= max(least, 2) && !r.opensWithField(unit)
	case unit.Kind == markdown.Paragraph && !r.leadsItem(unit), r.opensWithField(unit) && !r.titleIsLabel(unit):
		return false
	}
	return len(distinct(r.carried(unit.All()...))) >= least
}

// isGroup reports whether a heading or item holds items: its fields all lie
// in records beneath it, or recur from one of those to the next.
func (r *planReader) isGroup(unit *markdown.Unit) bool {
	var inner []string
	var records, titles int
	outside := len(r.carried(unit))
	for _, child := range unit.Children() {
		if r.leadsItem(child) {
			titles++
		}
		carried := r.carried(child.All()...)
		keyedEntry := child.Kind != markdown.Paragraph && outside == 0 && record.HasKey(child)
		if r.isRecord(child, 2) || keyedEntry && r.isRecord(child, 1) {
			records++
			inner = append(inner, distinct(carried)...)
		} else {
			outside += len(carried)
		}
	}
	all := r.carried(unit.Body...)
	repeats := len(all) - len(distinct(all))
	numbered := slices.ContainsFunc(unit.Children(), func(child *markdown.Unit) bool { return child.Number > 1 })
	holdsRecords := records > 0 && (outside == 0 || len(inner) > len(distinct(inner)))
	holdsTitledItems := titles > 1 && repeats > 1
	holdsNumberedItems := numbered && len(all) > 0 && repeats >= len(distinct(all))
	return holdsRecords || holdsTitledItems || holdsNumberedItems
}
