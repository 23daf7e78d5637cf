package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/requirement"
)

// requirementsTestedRule asks that each requirement is cited in a row or item of a new plan that names a test.
type requirementsTestedRule struct {
	Coverage `yaml:",inline"`
}

func (r *requirementsTestedRule) judge(work *Work, t *tally) {
	plans := plansWritten(work, t, r.plans...)
	if len(plans) == 0 {
		return
	}
	wanted := r.wanted(work, t)
	all := r.Mentions(plans, wanted)
	for _, definition := range wanted {
		mentions := all[definition.ID]
		tested := slices.IndexFunc(mentions, func(m requirement.Mention) bool { return m.Test != "" })
		switch {
		case tested >= 0:
			t.pass(mentions[tested].Path, mentions[tested].Line, "%s is tested by %s", definition.ID, quote(mentions[tested].Test))
		case len(mentions) > 0:
			entry := slices.IndexFunc(mentions, func(m requirement.Mention) bool { return m.Unit.Kind != markdown.Paragraph })
			near := mentions[max(entry, 0)]
			t.fail(near.Path, near.Line, "%s is cited, but in no row or item that names a test: %s", definition.ID, quote(near.Unit.Text()))
		default:
			t.fail(definition.Path, definition.Line, "%s is untested: no new plan cites it", definition.ID)
		}
	}
}
