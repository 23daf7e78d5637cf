package present

import (
	"fmt"
	"slices"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// criteria lists the checks that can fail the scenario, before any has run. Each has the start of its rule, if there is room.
func (p *painter) criteria(w *workspace) panel {
	checks := slices.DeleteFunc(slices.Clone(w.scenario.Checks), func(check verify.Check) bool { return check.Advisory })
	return panel{title: "What the checks will ask", yields: true, lay: func(width, height int) []row {
		ruleRows := (height+1)/max(len(checks), 1) - 2
		var entries [][]string
		for _, check := range checks {
			entry := typeset.Hang(p.Muted.Render("○ "), printable.Line(check.Title), width)
			rule := typeset.Paint(p.Muted, typeset.Hang("  ", printable.Line(check.Rule), width-2))
			if check.Rule != "" && ruleRows > 0 {
				entry = append(entry, rule[:min(len(rule), ruleRows)]...)
				if len(rule) > ruleRows {
					entry[len(entry)-1] += p.Muted.Render(" …")
				}
			}
			entries = append(entries, entry)
		}
		return atOnce(p.cut(spread(entries, height), height))
	}}
}

// spread joins entries, with a blank row between them if they then still fit.
func spread(entries [][]string, height int) (rows []string) {
	tight := slices.Concat(entries...)
	if len(tight)+len(entries)-1 > height {
		return tight
	}
	for i, entry := range entries {
		if i > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, entry...)
	}
	return rows
}

// verify ticks off the checks beside the beat's document, or else beside their own evidence. It ends on the first failure.
func (p *page) verify(made content) {
	checks := p.w.cell.Grading.Checks
	ticked := 0
	p.beside(checksWidth, func() []string {
		return p.box("Checks", p.checkList(ticked, checksWidth-borderColumns, p.bodyHeight()-borderRows), checksWidth, p.bodyHeight())
	})
	if seen, found := p.evidence(checks); found && !made.has(showVerb) && !made.has(turnVerb) {
		made.panels = append(made.panels, p.document(seen))
	}
	p.fill(made.panels)
	p.add(2 * stepHold)
	for ; ticked < len(checks); ticked++ {
		p.add(tickHold)
	}
	var closing []panel
	if failed := slices.IndexFunc(checks, verify.Result.Blocks); failed >= 0 {
		closing = append(closing, p.fault(checks[failed]))
		if seen, found := p.evidence(checks[failed : failed+1]); found {
			closing = append(closing, p.document(seen))
		}
	}
	if p.side == nil {
		closing = []panel{{title: "Checks", lay: func(width, height int) []row { return atOnce(p.checkList(ticked, width, height)) }}}
	}
	if len(closing) > 0 {
		p.add(2 * stepHold)
		p.fill(closing)
	}
}

// checkList shows the results of the first so many checks and, after the last, the verdict.
// If there is no room for all, the failures come first.
func (p *page) checkList(ticked, width, height int) []string {
	grading := p.w.cell.Grading
	var entries, failures, others [][]string
	for i, check := range grading.Checks {
		mark, title := p.Faint.Render("· "), p.Muted.Render(checkTitle(check))
		if i < ticked {
			mark, title = p.result(check)
		}
		entry := typeset.Hang(mark, title, width)
		entries = append(entries, entry)
		if check.Blocks() {
			failures = append(failures, entry)
		} else {
			others = append(others, entry)
		}
	}
	room := max(height-2, 1)
	if len(slices.Concat(entries...)) > room {
		entries = slices.Concat(failures, others)
	}
	rows := make([]string, room+1)
	copy(rows, p.cut(spread(entries, room), room))
	if ticked < len(grading.Checks) {
		return rows
	}
	return append(rows, p.verdict(grading)+" "+p.Muted.Render(score(grading)))
}

func checkTitle(check verify.Result) string {
	title := printable.Line(check.Title)
	switch {
	case check.Unseen:
		return title + " (not seen)"
	case check.Status == verify.Skip:
		return title + " (skipped)"
	case check.Ruling != nil:
		return title + " (ruled)"
	case check.Judgement != nil:
		return title + " (judged)"
	case check.Unsure:
		return title + " (unsure)"
	case check.Advisory:
		return title + " (advisory)"
	}
	return title
}

func (p *page) result(check verify.Result) (mark, title string) {
	title = checkTitle(check)
	switch {
	case check.Status == verify.Skip:
		return p.Muted.Render("– "), p.Muted.Render(title)
	case check.Status == verify.Pass:
		return p.Good.Bold(true).Render("✓ "), title
	case check.Advisory:
		return p.Warn.Render("△ "), title
	}
	return p.Bad.Bold(true).Render("✗ "), p.Bad.Render(title)
}

func score(grading *recordings.Grading) string {
	passed, of := grading.Checks.Score()
	return fmt.Sprintf("%d of %d criteria", passed, of)
}

// verdictStyle is green only for a pass that nothing qualifies.
func (p *painter) verdictStyle(grading *recordings.Grading) lipgloss.Style {
	switch recordings.Status(grading.Verdict) {
	case recordings.Pass:
		return p.Good
	case recordings.Fail:
		return p.Bad
	}
	return p.Warn
}

func (p *painter) verdict(grading *recordings.Grading) string {
	return p.verdictStyle(grading).Bold(true).Reverse(true).Render(" " + grading.Status.Mark() + " " + printable.Line(grading.Verdict) + " ")
}

// fault says why a check failed.
func (p *page) fault(check verify.Result) panel {
	return panel{title: "Why " + check.ID + " fails", lay: func(width, height int) []row {
		var rows []string
		if remark := check.Remark(); remark != "" {
			rows = typeset.Hang(p.Warn.Render("△ "), printable.Line(remark), width)
		}
		for _, evidence := range check.Evidence {
			rows = append(rows, typeset.Hang(p.Bad.Render("✗ "), printable.Text(printable.Clip(evidence.String(), 400)), width)...)
		}
		return atOnce(p.cut(rows, min(height, p.bodyHeight()/3)))
	}}
}

// evidence is the text that the checks quote most, with those lines marked. Advisory checks have no say,
// nor those of an earlier turn.
func (p *page) evidence(checks verify.Results) (_ passage, found bool) {
	cell := p.w.cell
	lines, best := map[string][]int{}, ""
	for _, check := range checks {
		for _, evidence := range check.Evidence {
			file, exists := cell.End.Get(evidence.Path)
			hasText := evidence.Path == verify.InReply || exists && file.Readable()
			if check.Advisory || check.Turn != 0 || !hasText {
				continue
			}
			lines[evidence.Path] = append(lines[evidence.Path], evidence.Line)
			if len(lines[evidence.Path]) > len(lines[best]) {
				best = evidence.Path
			}
		}
	}
	file, _ := cell.End.Get(best)
	part := passageOf(best, file.Data)
	if best == verify.InReply {
		part = passageOf("reply.md", cell.Reply)
		part.title = "The reply"
	}
	part.marked = slices.DeleteFunc(lines[best], func(line int) bool { return line == 0 })
	return part, best != ""
}
