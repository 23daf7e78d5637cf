package verify

import (
	"fmt"

	"github.com/helix-bench/helix-bench/verify/internal/finding"
)

// findingFollowUpsRule asks that each finding of some severity or above names a follow-up.
type findingFollowUpsRule struct {
	Findings `yaml:",inline"`
	// From names the lowest severity that needs a follow-up.
	From string `yaml:"from"`

	from finding.Severity
}

func (r *findingFollowUpsRule) Prepare(suite SuiteData) error {
	if err := r.Findings.Prepare(suite); err != nil {
		return err
	}
	r.from = r.Severity(r.From)
	if r.from == 0 {
		return fmt.Errorf("from must be a name on the scale, which %q is not", r.From)
	}
	return nil
}

func (r *findingFollowUpsRule) judge(work *Work, t *tally) {
	for _, review := range r.required(work, t) {
		// A finding without a severity cannot be shown to need none.
		for _, found := range review.Findings {
			up := review.FollowUp(found)
			switch {
			case found.Severity > r.from:
				t.pass(review.Path, found.Line, "%s, so it needs no follow-up", r.Name(found.Severity))
			case up.Named:
				t.pass(review.Path, up.Line, "follow-up: %s", quote(up.Text))
			case up.Line > 0:
				t.fail(review.Path, up.Line, "the follow-up of %s names nothing: %s", quote(found.Title), quote(up.Text))
			default:
				t.fail(review.Path, found.Line, "the finding is %s and has no follow-up, in place or under its id: %s",
					r.Name(found.Severity), quote(found.Title))
			}
		}
	}
}
