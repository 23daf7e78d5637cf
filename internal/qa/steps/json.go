package steps

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// node is a JSON value of any shape, with its numbers kept exact.
type node struct{ value any }

func parseJSON(text string) (node, error) {
	if !json.Valid([]byte(text)) {
		return node{}, errors.New("not JSON")
	}
	var n node
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&n.value)
	return n, err
}

// sameJSON reports whether two texts are the same object or list.
func sameJSON(a, b string) bool {
	x, _ := parseJSON(a)
	y, _ := parseJSON(b)
	return x.isComposite() && y.isComposite() && x.covers(y, true)
}

// String is a string's content, and any other value as JSON.
func (n node) String() string {
	if text, ok := n.value.(string); ok {
		return text
	}
	return n.encoded()
}

func (n node) encoded() string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(n.value) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}

func (n node) isComposite() bool {
	switch n.value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}

func (n node) isList() bool {
	_, ok := n.value.([]any)
	return ok
}

func (n node) children() []node {
	values, _ := n.value.([]any)
	if object, ok := n.value.(map[string]any); ok {
		values = slices.Collect(maps.Values(object))
	}
	children := make([]node, len(values))
	for i, value := range values {
		children[i] = node{value}
	}
	return children
}

// equals takes a quoted value for whatever it spells. A bare 3, true or null is no string.
func (n node) equals(want phrase.Value) bool {
	wanted, err := parseJSON(want.Text)
	if _, isString := n.value.(string); isString && (want.Quoted || err != nil) {
		return n.String() == want.Text
	}
	if err != nil && !want.Quoted {
		wanted, err = parseJSON(strings.ToLower(want.Text)) // NULL and True
	}
	return err == nil && n.covers(wanted, true)
}

// covers reports whether n has all that other has, and, if exact, no more.
func (n node) covers(other node, exact bool) bool {
	if exact && len(n.children()) != len(other.children()) {
		return false
	}
	switch wanted := other.value.(type) {
	case map[string]any:
		object, ok := n.value.(map[string]any)
		for key, value := range wanted {
			if have, found := object[key]; !found || !(node{have}).covers(node{value}, exact) {
				return false
			}
		}
		return ok
	case []any:
		list, ok := n.value.([]any)
		if !ok {
			return false
		}
		for i, value := range other.children() {
			if exact && !(node{list[i]}).covers(value, true) || !exact && !n.hasChild(value) {
				return false
			}
		}
		return len(wanted) > 0 || len(list) == 0
	case json.Number:
		have, ok := n.value.(json.Number)
		return ok && sameNumber(string(have), string(wanted))
	}
	return !n.isComposite() && n.value == other.value
}

func (n node) hasChild(wanted node) bool {
	return slices.ContainsFunc(n.children(), func(child node) bool { return child.covers(wanted, false) })
}

// contains looks for a part of an object or list, for a whole entry of a plain
// list, and otherwise for text anywhere inside.
func (n node) contains(want phrase.Value, negated bool) (bool, error) {
	isList := n.isList()
	wanted, _ := parseJSON(want.Text)
	switch {
	case wanted.isComposite() && len(wanted.children()) == 0:
		return false, errors.New("an empty " + wanted.String() + " is part of anything")
	case wanted.isComposite():
		return n.covers(wanted, false) || isList && n.hasChild(wanted), nil
	case isList && !slices.ContainsFunc(n.children(), node.isComposite):
		return slices.ContainsFunc(n.children(), func(entry node) bool { return entry.equals(want) }), nil
	}
	quoted := node{want.Text}.encoded()
	return observation{text: n.encoded()}.contains(phrase.Value{Text: quoted[1 : len(quoted)-1]}, negated)
}
