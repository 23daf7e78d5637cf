// Package artifact reads planning documents.
package artifact

import (
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/internal/yamlfile"
)

// Catalog is a suite's types of artifact. The zero value has none.
type Catalog struct {
	// Root is the folder of the workspace that holds the artifacts.
	Root string `yaml:"root"`
}

// LoadCatalog reads a suite's artifacts.yaml, and the files of the fixture that it names.
func LoadCatalog(file yamlfile.File, _ tree.Tree) (Catalog, error) {
	var catalog Catalog
	return catalog, file.Decode(&catalog)
}
