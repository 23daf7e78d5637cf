package scenario

import (
	"path"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// evidenceShown is how many pieces of a check's evidence are listed around the current one.
const evidenceShown = 4

// check is the result under the cursor, or the zero value.
func (s *Screen) check() verify.Result { return pane.At(s.result.cell.Checks, s.checks.Index) }

// showEvidence goes to a piece of the selected check's evidence.
func (s *Screen) showEvidence(i int) {
	s.evidence = i
	evidence := pane.At(s.check().Evidence, i)
	target := item{Change: tree.Change{Path: evidence.Path}}
	switch evidence.Path {
	case verify.InReply:
		target = item{kind: reply}
	case verify.InTranscript:
		target = item{kind: transcript}
	}
	if s.result.index(target) < 0 {
		target = item{kind: elsewhere}
	}
	s.show(target, evidence.Line)
}

func (s *Screen) stepEvidence(by int) {
	if n := len(s.check().Evidence); n > 0 {
		s.showEvidence((max(s.evidence+by, -1) + n) % n)
	}
}

// nextFailure finds the next check that failed or deviates, or returns -1.
func (s *Screen) nextFailure() int {
	return pane.NextIndex(s.result.cell.Checks, s.checks.Index, func(check verify.Result) bool {
		return check.Status == verify.Fail || len(check.Deviations) > 0
	})
}

func (s *Screen) selectCheck(i int) {
	s.checks.Index = i
	s.setFocus(onChecks)
	s.showEvidence(0)
}

// describeEvidence stands in for a document where the evidence is a folder or a missing file.
func (s *Screen) describeEvidence() string {
	if all := s.check().Evidence; 0 <= s.evidence && s.evidence < len(all) {
		return all[s.evidence].String()
	}
	return "There is no evidence to show."
}

// checkLines is a check's title and, under the cursor, its evidence and deviations.
func (s *Screen) checkLines(c *pane.Canvas, i int, area pane.Rect) []string {
	check := s.result.cell.Checks[i]
	width := area.W - 2
	prefix, title := wording.Check(c.Theme, check)
	lines := pane.Hang(prefix, title, width)
	if i != s.checks.Index {
		return lines
	}
	var deviations []string
	for _, deviation := range check.Deviations[:min(len(check.Deviations), 20)] {
		deviations = append(deviations, pane.Hang(c.Warn.Render("  ≈ "), c.Warn.Render(pane.Safe(deviation)), width)...)
	}
	// The current piece comes first where the pane is too short for those before it.
	from := pane.Clamp(s.evidence, 0, len(check.Evidence))
	to := min(from+1, len(check.Evidence))
	fits := func(from, to int) bool {
		return to-from <= evidenceShown && len(lines)+len(s.evidenceLines(c, from, to, width))+len(deviations)+2 <= area.H
	}
	for from > 0 && fits(from-1, to) {
		from--
	}
	for to < len(check.Evidence) && fits(from, to+1) {
		to++
	}
	lines = append(lines, s.evidenceLines(c, from, to, width)...)
	if more := len(check.Evidence) - (to - from); more > 0 {
		lines = append(lines, c.Mutedf("    … %d more; ] goes to the next", more))
	}
	return append(lines, deviations...)
}

func (s *Screen) evidenceLines(c *pane.Canvas, from, to, width int) (lines []string) {
	for i, evidence := range s.check().Evidence[from:to] {
		prefix, style := c.Faint.Render("  · "), c.Muted
		if from+i == s.evidence {
			prefix, style = c.Warn.Render("  ▶ "), c.Strong.UnsetBold()
		}
		if evidence.Path != "" {
			evidence.Path = path.Base(evidence.Path)
			lines = append(lines, prefix+c.Key.UnsetBold().Render(pane.ClipStart(pane.Safe(evidence.Place()), width-4)))
			prefix = "    "
		}
		lines = append(lines, pane.Hang(prefix, style.Render(pane.Safe(evidence.Text)), width)...)
	}
	return lines
}
