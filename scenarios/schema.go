package scenarios

import (
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/verify"
)

// SuiteSchema describes suite.yaml.
func SuiteSchema() yamlfile.Schema {
	schema := yamlfile.SchemaOf(reflect.TypeFor[suiteSpec](), "helix-bench suite")
	schema.Required = []string{"name"}
	return schema
}

// StoryboardsSchema describes storyboards.yaml.
func StoryboardsSchema() yamlfile.Schema {
	schema := yamlfile.SchemaOf(reflect.TypeFor[[]Storyboard](), "helix-bench storyboards")
	schema.Items.Required = []string{"name", "beats"}
	schema.Items.Properties["beats"].Items.Required = []string{"caption", "steps"}
	return schema
}

// ScenarioSchema describes a scenario's file, with the arguments of each kind of check.
func ScenarioSchema() yamlfile.Schema {
	schema := yamlfile.SchemaOf(reflect.TypeFor[scenarioSpec](), "helix-bench scenario")
	check, kinds := schema.Properties["checks"].Items, verify.Kinds()
	schema.Required, check.Required = []string{"id", "checks"}, []string{"id", "title", "kind"}
	with := func(key string, value *jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{key: value}}
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		check.Properties["kind"].Enum = append(check.Properties["kind"].Enum, name)
		check.AllOf = append(check.AllOf, &jsonschema.Schema{
			If: with("kind", &jsonschema.Schema{Enum: []any{name}}), Then: with("with", yamlfile.Describe(kinds[name])),
		})
	}
	return schema
}
