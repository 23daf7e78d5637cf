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
	schema.AnyOf = []*jsonschema.Schema{{Required: []string{"name"}}, {Required: []string{"extends"}}}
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
	// A file that amends an inherited scenario needs nothing but ids.
	schema.Required, check.Required = []string{"id"}, []string{"id"}
	with := func(key string, value *jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{key: value}}
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		check.Properties["kind"].Enum = append(check.Properties["kind"].Enum, name)
		isKind := with("kind", &jsonschema.Schema{Enum: []any{name}})
		isKind.Required = []string{"kind"}
		check.AllOf = append(check.AllOf, &jsonschema.Schema{If: isKind, Then: with("with", allowColumns(yamlfile.Describe(kinds[name])))})
	}
	return schema
}

// allowColumns lets a table's {{column}} stand for each argument that is a number or a truth value.
func allowColumns(arguments *jsonschema.Schema) *jsonschema.Schema {
	for _, value := range arguments.Properties {
		isScalar := slices.Contains(value.Types, "boolean") || slices.Contains(value.Types, "integer")
		if isScalar && !slices.Contains(value.Types, "string") {
			value.Types, value.Pattern = append(value.Types, "string"), `^\{\{.+\}\}$`
		}
	}
	return arguments
}
