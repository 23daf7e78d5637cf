package readiness

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// describeNext lists what is left to do, each with its key, and then the notes.
func (s *Screen) describeNext(c *pane.Canvas, sheet *pane.Sheet) {
	st := s.standing()
	todo := func(key, text string) { sheet.Item(c.Key.Render(key)+"  ", text) }
	count := func(noun string, kinds ...release.Kind) string {
		n := len(st.blockers(ofKind(kinds...)))
		return wording.If(n > 0, figure.Count(n, noun))
	}
	if st.Ready {
		sheet.Mark(recordings.Pass, "Nothing blocks the release.")
		todo("H", "write the report")
	}
	for _, finding := range st.blockers(func(f release.Finding) bool { return !st.isInGrid(f) }) {
		sheet.Mark(finding.Status(), st.Line(finding))
		if finding.Kind == release.Partial || finding.Kind == release.Outdated {
			sheet.Advice(c.Hints.Show(st.Remedies([]release.Finding{finding})[0]))
		}
	}
	if len(st.Missing) > 0 {
		todo("r", c.Dots("run "+figure.Count(len(st.Missing), "missing cell"), c.Muted.Render(st.cost())))
	}
	if st.planErr != nil {
		sheet.Error(st.planErr)
	}
	if cells := count("unsure cell", release.Unsure); cells != "" {
		todo("n", "rule on "+cells)
	}
	if cells := count("cell", release.Unsigned); cells != "" {
		todo("s", "read "+cells)
	}
	for _, runtime := range st.byHand {
		if left := st.describeLeft(runtime); left != "" {
			todo("m", pane.Safe(runtime)+": "+left)
		}
	}
	if faults := wording.List(count("failure", release.Failed), count("parity difference", release.Differs)); faults != "" {
		sheet.Item(c.Mark(recordings.Fail)+"  ", faults+", to "+wording.If(st.IsCandidate(), "retry or ")+"waive")
	}
	if rejections := count("rejection", release.Rejected); rejections != "" {
		sheet.Item(c.Mark(recordings.Fail)+"  ", rejections+" in the spot-check")
	}
	if others := st.blockers(st.hasNoKey); len(others) > 0 {
		sheet.Item(c.Mark(recordings.Skipped)+"  ", figure.Count(len(others), "cell")+" without a result that counts")
	}
	sheet.Warn(st.Notes...)
	sheet.Gap()
	sheet.Note(pane.Safe(st.Summary()))
}

// cost is the estimate for the missing cells, in a few words.
func (s standing) cost() string {
	return wording.If(s.planErr == nil, s.estimate.Short()+wording.If(s.estimate.Guessed > 0, " (a guess)"))
}

// leftFor has one finding for each scenario that a manual runtime has yet to hand in, in the suite's order.
func (s standing) leftFor(runtime string) (left []release.Finding) {
	first := map[string]release.Finding{}
	for _, finding := range slices.Backward(s.blockers(s.needsHandIn)) {
		if finding.Runtime == runtime {
			first[finding.Scenario] = finding
		}
	}
	for _, id := range s.Scenarios {
		if finding, found := first[id]; found {
			left = append(left, finding)
		}
	}
	return left
}

// describeLeft is empty where nothing is left.
func (s standing) describeLeft(runtime string) string {
	n := len(s.leftFor(runtime))
	return wording.If(n > 0, figure.Count(n, "scenario")+" left")
}

// hasNoKey reports whether a blocker of the grid is on none of the other lines of Next.
func (s standing) hasNoKey(f release.Finding) bool {
	isCounted := ofKind(release.Unsure, release.Unsigned, release.Failed, release.Differs, release.Rejected)
	return s.isInGrid(f) && !isCounted(f) && !s.needsHandIn(f) && !s.isMissing[f.Key().Pair()]
}
