package scenarios

import (
	"embed"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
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

//go:embed starter extension
var starter embed.FS

// Starter returns a small suite for another skill, with that skill, to start from.
func Starter() (tree.Tree, error) {
	files, err := tree.FromFS(starter, tree.Filter{})
	return withSchemas(files.Under("starter")), err
}

// Extension returns a suite that extends a built-in one, with one scenario of its own to start from.
func Extension(name, parent string) (tree.Tree, error) {
	if !slices.Contains(BuiltinNames(), parent) {
		return tree.Tree{}, suggest.Unknown("built-in suite", parent, BuiltinNames())
	}
	files, err := tree.FromFS(starter, tree.Filter{})
	if slices.Contains(BuiltinNames(), name) {
		name = "my-" + name // its runs must not pass for those of the built-in suite
	}
	head := fmt.Sprintf("# yaml-language-server: $schema=.schemas/suite.json\nname: %q\nextends: %s\nfixture: fixture\n", name, parent)
	return withSchemas(files.Under("extension")).With(tree.Text(suiteFile, head)), err
}

func withSchemas(files tree.Tree) tree.Tree {
	return files.With(tree.Text(".schemas/suite.json", SuiteSchema().String()), tree.Text(".schemas/scenario.json", ScenarioSchema().String()))
}

// Portable returns the suite as one folder that holds its fixture and the folders that it extends,
// without the files of the fixture that match omit, so that it can travel with a tape.
func (s *Suite) Portable(omit tree.Globs) (tree.Tree, error) { return s.source.portable(omit) }

func (s *source) portable(omit tree.Globs) (tree.Tree, error) {
	const fixtureFolder, parentFolder = "fixture", "extends"
	original, _ := s.files.Get(suiteFile)
	head, err := yamlfile.Parse(suiteFile, original.Data)
	if err != nil {
		return tree.Tree{}, err
	}
	fixture := s.fixture.Files.Ignoring(omit)
	files := s.files.With(fixture.Into(fixtureFolder).Files()...)
	if place, _ := yamlfile.Lookup(head.Root, "fixture"); place != nil {
		place.SetString(fixtureFolder)
		if fixture.Len() == 0 {
			place.SetString("")
		}
	}
	if s.parent != nil && s.parent.builtin == "" {
		parent, err := s.parent.portable(omit)
		if err != nil {
			return tree.Tree{}, err
		}
		files = files.With(parent.Into(parentFolder).Files()...)
		place, _ := yamlfile.Lookup(head.Root, "extends")
		place.SetString(parentFolder)
	}
	text, err := yaml.Marshal(head.Root)
	return files.With(tree.Text(suiteFile, string(text))), err
}
