package yamlfile

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Decode stores the file in the struct, slice or map that out points to. A
// key that no field's yaml tag names is an error, as is a value of the wrong shape.
func (f File) Decode(out any) error { return f.DecodeNode(f.Root, out) }

// DecodeNode is Decode for one value of the file.
func (f File) DecodeNode(node *yaml.Node, out any) error { return decoder{File: f}.decode(node, out) }

// DecodeFilled is DecodeNode that also refuses any null, blank or empty value within node.
// The tag `allow:"empty"` lets a field be an empty list or mapping, and `allow:"blank"` lets it be white space.
func (f File) DecodeFilled(node *yaml.Node, out any) error {
	return decoder{File: f, filled: true}.decode(node, out)
}

// OptionalList is a type of list that DecodeFilled lets be empty wherever it is used.
type OptionalList interface{ MayBeEmpty() }

type decoder struct {
	File
	filled bool
}

// slot is where a value is decoded to.
type slot struct {
	// name is what messages call it, and line is where they point.
	name string
	line int
	into reflect.Type
	// allow is the tag of its field.
	allow string
}

func (d decoder) decode(node *yaml.Node, out any) error {
	if IsNull(node) {
		return nil
	}
	if err := d.check(node, slot{name: "the file", into: reflect.TypeOf(out), allow: "empty"}); err != nil {
		return err
	}
	if err := node.Decode(out); err != nil {
		return d.locate(err)
	}
	return nil
}

// check compares a value with the type that will hold it.
func (d decoder) check(node *yaml.Node, at slot) error {
	node, at.into = Resolve(node), indirect(at.into)
	switch {
	case d.filled && IsNull(node):
		return d.Errorf(at.line, "%s needs a value; quote one that begins with #, which YAML reads as a comment", at.name)
	case d.filled && at.isEmpty(node):
		return d.Errorf(at.line, "%s cannot be empty; give a value, or leave it out", at.name)
	case IsNull(node), at.into == reflect.TypeFor[yaml.Node]():
		return nil
	}
	// Only its shorthand is special to Strings.
	custom := decodesItself(at.into, node.Kind) && (at.into != reflect.TypeFor[Strings]() || node.Kind == yaml.ScalarNode)
	kind, _, expected := shapeOf(at.into)
	switch {
	case !custom && (node.Kind != kind || !scalarFits(node, at.into)):
		return d.Errorf(node.Line, "%s must be %s", at.name, expected)
	case !custom && node.Kind == yaml.MappingNode:
		return d.checkPairs(node, at.into)
	case node.Kind != yaml.SequenceNode:
		return nil
	}
	entry := slot{name: "an entry of " + at.name, into: reflect.TypeFor[yaml.Node](), allow: at.allow}
	if !custom {
		entry.into = at.into.Elem()
	}
	for _, item := range node.Content {
		entry.line = item.Line
		if err := d.check(item, entry); err != nil {
			return err
		}
	}
	return nil
}

// isEmpty reports whether a value is emptier than the slot allows.
func (at slot) isEmpty(node *yaml.Node) bool {
	switch {
	case node.Kind != yaml.ScalarNode:
		return len(node.Content) == 0 && at.allow != "empty" && !at.into.Implements(reflect.TypeFor[OptionalList]())
	case at.allow == "blank":
		return node.Value == ""
	}
	return strings.Trim(node.Value, " \n") == ""
}

func (d decoder) checkPairs(node *yaml.Node, into reflect.Type) error {
	names, fields := fieldsOf(into)
	for key, value := range Pairs(node) {
		values, at := []*yaml.Node{value}, slot{name: key.Value, line: key.Line}
		i := slices.Index(names, key.Value)
		switch {
		case key.ShortTag() == "!!merge":
			values, at.into, at.allow = Items(value), into, "empty"
		case into.Kind() == reflect.Map:
			at.into = into.Elem()
		case i < 0:
			return d.Errorf(key.Line, "%w", suggest.Unknown("key", key.Value, names))
		default:
			at.into, at.allow = fields[i].Type, fields[i].Tag.Get("allow")
		}
		for _, value := range values {
			if err := d.check(value, at); err != nil {
				return err
			}
		}
	}
	return nil
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// decodesItself reports whether a type's own decoder reads this kind of node.
// A struct with yaml tags has one only for its shorthand, so a mapping is still checked.
func decodesItself(t reflect.Type, kind yaml.Kind) bool {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return false
	}
	names, _ := fieldsOf(t)
	return kind != yaml.MappingNode || len(names) == 0
}

// textTypes are the JSON Schema types of a value that YAML can read as text.
const textTypes = "string number boolean"

// shapeOf says what a type takes: as a kind of node, as JSON Schema types and in words.
func shapeOf(t reflect.Type) (kind yaml.Kind, types, description string) {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return yaml.MappingNode, "object", "a mapping of keys to values"
	case reflect.Slice:
		return yaml.SequenceNode, "array", "a list, such as [a, b]"
	case reflect.Bool:
		return yaml.ScalarNode, "boolean", "true or false, without quotes"
	case reflect.Float64:
		return yaml.ScalarNode, "number", "a number, without quotes"
	case reflect.Int, reflect.Int64:
		if t == reflect.TypeFor[time.Duration]() {
			return yaml.ScalarNode, textTypes, "a length of time, such as 30s"
		}
		return yaml.ScalarNode, "integer", "a whole number, without quotes"
	}
	return yaml.ScalarNode, textTypes, "a single value"
}

func scalarFits(node *yaml.Node, into reflect.Type) bool {
	return node.Kind != yaml.ScalarNode || into.Kind() == reflect.String || node.Decode(reflect.New(into).Interface()) == nil
}

// fieldsOf returns the keys of a struct, with the field of each. Other types have none.
func fieldsOf(t reflect.Type) (names []string, fields []reflect.StructField) {
	if t.Kind() != reflect.Struct {
		return nil, nil
	}
	for field := range t.Fields() {
		name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if flags == "inline" {
			innerNames, innerFields := fieldsOf(field.Type)
			names, fields = append(names, innerNames...), append(fields, innerFields...)
		} else if name != "" && name != "-" {
			names, fields = append(names, name), append(fields, field)
		}
	}
	return names, fields
}

// Strings is a list of text, for which a single text may stand.
type Strings []string

// UnmarshalYAML reads either form.
func (s *Strings) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*s = Strings{node.Value}
		return nil
	}
	return node.Decode((*[]string)(s))
}
