package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

func TestTheCatalogsExamplesPassAndItsTemplatesDoNot(t *testing.T) {
	suite := builtinSuite(t)
	for _, c := range []struct{ kind, scenario, file, sections string }{
		{"vision", "1", "product-vision", "1.2"},
		{"prd", "1", "prd", "1.2"},
		{"feature", "2", "FEAT", "2.4"},
		{"story", "2", "US-001", ""},
		{"adr", "2", "ADR", ""},
		{"design", "2", "TD", "2.4"},
		{"test-plan", "4", "TP", ""},
		{"story-test-plan", "4", "STP", ""},
		{"implementation-plan", "5", "IP", ""},
	} {
		kind, err := suite.Terms.Catalog.Type(c.kind)
		if err != nil {
			t.Fatal(err)
		}
		gradeAs := func(name string) []string {
			found, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, "helix/workflows/activities"), "*", "artifacts", kind.Template, name))
			data, err := os.ReadFile(strings.Join(found, ""))
			if err != nil {
				t.Fatal(err)
			}
			a := referenceAnswer(t, suite, c.scenario)
			a.end = a.end.With(tree.Text(a.path(c.file), string(data)))
			return verdicts(a.grade())
		}
		hollow := c.scenario + ".substance=fail"
		if got := gradeAs("example.md"); slices.ContainsFunc(got, func(v string) bool { return v == hollow || strings.HasPrefix(v, c.sections+"=") }) {
			t.Errorf("the example of the %s gets %v", kind.Title, got)
		}
		if got := gradeAs("template.md"); !slices.Contains(got, hollow) {
			t.Errorf("the template of the %s gets %v", kind.Title, got)
		}
	}
}
