package yamlfile

import (
	"iter"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// Resolve follows an alias to its value.
func Resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether node is absent or holds no value.
func IsNull(node *yaml.Node) bool {
	node = Resolve(node)
	return node == nil || node.IsZero() || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// Pairs yields the keys and values of a mapping, and nothing for any other node.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		node := Resolve(node)
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], Resolve(node.Content[i+1])) {
				return
			}
		}
	}
}

// Items returns the entries of a list. Any other value stands for a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	node = Resolve(node)
	switch {
	case IsNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = Resolve(item)
	}
	return items
}

// Lookup follows keys and list indexes down from node. It returns the value,
// or nil, and the line of the last step that it could take.
func Lookup(node *yaml.Node, steps ...string) (value *yaml.Node, line int) {
	for _, step := range steps {
		var next *yaml.Node
		for key, value := range Pairs(node) {
			if key.Value == step {
				next, line = value, key.Line
			}
		}
		if index, err := strconv.Atoi(step); err == nil && next == nil && index < len(Items(node)) {
			next = Items(node)[index]
			line = next.Line
		}
		node = next
	}
	return node, line
}

// At places err at the value that steps lead to, or as near as they go.
func (f File) At(err error, steps ...string) error {
	_, line := Lookup(f.Root, steps...)
	return &Error{Path: f.Path, Line: line, Err: err}
}
