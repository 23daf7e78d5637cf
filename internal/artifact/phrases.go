package artifact

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Plain reduces text to its words, in lower case with single spaces, and "and" for "&".
func Plain(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "&", " and ")
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) }), " ")
}

// Phrases are a suite's words for one thing, each in its Plain form. They match whole words only.
type Phrases []string

// UnmarshalYAML reads a list of phrases in any case and punctuation.
func (p *Phrases) UnmarshalYAML(node *yaml.Node) error {
	written, err := listOf(node)
	for _, phrase := range written {
		phrase = Plain(phrase)
		if phrase == "" {
			return errors.New("a phrase needs a word")
		}
		*p = append(*p, phrase)
	}
	return err
}

// MayBeEmpty makes it a yamlfile.OptionalList: a suite may have no words for a thing.
func (Phrases) MayBeEmpty() {}

// listOf reads the nodes itself, since setting up a decoder costs more than a list does.
func listOf(node *yaml.Node) (written []string, err error) {
	fits := node.Kind == yaml.SequenceNode
	for _, item := range node.Content {
		item = yamlfile.Resolve(item)
		fits = fits && item.Kind == yaml.ScalarNode
		if !yamlfile.IsNull(item) {
			written = append(written, item.Value)
		}
	}
	if !fits {
		return nil, errors.New("expected a list of words, such as [a, b]")
	}
	return written, nil
}

// Has reports whether the text is one of the phrases.
func (p Phrases) Has(text string) bool { return slices.Contains(p, Plain(text)) }

// In reports whether the text holds one of the phrases.
func (p Phrases) In(text string) bool {
	text = " " + Plain(text) + " "
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}

// Opens reports whether the text begins with one of the phrases.
func (p Phrases) Opens(text string) bool {
	text = Plain(text) + " "
	return slices.ContainsFunc(p, func(phrase string) bool { return strings.HasPrefix(text, phrase+" ") })
}

// Head reports whether a unit is a section's heading that holds one of the phrases. A document's title is none.
func (p Phrases) Head(unit *markdown.Unit) bool {
	return unit.Kind == markdown.Heading && unit.Level > 1 && p.In(HeadingKey(unit.Text()))
}

// Under returns the units that are under such a heading, at any depth.
func (p Phrases) Under(units []*markdown.Unit) map[*markdown.Unit]bool {
	under := map[*markdown.Unit]bool{}
	for i := 0; i < len(units); i++ {
		if heading := units[i]; p.Head(heading) {
			for _, unit := range heading.Body {
				under[unit] = true
			}
			i += len(heading.Body)
		}
	}
	return under
}

// Pattern is a suite's regular expression, or list of them. The zero value matches nothing.
type Pattern struct{ either *regexp.Regexp }

// UnmarshalYAML reads a list of regular expressions.
func (p *Pattern) UnmarshalYAML(node *yaml.Node) error {
	written, err := listOf(node)
	if err == nil && len(written) > 0 {
		p.either, err = regexp.Compile("(?:" + strings.Join(written, ")|(?:") + ")")
	}
	return err
}

// MayBeEmpty makes it a yamlfile.OptionalList.
func (Pattern) MayBeEmpty() {}

// Find returns the first match in the text, or "".
func (p Pattern) Find(text string) string {
	if p.either == nil {
		return ""
	}
	return p.either.FindString(text)
}
