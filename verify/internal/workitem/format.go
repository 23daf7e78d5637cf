// Package workitem reads the work items of a plan, and of a tracker's beads.
package workitem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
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
	// Labels are its own, the usual one first. Those of one word may be qualified: "exact files to change".
	Labels artifact.Phrases `yaml:"labels"`
	// Shared are labels that it shares with another field. They count when it has none of its own.
	Shared artifact.Phrases `yaml:"shared"`
}

// IsUsual reports whether a text holds the field's first label, which is the one that a prompt asks for.
func (s FieldSpec) IsUsual(text string) bool { return s.Labels[:1].In(text) }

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
		own := f.exactly(part)
		if own == nil {
			own = f.qualified(strings.Fields(part))
		}
		claims = append(claims, own...)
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

// qualified reads a label by its last word before any preposition. Beside the qualifiers, one other word may stand with it.
func (f Format) qualified(words []string) []claim {
	if end := slices.IndexFunc(words, artifact.Phrases(strings.Fields("to at on after for that when upon in")).Has); end > 0 {
		words = words[:end]
	}
	words = slices.DeleteFunc(words, f.Qualifiers.Has)
	if len(words) == 0 || len(words) > 2 {
		return nil
	}
	return f.exactly(words[len(words)-1])
}
