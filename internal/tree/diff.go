package tree

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

// Op says how a path changed.
type Op string

// The ways in which a path changes.
const (
	Added    Op = "added"
	Modified Op = "modified"
	Deleted  Op = "deleted"
)

// Change is one path's difference between two trees. Before is empty for an
// added path, and After for a deleted one.
type Change struct {
	Path          string
	Op            Op
	Before, After File
}

// Diff lists what changed, in order of path. A change of white space,
// encoding or permissions alone is no edit.
func Diff(before, after Tree) []Change {
	var changes []Change
	for _, now := range after.files {
		switch was, existed := before.Get(now.Path); {
		case !existed:
			changes = append(changes, Change{Path: now.Path, Op: Added, After: now})
		case edited(was, now):
			changes = append(changes, Change{Path: now.Path, Op: Modified, Before: was, After: now})
		}
	}
	for _, was := range before.files {
		if _, kept := after.Get(was.Path); !kept {
			changes = append(changes, Change{Path: was.Path, Op: Deleted, Before: was})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

func edited(was, now File) bool {
	if was.Readable() && now.Readable() {
		return !textfile.SameWords(was.Data, now.Data)
	}
	return was != now
}
