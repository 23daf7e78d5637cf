package yamlfile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Decode stores the file in the struct, slice or map that out points to. A
// key that no field's yaml tag names is an error, as is a value of the wrong shape.
func (f File) Decode(out any) error {
	return f.DecodeNode(f.Root, out)
}

// DecodeNode is Decode for one value of the file.
func (f File) DecodeNode(node *yaml.Node, out any) error {
	if IsNull(node) {
		return nil
	}
	if err := f.fits(node, reflect.TypeOf(out), "the file"); err != nil {
		return err
	}
	if err := node.Decode(out); err != nil {
		return f.locate(err)
	}
	return nil
}

// fits checks node, the value of the key called name, against the type that will hold it.
func (f File) fits(node *yaml.Node, into reflect.Type, name string) error {
	for into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	node = Resolve(node)
	if IsNull(node) || into == reflect.TypeFor[yaml.Node]() || decodesItself(into, node) {
		return nil
	}
	if kind, words := shapeOf(into); node.Kind != kind || !scalarFits(node, into) {
		return f.Errorf(node.Line, "%s must be %s", name, words)
	}
	if into.Kind() == reflect.Slice {
		for _, item := range node.Content {
			if err := f.fits(item, into.Elem(), "each entry of "+name); err != nil {
				return err
			}
		}
	}
	if node.Kind == yaml.MappingNode {
		return f.pairsFit(node, into)
	}
	return nil
}

// decodesItself is true of a type with its own decoder, unless that only adds
// a shorthand to a struct whose long form node spells out.
func decodesItself(t reflect.Type, node *yaml.Node) bool {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return false
	}
	if t.Kind() != reflect.Struct || node.Kind != yaml.MappingNode {
		return true
	}
	names, _ := fieldsOf(t)
	return len(names) == 0
}

func (f File) pairsFit(node *yaml.Node, into reflect.Type) (err error) {
	var names []string
	var types []reflect.Type
	if into.Kind() == reflect.Struct {
		names, types = fieldsOf(into)
	}
	for key, value := range Pairs(node) {
		switch i := slices.Index(names, key.Value); {
		case key.ShortTag() == "!!merge":
			for _, merged := range Items(value) {
				err = cmp.Or(err, f.fits(merged, into, key.Value))
			}
		case into.Kind() == reflect.Map:
			err = f.fits(value, into.Elem(), key.Value)
		case i < 0:
			err = f.Errorf(key.Line, "%w", suggest.Unknown("key", key.Value, names))
		default:
			err = f.fits(value, types[i], key.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func shapeOf(t reflect.Type) (kind yaml.Kind, words string) {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return yaml.MappingNode, "a mapping of keys to values"
	case reflect.Slice:
		return yaml.SequenceNode, "a list, such as [a, b]"
	case reflect.Bool:
		return yaml.ScalarNode, "true or false, without quotes"
	case reflect.Float64:
		return yaml.ScalarNode, "a number, without quotes"
	case reflect.Int, reflect.Int64:
		if t == reflect.TypeFor[time.Duration]() {
			return yaml.ScalarNode, "a length of time, such as 30s"
		}
		return yaml.ScalarNode, "a whole number, without quotes"
	default:
		return yaml.ScalarNode, "a single value"
	}
}

func scalarFits(node *yaml.Node, into reflect.Type) bool {
	return node.Kind != yaml.ScalarNode || into.Kind() == reflect.String || node.Decode(reflect.New(into).Interface()) == nil
}

func fieldsOf(t reflect.Type) (names []string, types []reflect.Type) {
	for field := range t.Fields() {
		switch name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case flags == "inline":
			innerNames, innerTypes := fieldsOf(field.Type)
			names, types = append(names, innerNames...), append(types, innerTypes...)
		case name != "" && name != "-":
			names, types = append(names, name), append(types, field.Type)
		}
	}
	return names, types
}
