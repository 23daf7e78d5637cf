package replay

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Apply makes the turn's changes in a staged workspace. It refuses to lose
// work: each file that it would change must be as it was at the start.
func Apply(cell recordings.Export, dir string) error {
	now, err := tree.Snapshot(dir, tree.Filter{})
	if err != nil {
		return err
	}
	changes := tree.Diff(cell.Start, cell.End)
	for _, edited := range tree.Diff(cell.Start, now) {
		if slices.ContainsFunc(changes, func(c tree.Change) bool { return c.Path == edited.Path }) {
			path := filepath.Join(dir, edited.Path)
			return fmt.Errorf("%s: not as it was when the turn began; write a fresh workspace with --part start --into DIR", path)
		}
	}
	return tree.Apply(dir, changes)
}
