package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/verify/internal/finding"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// Findings says where the findings of a review are written, and in what words.
type Findings struct {
	// Type is the type of the review.
	Type           string `yaml:"type"`
	finding.Format `yaml:",inline"`

	kind *artifact.Type
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (f *Findings) Prepare(suite SuiteData) (err error) {
	if f.kind, err = typeNamed(suite, f.Type); err != nil {
		return err
	}
	return f.Validate()
}

// Review is a new review with its findings.
type Review struct {
	*finding.Review
	Path string
}

// Reviews returns the new reviews that have findings.
func (f *Findings) Reviews(work *Work) []Review {
	return work.reviews.get(*f, func() (reviews []Review) {
		for _, doc := range work.Plans(f.Type) {
			if read := f.Read(doc); len(read.Findings) > 0 {
				reviews = append(reviews, Review{Review: read, Path: doc.Path})
			}
		}
		return reviews
	})
}

// required is Reviews, and notes a fault when there are none.
func (f *Findings) required(work *Work, t *tally) []Review {
	docs, reviews := plansWritten(work, t, f.kind), f.Reviews(work)
	if len(docs) > 0 && len(reviews) == 0 {
		t.fail(docs[0].Path, 1, "the %s has no findings: no row, item or heading has a severity or stands under a heading of findings",
			f.kind.Title)
	}
	return reviews
}

// References returns where a finding points. A place may be one that was
// reviewed or one that is there now, but never the review itself.
func (r Review) References(work *Work, found finding.Finding) []reference.Reference {
	if work.indexes == nil {
		work.indexes = []*reference.Index{reference.NewIndex(work.Start, work.Before()), reference.NewIndex(work.Outcome.End, work.After())}
	}
	var refs []reference.Reference
	for _, index := range work.indexes {
		refs = nil
		for _, unit := range found.Units {
			refs = append(refs, index.In(unit, r.Path)...)
		}
		for i, ref := range refs {
			if ref.Path == r.Path {
				refs[i].Fault = "that is the review itself"
			}
		}
		if slices.ContainsFunc(refs, reference.Reference.Resolves) {
			break
		}
	}
	return refs
}
