package workitem

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/outline"
)

// Backlog is the work of some plans and beads.
type Backlog struct {
	Items []Item
	// Strays are entries that are probably not items, but may be.
	Strays []Item
	// Loose is true when no item has most of the fields, so that the items themselves are a guess.
	Loose bool
}

// Read finds the items of some plans, followed by the beads. The entries with
// the most fields are the models. Those that are set out like a model are items
// too, so that none can escape the checks by having no fields.
func (f Format) Read(plans []*artifact.Document, beads []Item) (backlog Backlog) {
	r := f.newReader()
	for _, plan := range plans {
		r.read(plan)
	}
	for _, c := range r.candidates {
		c.aside = c.holder.aside || r.isAside(c)
	}
	form := form{most: len(f.Fields)/2 + 1}
	var models []*candidate
	for least := len(f.Fields); len(models) == 0 && least > 0 && (least >= form.most || len(beads) == 0); least-- {
		models, backlog.Loose = r.models(least), least < form.most
	}
	form.learn(models)
	var recaps []Item
	for _, c := range r.candidates {
		c.taken = c.holder.taken
		if c.taken || c.holdsModel || len(models) == 0 {
			continue
		}
		standing, rule := form.place(c)
		c.taken = standing >= likely
		switch standing {
		case recap:
			recaps = append(recaps, r.item(c, rule, true))
		case stray:
			backlog.Strays = append(backlog.Strays, r.item(c, rule, true))
		case likely, certain:
			backlog.Items = append(backlog.Items, r.item(c, rule, standing == likely))
		}
	}
	backlog.Items = foldRows(append(backlog.Items, beads...), recaps)
	return backlog
}

// standing is how surely an entry is an item.
type standing int

const (
	other standing = iota
	// recap gives an item again.
	recap
	stray
	likely
	certain
)

// form is how the models of a plan are set out.
type form struct {
	outline.Form
	// most is more than half of the fields.
	most int
	// named is true if the models have ids, and placed if they have those or stand where items are expected.
	named, placed bool
	// sections are those that hold models of each layout.
	sections map[outline.Layout][]string
	// phases are the entries with ids that hold models.
	phases []*outline.Entry
}

func (f *form) learn(models []*candidate) {
	f.sections = map[outline.Layout][]string{}
	f.named = slices.ContainsFunc(models, func(c *candidate) bool { return c.Series != "" })
	var entries []*outline.Entry
	// Among items with ids, one without may be a legend or a total.
	for _, c := range slices.DeleteFunc(slices.Clone(models), func(c *candidate) bool { return f.named && c.Series == "" }) {
		entries, f.placed = append(entries, c.Entry), f.placed || f.named || c.expected
		f.sections[c.Layout()] = slices.Compact(append(f.sections[c.Layout()], c.section))
		for above := c.holder; above != nil && !above.holdsModel; above = above.holder {
			above.holdsModel = true
			if above.Series != "" {
				f.phases = append(f.phases, above.Entry)
			}
		}
	}
	f.Form = outline.FormOf(entries)
}

// place decides whether an entry is an item, and names the rule.
func (f *form) place(c *candidate) (standing, string) {
	beside, listed := f.Beside(c.Entry)
	alike, keyed := slices.Contains(f.sections[c.Layout()], c.section), !c.Key.IsZero()
	isSection := c.Kind == markdown.Heading && c.Level <= 2
	namesPhase := slices.ContainsFunc(f.phases, func(phase *outline.Entry) bool { return phase.Key == c.Key })
	restates := (f.HasKey(c.Key) || namesPhase) && !alike && (c.Series != "" || c.Kind == markdown.Row)
	// Where an item has the first number, the numbers count items and not sections.
	counted := listed && f.HasKey(record.Key{Number: "1"})
	switch {
	case f.IsModel(c.Entry) && c.carries == 0:
		return certain, "it has an id, or stands where items are expected"
	case f.IsModel(c.Entry):
		return certain, fmt.Sprintf("it has %d of the fields", c.carries)
	case c.aside && f.InSeries(c.Entry) && !restates:
		return stray, "it has an id like the items'"
	case c.aside, c.IsTitle(), c.group:
		return other, ""
	case slices.ContainsFunc(f.phases, func(phase *outline.Entry) bool { return phase.Layout() == c.Layout() }):
		return stray, "it is a phase without items"
	case restates:
		return recap, ""
	case f.InSeries(c.Entry):
		return certain, "it has an id like the other items'"
	case listed && (c.carries > 0 || c.Kind == markdown.Item || keyed && (counted || !isSection)):
		return certain, "it is listed with the other items"
	case beside && c.carries > 0 && !isSection, c.carries >= f.most && c.Kind != markdown.Row:
		return likely, "it has fields, but is set out unlike the other items"
	case c.carries >= f.most:
		return stray, "its table has most of the fields"
	case slices.ContainsFunc(record.Mentioned(markdown.Gather(c.Units).Text), f.HasKey) && !keyed:
		return other, "" // it speaks of items, as a schedule does
	case alike, !f.placed && c.expected && (keyed || c.Checkbox):
		return likely, "it is set out as an item would be"
	case beside && c.Series == "" && (!isSection || !f.named):
		return stray, "it stands among the items"
	}
	return other, ""
}

// foldRows gives the fields of each row to the item that has its key elsewhere. A recap adds no item.
func foldRows(items, recaps []Item) (folded []Item) {
	isRow := func(item Item) bool { return !item.bead && item.units[0].Kind == markdown.Row }
	details := slices.DeleteFunc(slices.Clone(items), isRow)
	rows := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !isRow(item) })
	byKey := map[record.Key]int{}
	for n, item := range slices.Concat(details, rows, recaps) {
		i, seen := byKey[item.key]
		switch {
		case seen && isRow(item) && (!isRow(folded[i]) || folded[i].units[0].Parent != item.units[0].Parent):
			folded[i].fields = append(folded[i].fields, item.fields...)
		case n < len(items):
			if !item.key.IsZero() {
				byKey[item.key] = len(folded)
			}
			folded = append(folded, item)
		}
	}
	return folded
}
