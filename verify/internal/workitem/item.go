package workitem

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Item is one piece of work.
type Item struct {
	Path  string
	Line  int
	Title string
	// Rule says what makes it an item. Guessed is true if that is only a hint.
	Rule    string
	Guessed bool
	// MayBeSeveral is true if it repeats its labels, as if it had swallowed an item without a title.
	MayBeSeveral bool

	key    record.Key
	fields []record.Field
	// units are all that the item says.
	units []*markdown.Unit
	bead  bool
}

// Answer is what an item says for one field.
type Answer struct {
	// Names are the files, commands or text. Without any, the item fails the field.
	Names []string
	// Label, Line and Text are the field as written. Label is empty when the item has none.
	Label string
	Line  int
	Text  string
	// Form names how the answer departs from a labelled file, command or text.
	Form string
	// Doubt says why the answer is a guess, if it is one.
	Doubt string
}

// Answer reads one field of an item. A label of the field's own prevails over a shared one, even when it is empty.
func (f Format) Answer(item Item, spec FieldSpec) Answer {
	answer := f.labelled(item, spec, false)
	if answer.Label != "" {
		return answer
	}
	answer = f.labelled(item, spec, true)
	if len(answer.Names) == 0 && item.bead && spec.Holds != Text {
		answer = Answer{Line: item.Line, Form: "in a bead's free text"}
		answer.Names, _ = f.names(f.freeText(item, spec.Holds), spec.Holds, true)
	}
	if len(answer.Names) > 0 && len(item.fields) < len(f.Fields) && !item.bead {
		answer.Doubt = "one label serves for two fields"
	}
	return answer
}

// labelled gathers what an item says under a field's labels. Of those that name anything, the usual one speaks for all.
func (f Format) labelled(item Item, spec FieldSpec, shared bool) Answer {
	answer := Answer{Line: item.Line}
	for _, field := range item.fields {
		if !slices.Contains(f.claims(field.Label), claim{field: spec.Name, shared: shared}) {
			continue
		}
		names, form := f.names(field.Value, spec.Holds, shared)
		isPlainer := len(answer.Names) == 0 || spec.IsUsual(field.Label) && !spec.IsUsual(answer.Label)
		if answer.Label == "" || len(names) > 0 && isPlainer {
			answer.Label, answer.Line, answer.Text, answer.Form = field.Label, field.Line, field.Value.Text, form
			answer.Doubt = f.doubt(field.Value, spec.Holds, len(names) > 0)
		}
		answer.Names = append(answer.Names, names...)
	}
	return answer
}

// doubt says why the reading of a value is a guess.
func (f Format) doubt(value markdown.Words, holds Content, named bool) string {
	isSentence := artifact.Phrases{"the", "it"}.In(value.Text)
	switch {
	case holds == Text && f.Evasions.IsUnclear(value):
		return "a value may or may not be an evasion"
	case holds == Text, named, f.Evasions.Evades(f.Evasions.Meant(value)):
	case len(f.Evasions.Meant(value).Literals()) > 0, strings.Contains(value.Text, "/"), holds == Commands && !isSentence:
		return "a value may name " + string(holds) + " in an unknown form"
	}
	return ""
}

// HasOtherLabel reports whether a label that the format does not know holds what the field would.
func (f Format) HasOtherLabel(item Item, spec FieldSpec) bool {
	anyLabel := record.NewReader(func(label string) bool { return len(strings.Fields(label)) <= 4 })
	return slices.ContainsFunc(anyLabel.Fields(item.units), func(field record.Field) bool {
		isTitle := field.Line == item.Line && item.units[0].Kind != markdown.Row
		if isTitle || f.NotLabels.In(field.Label) || f.claims(field.Label) != nil {
			return false
		}
		names, _ := f.names(field.Value, spec.Holds, true)
		return len(names) > 0 && (spec.Holds != Text || len(strings.Fields(record.WithoutKeys(field.Value.Text))) > 2)
	})
}

// freeText is what a bead says. A file that a command reads is not one to change, so for files it leaves out the labelled fields.
func (f Format) freeText(item Item, holds Content) markdown.Words {
	words := markdown.Gather(item.units)
	for _, field := range item.fields {
		if holds == Files && !f.claims(field.Label)[0].shared {
			for line := range strings.Lines(field.Value.Text) {
				words = markdown.Words{Text: strings.Replace(words.Text, strings.TrimSpace(line), "", 1)}
			}
		}
	}
	return words
}

// names returns what a value names. Under a shared label, a command alone is no text.
func (f Format) names(value markdown.Words, holds Content, shared bool) (names []string, form string) {
	if holds != Text {
		value = f.Evasions.Meant(value)
	}
	switch {
	case holds == Files:
		if files := concrete.Files(value); len(files) > 0 {
			return files, ""
		}
		return concrete.Folders(value), "by their folder"
	case holds == Commands && shared:
		return concrete.Commands(value), ""
	case holds == Commands:
		return concrete.Invocations(value), ""
	case f.Evasions.Evades(value):
		return nil, ""
	case shared && len(concrete.Commands(value)) > 0 && len(value.Literals()) > 0:
		if rest := artifact.Plain(value.Masked(' ', markdown.Literal)); slices.Contains([]string{"", "and", "then", "run"}, rest) {
			return nil, ""
		}
	}
	return []string{value.Text}, ""
}
