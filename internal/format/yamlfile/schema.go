package yamlfile

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

// Schema is a JSON Schema for a YAML file, which editors use to complete and check it.
type Schema struct{ *jsonschema.Schema }

// SchemaOf describes what Decode takes for a type, under a title.
func SchemaOf(t reflect.Type, title string) Schema {
	schema := Describe(t)
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", title
	return Schema{schema}
}

func (s Schema) String() string {
	data, _ := json.MarshalIndent(s.Schema, "", "  ") // Describe makes nothing that JSON cannot hold
	return string(data) + "\n"
}

// Describe gives the schema of one value. As in Decode, any value may be left empty.
func Describe(t reflect.Type) *jsonschema.Schema {
	t = indirect(t)
	of := func(types ...string) *jsonschema.Schema { return &jsonschema.Schema{Types: append(types, "null")} }
	schema, text := of("number"), []string{"string", "number", "boolean"}
	kind := t.Kind()
	switch {
	case t == reflect.TypeFor[yaml.Node](), decodesItself(t, yaml.MappingNode):
		return &jsonschema.Schema{}
	case kind == reflect.String, t == reflect.TypeFor[time.Duration]():
		schema = of(text...)
	case kind == reflect.Bool:
		schema = of("boolean")
	case kind == reflect.Int, kind == reflect.Int64:
		schema = of("integer")
	case kind == reflect.Slice:
		schema = of("array")
		schema.Items = Describe(t.Elem())
	case kind == reflect.Map:
		schema = of("object")
		schema.AdditionalProperties = Describe(t.Elem())
	case kind == reflect.Struct:
		schema = of("object")
		if decodesItself(t, yaml.ScalarNode) {
			schema = of(append(text, "object")...)
		}
		schema.Properties = map[string]*jsonschema.Schema{}
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		names, fields := fieldsOf(t)
		for i, name := range names {
			schema.Properties[name] = Describe(fields[i].Type)
		}
	}
	return schema
}
