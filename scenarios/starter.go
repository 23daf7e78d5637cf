package scenarios

import (
	"embed"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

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
