package verify

import (
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// Work is an input together with the readings of it that checks share.
type Work struct {
	Input
	Catalog artifact.Catalog
	// Changes lead from the start tree to the end tree.
	Changes []tree.Change
}

// Examine prepares an input for grading.
func Examine(in Input, terms Terms) *Work {
	return &Work{Input: in, Catalog: terms.Catalog, Changes: tree.Diff(in.Start, in.Outcome.End)}
}
