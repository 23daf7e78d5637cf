package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/verify/internal/finding"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// Findings says where the findings of a review are written, and in what words.
type Findings struct {
	// Type is the type of the review.
	Type           string `yaml:"type"`
	finding.Format `yaml:",inline"`
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (f *Findings) Prepare(suite SuiteData) error { return prepare(f, suite) }

func (f *Findings) prepare(s *setup) {
	s.knownTypes(f.Type)
	s.check(f.Validate())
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
func (f *Findings) required(g *grading) []Review {
	docs, reviews := g.plansWritten(f.Type), f.Reviews(g.work)
	if len(docs) > 0 && len(reviews) == 0 {
		g.fail(docs[0].Path, 1, "the %s has no findings: no row, item or heading has a severity or stands under a heading of findings",
			g.title(f.Type))
	}
	return reviews
}

// References returns where a finding points. A place may be one that was
// reviewed or one that is there now, but never the review itself.
func (r Review) References(work *Work, found finding.Finding) (refs []reference.Reference) {
	if work.indexes == nil {
		work.indexes = []*reference.Index{reference.NewIndex(work.Start, work.Before()), reference.NewIndex(work.Outcome.End, work.After())}
	}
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

// findingReferencesRule asks that each finding has a reference that resolves.
type findingReferencesRule struct {
	Findings `yaml:",inline"`
}

func (r *findingReferencesRule) judge(g *grading) {
	g.notePlace(g.work.Created(r.Type)...)
	for _, review := range r.required(g) {
		for _, found := range review.Findings {
			refs := review.References(g.work, found)
			exact := slices.IndexFunc(refs, func(ref reference.Reference) bool { return ref.Resolves() && ref.Form == "" })
			other := slices.IndexFunc(refs, reference.Reference.Resolves)
			switch {
			case exact >= 0:
				g.pass(review.Path, refs[exact].From, "%s", refs[exact].Text)
			case other >= 0:
				g.deviate(review.Path, refs[other].From, "the reference %s is %s", quote(refs[other].Text), refs[other].Form)
			case len(refs) > 0:
				g.fail(review.Path, refs[0].From, "the reference %s does not resolve: %s", quote(refs[0].Text), refs[0].Fault)
			default:
				g.fail(review.Path, found.Line, "the finding has no path:line or path#anchor: %s", quote(found.Title))
			}
		}
	}
}

// findingOrderRule asks that findings run from the most severe to the least.
type findingOrderRule struct {
	Findings `yaml:",inline"`
}

func (r *findingOrderRule) judge(g *grading) {
	for _, review := range r.required(g) {
		for _, run := range review.Runs {
			var mildest finding.Finding
			for _, found := range run {
				switch {
				case found.Severity == 0:
					g.fail(review.Path, found.Line, "the finding has no severity: %s", quote(found.Title))
				case found.Severity < mildest.Severity:
					g.fail(review.Path, found.Line, "a %s finding comes after the %s one on line %d: %s",
						r.Name(found.Severity), r.Name(mildest.Severity), mildest.Line, quote(found.Title))
				default:
					mildest = found
					g.pass(review.Path, found.Line, "%s: %s", r.Name(found.Severity), quote(found.Title))
				}
			}
		}
	}
}

// findingFollowUpsRule asks that each finding of some severity or above names a follow-up.
type findingFollowUpsRule struct {
	Findings `yaml:",inline"`
	// From names the lowest severity that needs a follow-up.
	From string `yaml:"from"`
}

func (r *findingFollowUpsRule) prepare(s *setup) {
	r.Findings.prepare(s)
	s.require(r.Severity(r.From) > 0, "from must be a name on the scale, which %q is not", r.From)
}

func (r *findingFollowUpsRule) judge(g *grading) {
	for _, review := range r.required(g) {
		// A finding without a severity cannot be shown to need none.
		for _, found := range review.Findings {
			up := review.FollowUp(found)
			switch {
			case found.Severity > r.Severity(r.From):
				g.pass(review.Path, found.Line, "%s, so it needs no follow-up", r.Name(found.Severity))
			case up.Named:
				g.pass(review.Path, up.Line, "follow-up: %s", quote(up.Text))
			case up.Line > 0:
				g.fail(review.Path, up.Line, "the follow-up of %s names nothing: %s", quote(found.Title), quote(up.Text))
			default:
				g.fail(review.Path, found.Line, "the finding is %s and has no follow-up, in place or under its id: %s",
					r.Name(found.Severity), quote(found.Title))
			}
		}
	}
}
