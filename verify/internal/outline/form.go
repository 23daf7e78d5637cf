package outline

import (
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Form is how the models of a document are set out: the entries that are in the form that was asked for.
// An entry that is set out like them is of their kind, however much it lacks.
type Form struct {
	models map[*Entry]bool
	keys   map[record.Key]bool
	series map[string]bool
	beside map[neighbours]Layout
}

// neighbours is the same for entries that stand side by side: in one list or table, or as titles under one holder.
type neighbours struct {
	kind         markdown.Kind
	holder       *Entry
	parent, lead *markdown.Unit
}

// Layout is the same for entries that are set out alike, such as the headings "Task 1" and "Task 2".
type Layout struct {
	kind            markdown.Kind
	level           int
	series          string
	keyed, checkbox bool
}

// Layout says how the entry is set out.
func (e *Entry) Layout() Layout {
	return Layout{e.Kind, e.Level, e.Series, !e.Key.IsZero(), e.Checkbox}
}

// FormOf returns the form of some models.
func FormOf(models []*Entry) Form {
	f := Form{map[*Entry]bool{}, map[record.Key]bool{}, map[string]bool{}, map[neighbours]Layout{}}
	for _, e := range models {
		f.models[e], f.keys[e.Key], f.series[e.Series] = true, !e.Key.IsZero(), e.Series != ""
		f.beside[neighbours{e.Kind, e.Holder, e.Parent, e.Lead}] = e.Layout()
	}
	return f
}

// IsModel reports whether an entry is one of the models.
func (f Form) IsModel(e *Entry) bool { return f.models[e] }

// HasKey reports whether a model has the key.
func (f Form) HasKey(key record.Key) bool { return f.keys[key] }

// InSeries reports whether an entry has an id like a model's.
func (f Form) InSeries(e *Entry) bool { return f.series[e.Series] }

// Beside reports whether an entry stands side by side with a model, and whether it is also set out like it.
func (f Form) Beside(e *Entry) (beside, alike bool) {
	layout, beside := f.beside[neighbours{e.Kind, e.Holder, e.Parent, e.Lead}]
	return beside, layout == e.Layout() && beside
}
