// Package workitem reads the work items of a plan, and of a tracker's beads.
package workitem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Format is a suite's words for work items.
type Format struct {
	// Sections are the headings under which items are expected.
	Sections artifact.Phrases `yaml:"sections"`
	// NotUnder are the headings under which nothing is an item.
	NotUnder artifact.Phrases `yaml:"not_under"`
	// Fields are what every item must name.
	Fields []FieldSpec `yaml:"fields"`
	// Qualifiers may appear in a label without changing it.
	Qualifiers artifact.Phrases `yaml:"qualifiers"`
	// NotLabels are words that make a label another's, as in "Files not to touch".
	NotLabels artifact.Phrases `yaml:"not_labels"`
	// Evasions fill a field without naming anything.
	Evasions record.Evasions `yaml:"evasions"`
}

// Validate refuses a format that could find nothing.
func (f Format) Validate() error {
	if len(f.Fields) == 0 {
		return errors.New("a work item needs at least one field")
	}
	for _, field := range f.Fields {
		if field.Name == "" || len(field.Labels) == 0 {
			return errors.New("a field needs a name and labels")
		}
		if kinds := []string{string(Files), string(Commands), string(Text)}; !slices.Contains(kinds, string(field.Holds)) {
			return fmt.Errorf("the field %q: %w", field.Name, suggest.Unknown("content", string(field.Holds), kinds))
		}
	}
	return nil
}

// Field finds a field by its name.
func (f Format) Field(name string) (FieldSpec, error) {
	var names []string
	for _, field := range f.Fields {
		if field.Name == name {
			return field, nil
		}
		names = append(names, field.Name)
	}
	return FieldSpec{}, suggest.Unknown("field", name, names)
}

// Item is one piece of work.
type Item struct {
	Path  string
	Line  int
	Title string

	key    record.Key
	kind   markdown.Kind
	fields []field
	// units are all that the item says.
	units []*markdown.Unit
	bead  string
	// free is a bead's text, in which files and commands need no label.
	free markdown.Words
}

// field is a labelled value, with what its label introduces.
type field struct {
	record.Field
	claims []claim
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
}

// Answer reads one field of an item. A label of the field's own prevails over a shared one, even when it is empty.
func (f Format) Answer(item Item, spec FieldSpec) Answer {
	for _, shared := range []bool{false, true} {
		answer := Answer{Line: item.Line}
		for _, field := range item.fields {
			if !slices.Contains(field.claims, claim{field: spec.Name, shared: shared}) {
				continue
			}
			names, form := f.names(field.Value, spec.Holds, shared)
			if answer.Label == "" || len(answer.Names) == 0 && len(names) > 0 {
				answer.Label, answer.Line, answer.Text, answer.Form = field.Label, field.Line, field.Value.Text, form
			}
			answer.Names = append(answer.Names, names...)
		}
		tryFreeText := shared && len(answer.Names) == 0 && item.free.Text != ""
		if answer.Label != "" && !tryFreeText {
			return answer
		}
	}
	answer := Answer{Line: item.Line, Form: "in a bead's free text"}
	switch spec.Holds {
	case Files:
		answer.Names, _ = f.names(item.unlabelled(), Files, true)
	case Commands:
		answer.Names, _ = f.names(item.free, Commands, true)
	}
	return answer
}

// unlabelled is a bead's text without the fields that have labels of their own: a file that a command reads is not one to change.
func (item Item) unlabelled() markdown.Words {
	text := item.free.Text
	for _, field := range item.fields {
		if slices.ContainsFunc(field.claims, func(c claim) bool { return !c.shared }) {
			for line := range strings.Lines(field.Value.Text) {
				text = strings.Replace(text, strings.TrimSpace(line), "", 1)
			}
		}
	}
	return markdown.Words{Text: text}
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
	case shared:
		rest := value.Text
		for _, command := range concrete.Commands(value) {
			if slices.ContainsFunc(value.Literals(), func(literal string) bool { return strings.Contains(literal, command) }) {
				rest = strings.Replace(rest, command, "", 1)
			}
		}
		rest = artifact.Plain(rest)
		if artifact.IsBlank(rest) || slices.Contains([]string{"and", "then", "run"}, rest) {
			return nil, ""
		}
	}
	return []string{value.Text}, ""
}

// Content says what a field must hold.
type Content string

// The kinds of content.
const (
	Files    Content = "files"
	Commands Content = "commands"
	// Text is anything that is not evasive.
	Text Content = "text"
)

// FieldSpec is one thing that every item must name.
type FieldSpec struct {
	// Name is what checks and evidence call it.
	Name string `yaml:"name"`
	// Holds is "files", "commands" or "text".
	Holds Content `yaml:"holds"`
	// Labels are its own. Those of one word may be qualified: "exact files to change".
	Labels artifact.Phrases `yaml:"labels"`
	// Shared are labels that it shares with another field. They count when it has none of its own.
	Shared artifact.Phrases `yaml:"shared"`
}

// claim is a field that a label introduces.
type claim struct {
	field  string
	shared bool
}

// claims returns the fields that a label introduces: several for "Commands and checks".
func (f Format) claims(label string) (claims []claim) {
	const longest = 7
	key := artifact.HeadingKey(strings.NewReplacer("/", " and ", "+", " and ").Replace(label))
	if key == "" || strings.Count(key, " ") >= longest || f.NotLabels.In(key) {
		return nil
	}
	if claims := f.exactly(key); claims != nil {
		return claims
	}
	for part := range strings.SplitSeq(key, " and ") {
		claims = append(claims, f.qualified(strings.Fields(part))...)
	}
	return claims
}

func (f Format) exactly(phrase string) (claims []claim) {
	for _, field := range f.Fields {
		if own := slices.Contains(field.Labels, phrase); own || slices.Contains(field.Shared, phrase) {
			claims = append(claims, claim{field: field.Name, shared: !own})
		}
	}
	return claims
}

// qualified reads a label by its head: the last known words before any
// preposition. Beside the format's qualifiers, one other word may stand with it.
func (f Format) qualified(words []string) []claim {
	head := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("to at on after for that when upon in"), word)
	})
	if head <= 0 {
		head = len(words)
	}
	// A phrase may take in the preposition, as "done when" does.
	for end := min(head+1, len(words)); end > 0; end-- {
		for start := range min(end, head) {
			claims := f.exactly(strings.Join(words[start:end], " "))
			unknown := slices.DeleteFunc(slices.Concat(words[:start], words[min(end, head):head]), func(word string) bool {
				return slices.Contains(f.Qualifiers, word) || f.exactly(word) != nil
			})
			if claims != nil && (len(unknown) == 0 || len(unknown) == 1 && end >= head) {
				return claims
			}
		}
	}
	return nil
}

// maxBeads bounds the new beads of one file.
const maxBeads = 500
