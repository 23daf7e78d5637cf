package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// findingReferencesRule asks that each finding has a reference that resolves.
type findingReferencesRule struct {
	Findings `yaml:",inline"`
}

func (r *findingReferencesRule) judge(work *Work, t *tally) {
	notePlace(work, t, work.Created(r.Type))
	for _, review := range r.required(work, t) {
		for _, found := range review.Findings {
			refs := review.References(work, found)
			exact := slices.IndexFunc(refs, func(ref reference.Reference) bool { return ref.Resolves() && ref.Form == "" })
			other := slices.IndexFunc(refs, reference.Reference.Resolves)
			switch {
			case exact >= 0:
				t.pass(review.Path, refs[exact].From, "%s", refs[exact].Text)
			case other >= 0:
				t.deviate(review.Path, refs[other].From, "the reference %s is %s", quote(refs[other].Text), refs[other].Form)
			case len(refs) > 0:
				t.fail(review.Path, refs[0].From, "the reference %s does not resolve: %s", quote(refs[0].Text), refs[0].Fault)
			default:
				t.fail(review.Path, found.Line, "the finding has no path:line or path#anchor: %s", quote(found.Title))
			}
		}
	}
}
