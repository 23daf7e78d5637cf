package parity

import (
	"slices"

	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// findings compares pairs of a finding's severity and the artifact that it first points at.
type findings struct {
	verify.Findings `yaml:",inline"`
}

func (f *findings) reduce(work *verify.Work, shape *Shape) {
	for _, review := range f.Reviews(work) {
		for _, found := range review.Findings {
			place := "no file"
			refs := review.References(work, found)
			if i := slices.IndexFunc(refs, reference.Reference.Resolves); i >= 0 {
				place = refs[i].Path
				if doc := work.Before().ByPath(place); doc != nil {
					place = displayName(doc)
				}
			}
			shape.note(true, "a finding on %s is %s", place, f.Name(found.Severity))
		}
	}
}
