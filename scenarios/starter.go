package scenarios

import (
	"embed"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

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
