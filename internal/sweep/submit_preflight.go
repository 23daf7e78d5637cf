package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/manual"
	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// judgePreflight learns from a reply whether the skill reached a manual runtime's model.
func (h *handIn) judgePreflight() {
	suite, cell := h.bench.Suite, &h.cell
	modes, headings := manual.Probe(suite, h.work.Reply)
	var install outcome.Install
	switch seen := fmt.Sprintf("%s, and %s", modes, headings); {
	case !modes.Enough() || !headings.Enough():
		install.Reach.Failure = &outcome.Failure{Cause: outcome.NotInstalled, Detail: seen + "; install the skill again, and ask in a new chat"}
	case len(modes.Given)+len(headings.Given) > 0:
		install.Reach.Seen = seen
	}
	if h.skill != nil {
		install.Skill = h.skill.Tree
	}
	cell.Checks, _ = suite.Grade(suite.Preflight, verify.Input{Install: install}, false)
	// What an earlier look at the skill's files found stands, where they are not at hand now.
	for _, was := range h.recording.Cell(cell.Key).Checks {
		if i := slices.IndexFunc(cell.Checks, func(now verify.Result) bool { return now.ID == was.ID && now.Status == verify.Skip }); i >= 0 {
			cell.Checks[i] = was
		}
	}
	cell.Status = recordings.StatusOf(cell.Checks.Status())

	gaps := h.recording.Gaps
	gap := slices.IndexFunc(gaps, func(gap scenarios.Gap) bool { return gap.Tag == h.assignment.Runtime.CatalogGap })
	switch failure := cmp.Or(install.Reach.Failure, skillFault(cell.Checks)); {
	case gap >= 0 && modes.Enough() && !headings.Enough() && len(cell.Faults()) == 1:
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gaps[gap].Tag, gaps[gap].Reason
	case failure != nil:
		cell.Status, cell.Cause, cell.Detail = recordings.Fail, failure.Cause, failure.Detail
	case cell.Status == recordings.Skipped:
		cell.Reason = recordings.NothingApplies
	}
}
