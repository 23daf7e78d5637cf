package yamlfile

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Copy returns a value that shares nothing with node. Its aliases and merge keys are spelled out.
func Copy(node *yaml.Node) *yaml.Node {
	if node == nil {
		return nil
	}
	copied := *Resolve(node)
	copied.Anchor, copied.Content = "", nil
	if copied.Kind != yaml.MappingNode {
		for _, child := range Resolve(node).Content {
			copied.Content = append(copied.Content, Copy(child))
		}
		return &copied
	}
	var merged []*yaml.Node
	for key, value := range Pairs(node) {
		if key.ShortTag() == "!!merge" {
			merged = Items(value)
		} else {
			copied.Content = append(copied.Content, Copy(key), Copy(value))
		}
	}
	for _, other := range merged {
		for key, value := range Pairs(Copy(other)) {
			if indexOfKey(&copied, key.Value) < 0 {
				copied.Content = append(copied.Content, key, value)
			}
		}
	}
	return &copied
}

func indexOfKey(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// Inherited is the entry of a list that stands for the entries which it would otherwise replace.
const Inherited = "..."

// Over returns the file laid over another. Mappings merge by key, and a null that is spelled out removes one. Lists of
// mappings merge by their `id` or `name`. A mapping that gives a `kind`, and any other value, replaces the one beneath it.
// Errors in the result name this file, at its first line if the fault is in what it inherited.
func (f File) Over(base File) (File, error) {
	if f.Root == nil {
		return base, nil
	}
	inherited := Copy(base.Root)
	forgetLines(inherited)
	root, err := f.merge(Copy(f.Root), inherited)
	return File{Path: f.Path, Root: root}, err
}

func forgetLines(node *yaml.Node) {
	if node == nil {
		return
	}
	node.Line = 1
	for _, child := range node.Content {
		forgetLines(child)
	}
}

func (f File) merge(own, base *yaml.Node) (*yaml.Node, error) {
	switch {
	case base != nil && base.Kind == yaml.MappingNode && mergesByKey(own):
		return f.mergeMappings(own, base)
	case own.Kind == yaml.SequenceNode:
		return f.mergeLists(own, Items(base))
	}
	return own, nil
}

// mergesByKey reports whether a node is a mapping with no kind. It excludes {{column}}, which YAML reads as a mapping with an empty key.
func mergesByKey(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && indexOfKey(node, "kind") < 0 && indexOfKey(node, "") < 0
}

func (f File) mergeMappings(own, base *yaml.Node) (merged *yaml.Node, err error) {
	base.Line = own.Line
	var inherited []string
	for key := range Pairs(base) {
		inherited = append(inherited, key.Value)
	}
	for key, value := range Pairs(own) {
		i := indexOfKey(base, key.Value)
		switch {
		case i < 0 && addsToInherited(value) && isMisspelt(key.Value, inherited):
			err = f.Errorf(key.Line, "%s stands for nothing here: %w", Inherited, suggest.Unknown("inherited key", key.Value, inherited))
		case i < 0 && mergesByKey(value):
			value, err = f.mergeMappings(value, &yaml.Node{Kind: yaml.MappingNode, Tag: value.Tag})
			base.Content = append(base.Content, key, value)
		case i < 0:
			value, err = f.merge(value, nil)
			base.Content = append(base.Content, key, value)
		case IsNull(value) && value.Value == "":
			err = f.Errorf(key.Line, "%s needs a value, or null to remove the inherited one; quote one that begins with #", key.Value)
		case IsNull(value):
			base.Content = slices.Delete(base.Content, i, i+2)
		default:
			base.Content[i] = key
			base.Content[i+1], err = f.merge(value, base.Content[i+1])
		}
		if err != nil {
			return nil, err
		}
	}
	return base, nil
}

// addsToInherited reports whether a value holds a list with the entry Inherited.
func addsToInherited(node *yaml.Node) bool {
	return slices.ContainsFunc(node.Content, func(child *yaml.Node) bool {
		return node.Kind == yaml.SequenceNode && child.Value == Inherited || addsToInherited(child)
	})
}

// isMisspelt reports whether a key differs from one of the others in at most a quarter of its letters.
func isMisspelt(key string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(other)) <= len(key)/4
	})
}

func (f File) mergeLists(own *yaml.Node, base []*yaml.Node) (merged *yaml.Node, err error) {
	entries := own.Content
	own.Content = nil
	if len(base) > 0 && nameOf(base[0]) != "" {
		own.Content = base
		base = nil
	}
	inherited := len(own.Content)
	for _, entry := range entries {
		i := slices.IndexFunc(own.Content[:inherited], func(other *yaml.Node) bool { return nameOf(other) == nameOf(entry) })
		switch {
		case entry.Kind == yaml.ScalarNode && entry.Value == Inherited:
			own.Content = append(own.Content, base...)
		case i >= 0:
			if own.Content[i], err = f.merge(entry, own.Content[i]); err != nil {
				return nil, err
			}
		default:
			own.Content = append(own.Content, entry)
		}
	}
	return own, nil
}

// nameOf is a mapping's id or name, or "".
func nameOf(node *yaml.Node) string {
	for _, key := range []string{"id", "name"} {
		if value, _ := Lookup(node, key); value != nil {
			return value.Value
		}
	}
	return ""
}
