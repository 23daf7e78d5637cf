package workitem

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// reconcile makes one item of each that is given twice, and decides which of
// the entries without fields are items that lack them.
func reconcile(items, entries []Item) []Item {
	if len(items) == 0 {
		return entries
	}
	layouts, sections := map[layout]bool{}, map[*markdown.Unit]bool{}
	for _, item := range items {
		if item.bead == "" {
			layouts[item.layout()], sections[item.section()] = true, true
		}
	}
	items = mergeRows(items)
	keys, families := map[record.Key]bool{}, map[string]bool{}
	for _, item := range items {
		if !item.key.IsZero() {
			keys[item.key], families[item.key.Family] = true, true
		}
	}
	elsewhere := map[*markdown.Unit][]Item{}
	for _, entry := range entries {
		isRow, isListed := entry.kind == markdown.Row, entry.kind == markdown.Item
		mentionsItem := slices.ContainsFunc(record.Mentioned(entry.Title), func(key record.Key) bool { return keys[key] })
		restates := mentionsItem || isRow && keys[entry.key]
		sameLayout := layouts[entry.layout()]
		sameFamily := !entry.key.IsZero() && families[entry.key.Family] && (entry.key.Family != "" || isRow)
		switch {
		case restates && (isListed || isRow || !sameLayout):
		case sameLayout, sameFamily:
			items = append(items, entry)
		case isListed && entry.key.Family == "" && !sections[entry.section()] && len(layouts) > 0:
			elsewhere[entry.units[0].Parent] = append(elsewhere[entry.units[0].Parent], entry)
		}
	}
	// A longer list of work in another section is the plan; the items with fields are a sample of it.
	detailed := len(items)
	for _, entry := range entries {
		if list := elsewhere[entry.units[0].Parent]; len(list) > 2*detailed && list[0].Line == entry.Line {
			items = append(items, list...)
		}
	}
	return items
}

// layout is the same for items that are set out alike, such as the headings "Task 1" and "Task 2".
type layout struct {
	kind     markdown.Kind
	level    int
	numbered bool
	// lead is the word before a key's number. Without one, only items of one section look alike.
	lead    string
	section *markdown.Unit
}

func (i Item) layout() layout {
	first := i.units[0]
	l := layout{kind: first.Kind, level: first.Level, numbered: !i.key.IsZero()}
	if key, _ := record.CutKey(i.Title); !key.IsZero() {
		l.lead = i.Title[:strings.IndexAny(i.Title, "0123456789")]
	}
	if l.lead == "" {
		l.section = i.section()
	}
	return l
}

// section is the top-level section that holds an item.
func (i Item) section() (top *markdown.Unit) {
	for above := range i.units[0].Ancestors() {
		if above.Kind == markdown.Heading && above.Level > 1 {
			top = above
		}
	}
	return top
}

// mergeRows folds each row into the item that details it, which has the same
// key or title. A row that only gathers detailed items, as a slice gathers
// tasks, is dropped.
func mergeRows(items []Item) []Item {
	var details, rows []Item
	for _, item := range items {
		if item.kind == markdown.Row {
			rows = append(rows, item)
		} else {
			details = append(details, item)
		}
	}
	byKey, byTitle, cited := map[record.Key]int{}, map[string]int{}, map[record.Key]bool{}
	// A replacer finds any number of ids in one pass over a row.
	var beadsToNothing []string
	for i, detail := range details {
		if detail.bead != "" {
			beadsToNothing = append(beadsToNothing, detail.bead, "")
		}
		_, title := record.CutKey(detail.Title)
		byKey[detail.key], byTitle[artifact.HeadingKey(title)] = i+1, i+1
		for _, key := range record.Mentioned(detail.context()) {
			cited[key] = true
		}
	}
	delete(byKey, record.Key{})
	delete(byTitle, "")
	detailed, withoutBeads := len(details), strings.NewReplacer(beadsToNothing...)
	for _, row := range rows {
		at := byKey[row.key]
		for _, cell := range row.units[0].Cells() {
			if at == 0 && len(cell.Text) < 200 {
				at = byTitle[artifact.HeadingKey(cell.Text)]
			}
		}
		switch {
		case at > 0 && (at <= detailed || details[at-1].units[0].Parent != row.units[0].Parent):
			details[at-1].fields = append(details[at-1].fields, row.fields...)
		case detailed > 0 && row.gathers(details[:detailed], byKey, cited, withoutBeads):
		default:
			details = append(details, row)
			if row.key.Family != "" {
				byKey[row.key] = len(details)
			}
		}
	}
	return details
}

// context is all that an item says, after the headings above it.
func (i Item) context() string {
	if len(i.units) == 0 {
		return i.free.Text
	}
	return markdown.Gather(append(slices.Collect(i.units[0].Ancestors()), i.units...)).Text
}

// gathers reports whether a row is keyed unlike the detailed items, and names one or is named by one.
func (i Item) gathers(details []Item, byKey map[record.Key]int, cited map[record.Key]bool, withoutBeads *strings.Replacer) bool {
	if !i.key.IsZero() && i.key.Family == details[0].key.Family && !details[0].key.IsZero() {
		return false
	}
	text := i.units[0].Text()
	isDetail := func(key record.Key) bool { return byKey[key] > 0 && byKey[key] <= len(details) }
	return cited[i.key] || slices.ContainsFunc(record.Mentioned(text), isDetail) || withoutBeads.Replace(text) != text
}
