package verify

import "github.com/helix-bench/helix-bench/verify/internal/finding"

// findingOrderRule asks that findings run from the most severe to the least.
type findingOrderRule struct {
	Findings `yaml:",inline"`
}

func (r *findingOrderRule) judge(work *Work, t *tally) {
	for _, review := range r.required(work, t) {
		for _, run := range review.Runs {
			var mildest finding.Finding
			for _, found := range run {
				switch {
				case found.Severity == 0:
					t.fail(review.Path, found.Line, "the finding has no severity: %s", quote(found.Title))
				case found.Severity < mildest.Severity:
					t.fail(review.Path, found.Line, "a %s finding comes after the %s one on line %d: %s",
						r.Name(found.Severity), r.Name(mildest.Severity), mildest.Line, quote(found.Title))
				default:
					mildest = found
					t.pass(review.Path, found.Line, "%s: %s", r.Name(found.Severity), quote(found.Title))
				}
			}
		}
	}
}
