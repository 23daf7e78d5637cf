package scenarios_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/scenarios"
)

// validate reads the schema from its text, as an editor does.
func validate(t *testing.T, schema yamlfile.Schema, text string) error {
	t.Helper()
	return validator(t, schema)(text)
}

func validator(t *testing.T, schema yamlfile.Schema) func(text string) error {
	t.Helper()
	var read jsonschema.Schema
	if err := json.Unmarshal([]byte(schema.String()), &read); err != nil {
		t.Fatal(err)
	}
	resolved, err := read.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
}

func TestOurOwnSuitesMeetTheSchemas(t *testing.T) {
	paths, _ := filepath.Glob("*/[0-9]*.yaml")
	suites, _ := filepath.Glob("*/suite.yaml")
	if len(paths) < 14 || len(suites) < 3 {
		t.Fatalf("found only %v and %v", paths, suites)
	}
	asScenario, asSuite := validator(t, scenarios.ScenarioSchema()), validator(t, scenarios.SuiteSchema())
	for _, path := range slices.Concat(paths, suites) {
		check := asScenario
		if slices.Contains(suites, path) {
			check = asSuite
		}
		text, _ := os.ReadFile(path)
		if err := check(string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestOurStoryboardsMeetTheirSchemaAndAMisspeltKeyDoesNot(t *testing.T) {
	text, err := os.ReadFile("helix/storyboards.yaml")
	if err == nil {
		err = validate(t, scenarios.StoryboardsSchema(), string(text))
	}
	if err != nil {
		t.Error(err)
	}
	if validate(t, scenarios.StoryboardsSchema(), "- {name: a, beats: [{caption: A, steps: [{pley: turn}]}]}") == nil {
		t.Error("a misspelt key meets the schema")
	}
}

func TestTheSchemaRefusesWhatTheLoaderDoes(t *testing.T) {
	for _, check := range []string{"txet", "text, with: {path: a, contain: b}", "no-change, advisory: maybe", "no-change, titel: C"} {
		if validate(t, scenarios.ScenarioSchema(), withCheck(check).Data) == nil {
			t.Errorf("%s meets the schema", check)
		}
	}
}
