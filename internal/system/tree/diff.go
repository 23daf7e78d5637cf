package tree

import (
	"slices"
	"strings"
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

// Diff lists what changed, in order of path. It is exact to the byte and the executable bit.
func Diff(before, after Tree) []Change {
	var changes []Change
	for _, now := range after.files {
		was, existed := before.Get(now.Path)
		if !existed {
			changes = append(changes, Change{Path: now.Path, Op: Added, After: now})
		} else if was != now {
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

// Changed returns the tree with changes made to it.
func (t Tree) Changed(changes []Change) Tree {
	var written []File
	deleted := map[string]bool{}
	for _, change := range changes {
		if change.Op == Deleted {
			deleted[change.Path] = true
		} else {
			written = append(written, change.After)
		}
	}
	kept := slices.DeleteFunc(t.Files(), func(f File) bool { return deleted[f.Path] })
	return New(append(kept, written...)...)
}
