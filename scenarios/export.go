package scenarios

import (
	"embed"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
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

//go:embed starter
var starter embed.FS

// Starter returns a small suite for another skill, with that skill, to start from.
func Starter() (tree.Tree, error) {
	files, err := tree.FromFS(starter, tree.Filter{})
	return files.Under("starter").With(
		tree.Text(".schemas/suite.json", SuiteSchema().String()),
		tree.Text(".schemas/scenario.json", ScenarioSchema().String()),
	), err
}

// Portable returns the suite as one folder that holds its fixture too, without
// the files of the fixture that match omit, so that it can travel with a tape.
func (s *Suite) Portable(omit tree.Globs) (tree.Tree, error) {
	const folder = "fixture"
	head, _ := s.files.Get(suiteFile)
	file, err := yamlfile.Parse(suiteFile, head.Data)
	if err != nil {
		return tree.Tree{}, err
	}
	fixture := s.Terms.Fixture.Ignoring(omit)
	if place, _ := yamlfile.Lookup(file.Root, "fixture"); place != nil {
		place.SetString(folder)
		if fixture.Len() == 0 {
			place.SetString("")
		}
	}
	text, err := yaml.Marshal(file.Root)
	return s.files.With(tree.Text(suiteFile, string(text))).With(fixture.Into(folder).Files()...), err
}
