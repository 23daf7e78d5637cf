package finding

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// ratedFamilies returns the families of the ids that have a severity among some
// units. Beside "F1 (high)", "F2" is a finding even though it lacks one.
func (w *walker) ratedFamilies(siblings []*markdown.Unit) map[string]bool {
	rated := map[string]bool{}
	for _, unit := range siblings {
		if family := w.keyOf(unit).Family; family != "" && !rated[family] && unit.Kind != markdown.Code {
			_, marked := w.format.inTitle(unit)
			rated[family] = marked || w.labelled(unit.All()) > 0
		}
	}
	return rated
}

// withoutPlans indexes and removes the items that list follow-ups by finding, under a label such as "Follow-up:".
func (w *walker) withoutPlans(siblings []*markdown.Unit, rated map[string]bool) []*markdown.Unit {
	return slices.DeleteFunc(slices.Clone(siblings), func(unit *markdown.Unit) bool {
		plan := unit.Kind == markdown.Item && unit.Lead != nil && rated[w.keyOf(unit).Family] &&
			w.format.FollowUps.introduces(artifact.HeadingKey(unit.Lead.Text()))
		if plan {
			w.readPlan(unit.All(), markdown.Gather(unit.All()).Text, nil)
		}
		return plan
	})
}
