package history

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// ChangeMark stands in a strip before a cell for which the skill, the model or the program changed.
const ChangeMark = "│"

// Statuses gives a criterion's status at each of the Points or, for the id "", the cell's.
func (h History) Statuses(id string) []recordings.Status {
	statuses := make([]recordings.Status, len(h.Points))
	at := slices.IndexFunc(h.Criteria, func(c Criterion) bool { return c.ID == id })
	for i, point := range h.Points {
		statuses[i] = point.Status
		if at >= 0 {
			statuses[i] = recordings.StatusOf(h.Criteria[at].Statuses[i])
		}
	}
	return statuses
}

// Strip draws the newest Statuses from old to new, as in "✓✓✗✓│✗✗".
func (h History) Strip(length int, id string) string {
	var strip strings.Builder
	statuses := h.Statuses(id)
	for i, status := range slices.Backward(statuses[:min(length, len(statuses))]) {
		if len(h.Points[i].Changed) > 0 {
			strip.WriteString(ChangeMark)
		}
		strip.WriteString(status.Mark())
	}
	return strip.String()
}

// Share counts the passes among the Statuses that are graded.
func (h History) Share(id string) (share score.Share) {
	for _, status := range h.Statuses(id) {
		if status.Graded() {
			share.Of++
		}
		if status == recordings.Pass {
			share.Passed++
		}
	}
	return share
}
