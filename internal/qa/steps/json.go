package steps

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// node is a JSON value of any shape, with its numbers kept exact.
type node struct{ value any }

func parseJSON(text string) (n node, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&n.value) == nil
	return n, ok
}

// sameJSON reports whether two texts are the same object or list.
func sameJSON(a, b string) bool {
	x, _ := parseJSON(a)
	y, _ := parseJSON(b)
	return x.isComposite() && y.isComposite() && x.isSame(y)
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
	_, isObject := n.value.(map[string]any)
	return isObject || n.isList()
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
	return each(values, func(value any) node { return node{value} })
}

// equals takes a quoted value for whatever it spells. A bare 3, true or null is no string.
func (n node) equals(want phrase.Value) bool {
	wanted, ok := parseJSON(want.Text)
	if _, isString := n.value.(string); isString && (want.Quoted || !ok) {
		return n.String() == want.Text
	}
	if !ok && !want.Quoted {
		wanted, ok = parseJSON(strings.ToLower(want.Text)) // NULL and True
	}
	return ok && n.isSame(wanted)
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
		if exact || len(wanted) == 0 {
			return n.isList() && slices.EqualFunc(n.children(), other.children(), node.isSame)
		}
		return n.isList() && !slices.ContainsFunc(other.children(), func(entry node) bool { return !n.hasChild(entry) })
	case json.Number:
		have, ok := n.value.(json.Number)
		return ok && sameNumber(string(have), string(wanted))
	}
	return !n.isComposite() && n.value == other.value
}

func (n node) isSame(other node) bool { return n.covers(other, true) }

func (n node) hasChild(wanted node) bool {
	return slices.ContainsFunc(n.children(), func(child node) bool { return child.covers(wanted, false) })
}

// contains looks for a part of an object or list, for a whole entry of a plain
// list, and otherwise for text anywhere inside.
func (n node) contains(want phrase.Value, negated bool) (bool, error) {
	wanted, _ := parseJSON(want.Text)
	switch {
	case wanted.isComposite() && len(wanted.children()) == 0:
		return false, errors.New("an empty " + wanted.String() + " is part of anything")
	case wanted.isComposite():
		return n.covers(wanted, false) || n.isList() && n.hasChild(wanted), nil
	case n.isList() && !slices.ContainsFunc(n.children(), node.isComposite):
		return slices.ContainsFunc(n.children(), func(entry node) bool { return entry.equals(want) }), nil
	}
	quoted := node{want.Text}.encoded()
	return observation{text: n.encoded()}.contains(phrase.Value{Text: quoted[1 : len(quoted)-1]}, negated)
}

// isOfType reads the text as JSON, unless it is a node already.
func (s observation) isOfType(t test) bool {
	value, _ := parseJSON(s.text)
	if s.json != nil {
		value = *s.json
	}
	switch typed := value.value.(type) {
	case []any:
		return t == isList || t == isNone && len(typed) == 0 || t == isSome && len(typed) > 0
	case map[string]any:
		return t == isObject || t == isBare && len(typed) == 0
	case json.Number:
		return t == isNumber
	case string:
		return t == isString
	}
	return false
}

var (
	pathRoot = lazy.MustCompile(`^\$([.\[]|$)`)
	pathKey  = lazy.MustCompile(`\['([^']*)'\]|\["([^"]*)"\]|([^.\[\]]+)`)
)

// keysOf reads a path such as items[0].name, $.items.0.name, items[-1] or $['a.b'].
func keysOf(path string) (keys []string) {
	for _, match := range pathKey.FindAllStringSubmatch(pathRoot.ReplaceAllString(path, "$1"), -1) {
		keys = append(keys, strings.Join(match[1:], ""))
	}
	return keys
}

func validatePath(c Call) error {
	if path := c.text("path"); strings.ContainsAny(path, "*?") || strings.Contains(path, "..") || strings.HasPrefix(path, "/") {
		return errors.New("a JSON path names one value, as in items[0].name; it takes no wildcard, filter or leading slash")
	}
	return nil
}

// at follows keys, and returns nil if they lead nowhere. The error is for a path that
// leaves out the index of a list, and so would find nothing where there is something.
func (n node) at(keys []string) (found *node, err error) {
	if len(keys) == 0 {
		return &n, nil
	}
	switch value := n.value.(type) {
	case map[string]any:
		// A name may have dots in it.
		for end := 1; end <= len(keys) && found == nil && err == nil; end++ {
			if child, has := value[strings.Join(keys[:end], ".")]; has {
				found, err = node{child}.at(keys[end:])
			}
		}
	case []any:
		i, notIndex := strconv.Atoi(keys[0])
		if notIndex == nil && i >= -len(value) && i < len(value) {
			return node{value[(i+len(value))%len(value)]}.at(keys[1:])
		}
		if notIndex != nil && slices.ContainsFunc(n.children(), func(entry node) bool { return entry.reaches(keys) }) {
			err = errors.New("a list whose entries have it; say which entry, as in items[0].name")
		}
	}
	return found, err
}

func (n node) reaches(keys []string) bool {
	found, err := n.at(keys)
	return found != nil || err != nil
}
