package scenario

import (
	"fmt"
	"path"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// evidenceShown is how many pieces of a check's evidence are listed around the current one.
const evidenceShown = 4

// check is the result under the cursor, or none.
func (s *Screen) check() verify.Result {
	if checks := s.subject.cell.Checks; s.checks.Index < len(checks) {
		return checks[s.checks.Index]
	}
	return verify.Result{}
}

// jump goes to a piece of the chosen check's evidence.
func (s *Screen) jump(i int) {
	all := s.check().Evidence
	if s.evidence = i; i >= len(all) {
		s.show(item{kind: elsewhere}, 0)
		return
	}
	target := item{Change: tree.Change{Path: all[i].Path}}
	switch all[i].Path {
	case verify.InReply:
		target = item{kind: reply}
	case verify.InTranscript:
		target = item{kind: transcript}
	}
	if s.subject.index(target) < 0 {
		target = item{kind: elsewhere}
	}
	s.show(target, all[i].Line)
}

func (s *Screen) step(by int) {
	if n := len(s.check().Evidence); n > 0 {
		s.jump((max(s.evidence+by, -1) + n) % n)
	}
}

// nextFault is the first check after the chosen one, going round, that failed or deviates; or -1.
func (s *Screen) nextFault() int {
	checks := s.subject.cell.Checks
	for step := range checks {
		if i := (s.checks.Index + 1 + step) % len(checks); checks[i].Status == verify.Fail || len(checks[i].Deviations) > 0 {
			return i
		}
	}
	return -1
}

func (s *Screen) toNextFault() {
	s.checks.Index, s.focus, s.zoomed = s.nextFault(), onChecks, false
	s.jump(0)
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
	result, width := s.subject.cell.Checks[i], area.W-2
	lead, title := wording.Check(c.Theme, result)
	lines := pane.Hang(lead, title, width)
	if i != s.checks.Index {
		return lines
	}
	var deviations []string
	for _, deviation := range result.Deviations[:min(len(result.Deviations), 20)] {
		deviations = append(deviations, pane.Hang(c.Warn.Render("  ≈ "), c.Warn.Render(pane.Safe(deviation)), width)...)
	}
	// The current piece comes first where the pane is too short for those before it.
	from := max(0, s.evidence)
	to := min(from+1, len(result.Evidence))
	fits := func(from, to int) bool {
		return to-from <= evidenceShown && len(lines)+len(s.evidenceLines(c, from, to, width))+len(deviations)+2 <= area.H
	}
	for from > 0 && fits(from-1, to) {
		from--
	}
	for to < len(result.Evidence) && fits(from, to+1) {
		to++
	}
	lines = append(lines, s.evidenceLines(c, from, to, width)...)
	if more := len(result.Evidence) - (to - from); more > 0 {
		lines = append(lines, c.Muted.Render(fmt.Sprintf("    … %d more; ] steps on", more)))
	}
	return append(lines, deviations...)
}

func (s *Screen) evidenceLines(c *pane.Canvas, from, to, width int) (lines []string) {
	for i := from; i < to; i++ {
		evidence, lead, text := s.check().Evidence[i], c.Faint.Render("  · "), c.Muted
		if i == s.evidence {
			lead, text = c.Warn.Render("  ▶ "), c.Strong.UnsetBold()
		}
		if evidence.Path != "" {
			evidence.Path = path.Base(evidence.Path)
			lines, lead = append(lines, lead+c.Key.UnsetBold().Render(pane.ClipStart(pane.Safe(evidence.Place()), width-4))), "    "
		}
		lines = append(lines, pane.Hang(lead, text.Render(pane.Safe(evidence.Text)), width)...)
	}
	return lines
}
