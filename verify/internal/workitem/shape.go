package workitem

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// This file distinguishes an item from a field of one, and from a group of them.

// carried returns the fields whose labels are in some units, once for each label.
func (r *planReader) carried(units []*markdown.Unit) []string {
	var names []string
	for _, unit := range units {
		for _, label := range r.fields.Labels(unit) {
			if label.Known {
				names = append(names, r.claims[label.Text][0].field)
			}
		}
	}
	return names
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// columns counts the fields that a table has a column for.
func (r *planReader) columns(table *markdown.Unit) int {
	count, seen := r.columnCounts[table]
	if !seen {
		var names []string
		for _, header := range table.Cells() {
			if claims := r.Format.claims(header.Text); claims != nil {
				names = append(names, claims[0].field)
			}
		}
		count = len(distinct(names))
		r.columnCounts[table] = count
	}
	return count
}

// opensWithField reports whether a unit begins with a known label. A table does when it lists labels and values.
func (r *planReader) opensWithField(unit *markdown.Unit) bool {
	labels := r.fields.Labels(unit)
	if unit.Kind == markdown.Table {
		return len(labels) > 0 || r.columns(unit) == 1 && r.Format.claims(unit.Cell(0).Text) != nil
	}
	return len(labels) > 0 && labels[0].Known && labels[0].Start == 0
}

// titleIsLabel reports whether a title such as "Health check" only looks like a label: fields stand beneath it.
func (r *planReader) titleIsLabel(unit *markdown.Unit) bool {
	bareLabel := unit.Kind != markdown.Table && r.opensWithField(unit) && !r.fields.Labels(unit)[0].Colon
	return bareLabel && len(distinct(r.carried(unit.Body))) > 1
}

// isRecord reports whether a unit carries at least so many fields, and is not itself one.
func (r *planReader) isRecord(unit *markdown.Unit, least int) bool {
	switch {
	case unit.Kind == markdown.Table:
		return r.columns(unit) >= max(least, 2) && !r.opensWithField(unit)
	case unit.Kind == markdown.Paragraph && !r.leadsItem(unit), r.opensWithField(unit) && !r.titleIsLabel(unit):
		return false
	}
	return len(distinct(r.carried(unit.All()))) >= least
}

// isGroup reports whether a heading or item holds items: its fields all lie
// in records beneath it, or recur from one of those to the next.
func (r *planReader) isGroup(unit *markdown.Unit) bool {
	var inner []string
	var records, titles int
	outside := len(r.carried([]*markdown.Unit{unit}))
	for _, child := range unit.Children() {
		if r.leadsItem(child) {
			titles++
		}
		carried := r.carried(child.All())
		keyedEntry := child.Kind != markdown.Paragraph && outside == 0 && record.HasKey(child)
		if r.isRecord(child, 2) || keyedEntry && r.isRecord(child, 1) {
			records++
			inner = append(inner, distinct(carried)...)
		} else {
			outside += len(carried)
		}
	}
	all := r.carried(unit.Body)
	repeats := len(all) - len(distinct(all))
	numbered := slices.ContainsFunc(unit.Children(), func(child *markdown.Unit) bool { return child.Number > 1 })
	holdsRecords := records > 0 && (outside == 0 || len(inner) > len(distinct(inner)))
	holdsTitledItems := titles > 1 && repeats > 1
	holdsNumberedItems := numbered && len(all) > 0 && repeats >= len(distinct(all))
	return holdsRecords || holdsTitledItems || holdsNumberedItems
}
