package artifact

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Frontmatter is the YAML between the two --- lines that open a document.
type Frontmatter struct {
	// Line is that of the opening ---, and 0 when there is no frontmatter.
	Line int
	// Source is the YAML as written.
	Source string
	// Fault is set when the frontmatter is there but cannot be read. It then has no fields.
	Fault *Fault

	root *yaml.Node
}

// Field is one value of the frontmatter.
type Field struct {
	// Present is false for a key that is absent, and for one with an empty value.
	Present bool
	// Value is the text of a single value, and empty for a list or a mapping.
	Value string
	// Line is that of the key or, without it, of the nearest key above it.
	Line int
}

// cutFrontmatter divides a text into its frontmatter and its body.
func cutFrontmatter(name, text string) (front Frontmatter, body string) {
	cut := yamlfile.CutFrontmatter(text)
	front.Line = cut.Line
	switch {
	case cut.Unclosed:
		front.Fault = &Fault{Path: name, Line: cut.Line, Text: yamlfile.NeverClosed}
	case cut.Line > 0:
		front.read(name, cut.YAML)
	}
	return front, cut.Body
}

func (f *Frontmatter) read(name, source string) {
	f.Source = source
	file, err := yamlfile.Parse(name, source)
	fault, failed := errors.AsType[*yamlfile.Error](err)
	switch {
	case failed:
		f.Fault = &Fault{Path: name, Line: f.Line + max(fault.Line, 1), Text: fault.Err.Error()}
	case file.Root != nil && file.Root.Kind != yaml.MappingNode:
		f.Fault = &Fault{Path: name, Line: f.Line + file.Root.Line, Text: "the frontmatter is not a mapping of keys to values"}
	default:
		f.root = file.Root
	}
}

func (f Frontmatter) lookup(dotted string) (*yaml.Node, int) {
	node, line := yamlfile.Lookup(f.root, strings.Split(dotted, ".")...)
	return node, max(f.Line+line, 1)
}

// Field returns the value at a dotted name, such as "ddx.status".
func (f Frontmatter) Field(dotted string) Field {
	node, line := f.lookup(dotted)
	value := scalar(node)
	return Field{Present: value != "" || node != nil && len(node.Content) > 0, Value: value, Line: line}
}

// Values returns the single value, or each value of the list, at a dotted name.
func (f Frontmatter) Values(dotted string) []Field {
	node, _ := f.lookup(dotted)
	var values []Field
	for _, item := range yamlfile.Items(node) {
		if value := scalar(item); value != "" {
			values = append(values, Field{Present: true, Value: value, Line: f.Line + item.Line})
		}
	}
	return values
}

// Keys returns the dotted names of the top two levels, such as "title" and "ddx.id".
func (f Frontmatter) Keys() []string {
	var keys []string
	for key, value := range yamlfile.Pairs(f.root) {
		if value.Kind != yaml.MappingNode {
			keys = append(keys, key.Value)
		}
		for inner := range yamlfile.Pairs(value) {
			keys = append(keys, key.Value+"."+inner.Value)
		}
	}
	return keys
}

// Node is a key, value, list or mapping of the frontmatter.
type Node struct {
	Depth, Line int
	Tag, Value  string
}

// Nodes lists the frontmatter's YAML in the order of the text. Aliases are not expanded.
func (f Frontmatter) Nodes() []Node {
	var nodes []Node
	var visit func(*yaml.Node, int)
	visit = func(node *yaml.Node, depth int) {
		nodes = append(nodes, Node{Depth: depth, Line: f.Line + node.Line, Tag: node.ShortTag(), Value: node.Value})
		for _, child := range node.Content {
			visit(child, depth+1)
		}
	}
	if f.root != nil {
		visit(f.root, 0)
	}
	return nodes
}

// Equal reports whether both hold the same values in the same order. Those that cannot be read compare as text.
func (f Frontmatter) Equal(other Frontmatter) bool {
	if f.Fault != nil || other.Fault != nil {
		return f.Source == other.Source && f.Fault != nil && other.Fault != nil
	}
	return slices.EqualFunc(f.Nodes(), other.Nodes(), func(a, b Node) bool {
		return a.Depth == b.Depth && a.Tag == b.Tag && a.Value == b.Value
	})
}

func scalar(node *yaml.Node) string {
	if yamlfile.IsNull(node) || node.Kind != yaml.ScalarNode {
		return ""
	}
	return strings.TrimSpace(node.Value)
}
