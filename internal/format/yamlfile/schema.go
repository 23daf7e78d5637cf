package yamlfile

import (
	"encoding/json"
	"reflect"
	"strings"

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
	if t == reflect.TypeFor[yaml.Node]() || decodesItself(t, yaml.MappingNode) {
		return &jsonschema.Schema{}
	}
	_, types, _ := shapeOf(t)
	if decodesItself(t, yaml.ScalarNode) {
		types = textTypes + " " + types
	}
	schema := &jsonschema.Schema{Types: strings.Fields(types + " null")}
	switch t.Kind() {
	case reflect.Slice:
		schema.Items = Describe(t.Elem())
	case reflect.Map:
		schema.AdditionalProperties = Describe(t.Elem())
	case reflect.Struct:
		schema.Properties = map[string]*jsonschema.Schema{}
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		names, fields := fieldsOf(t)
		for i, name := range names {
			schema.Properties[name] = Describe(fields[i].Type)
		}
	}
	return schema
}
