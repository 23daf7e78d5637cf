package workitem

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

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
func (f Format) claims(label string) []claim {
	const longest = 7
	key := artifact.HeadingKey(strings.NewReplacer("/", " and ", "+", " and ").Replace(label))
	if key == "" || strings.Count(key, " ") >= longest || f.NotLabels.In(key) {
		return nil
	}
	if claims := f.exactly(key); claims != nil {
		return claims
	}
	var claims []claim
	for part := range strings.SplitSeq(key, " and ") {
		claims = append(claims, f.qualified(strings.Fields(part))...)
	}
	return claims
}

func (f Format) exactly(phrase string) []claim {
	var claims []claim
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
