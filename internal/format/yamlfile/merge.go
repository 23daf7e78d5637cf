package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v4"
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

// Over returns the file laid over another. Mappings merge by key, and a null removes one. Lists of mappings merge by
// their `id` or `name`. A mapping that gives a `kind`, and any other value, replaces the one beneath it.
// Errors in the result name this file, at its first line if the fault is in what it inherited.
func (f File) Over(base File) File {
	if f.Root == nil {
		return base
	}
	inherited := Copy(base.Root)
	forgetLines(inherited)
	return File{Path: f.Path, Root: merge(Copy(f.Root), inherited)}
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

func merge(own, base *yaml.Node) *yaml.Node {
	switch {
	case base != nil && base.Kind == own.Kind && own.Kind == yaml.MappingNode && indexOfKey(own, "kind") < 0:
		return mergeMappings(own, base)
	case own.Kind == yaml.SequenceNode:
		return mergeLists(own, Items(base))
	}
	return own
}

func mergeMappings(own, base *yaml.Node) *yaml.Node {
	base.Line = own.Line
	for key, value := range Pairs(own) {
		i := indexOfKey(base, key.Value)
		switch {
		case i < 0:
			base.Content = append(base.Content, key, merge(value, nil))
		case IsNull(value):
			base.Content = slices.Delete(base.Content, i, i+2)
		default:
			base.Content[i], base.Content[i+1] = key, merge(value, base.Content[i+1])
		}
	}
	return base
}

func mergeLists(own *yaml.Node, base []*yaml.Node) *yaml.Node {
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
			own.Content[i] = merge(entry, own.Content[i])
		default:
			own.Content = append(own.Content, entry)
		}
	}
	return own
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
