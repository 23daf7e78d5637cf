package handin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// gradePreflight learns from a reply whether the skill reached a manual runtime's model.
func (h *handIn) gradePreflight() recordings.Cell {
	suite, cell := h.bench.Suite, h.cell
	modes, headings := manual.Probe(suite, h.work.Reply)
	var install outcome.Install
	seen := fmt.Sprintf("%s, and %s", modes, headings)
	switch {
	case !modes.Enough() || !headings.Enough():
		detail := seen + "; install the skill again, and ask in a new chat"
		install.Reach.Failure = &outcome.Failure{Cause: outcome.NotInstalled, Detail: detail}
	case len(modes.Given)+len(headings.Given) > 0:
		install.Reach.Seen = seen
	}
	if h.skill != nil {
		install.Skill = h.skill.Tree
	}
	cell.Checks, _ = suite.Grade(suite.Preflight, verify.Input{Install: install}, false)
	// Where the skill's files are not available, the earlier results for them are kept.
	for _, was := range h.recording.Cell(cell.Key).Checks {
		skippedNow := func(now verify.Result) bool { return now.ID == was.ID && now.Status == verify.Skip }
		if i := slices.IndexFunc(cell.Checks, skippedNow); i >= 0 {
			cell.Checks[i] = was
		}
	}
	cell.Status = recordings.StatusOf(cell.Checks.Status())

	gaps := h.recording.Gaps
	gap := slices.IndexFunc(gaps, func(gap scenarios.Gap) bool { return gap.Tag == h.assignment.Runtime.CatalogGap })
	failure := cmp.Or(install.Reach.Failure, bench.SkillFailure(cell.Checks))
	lacksOnlyCatalog := modes.Enough() && !headings.Enough() && len(cell.Faults()) == 1
	switch {
	case gap >= 0 && lacksOnlyCatalog:
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gaps[gap].Tag, gaps[gap].Reason
	case failure != nil:
		cell.Status, cell.Cause, cell.Detail = recordings.Fail, failure.Cause, failure.Detail
	case cell.Status == recordings.Skipped:
		cell.Reason = recordings.NothingApplies
	}
	return cell
}
