package htmlreport

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// maxEvidence bounds the evidence that a cell's page shows of one check.
const maxEvidence = 50

// cellPage is one cell: its checks beside its documents.
type cellPage struct {
	ID, Title, FullTitle string
	Cell                 recordings.Cell
	Facts                []string
	// Caveat says why it is no agent's work, and Remarks are its warnings, sign-offs and waivers.
	Caveat  string
	Remarks []string
	// Trials are those of its square, if there are several.
	Trials, History []mark
	// Notable are the checks that fail, are in doubt or were settled, and Others the rest.
	Notable, Others []check
	Sections        []*section
	Video           *video
}

// video is a cell's screen recording. It has no File where only a page is written, or where Fault says why.
type video struct {
	Name, Size  string
	File, Fault string
}

func (r *Report) cellPage(t *trial) cellPage {
	cell := t.Cell
	page := cellPage{
		ID: t.page, Title: r.title(t), FullTitle: r.fullTitle(t), Cell: cell,
		Facts: cellFacts(t), Caveat: caveat(cell.Source), Remarks: remarks(t),
	}
	if siblings := r.siblings(t); len(siblings) > 1 {
		for _, sibling := range siblings {
			m := sibling.mark()
			m.Current = sibling == t
			page.Trials = append(page.Trials, m)
		}
	}
	if hasHistory(score.ColumnOf(cell)) {
		page.History = r.strip(cell.Pair())
	}
	if v := cell.Video(); v != nil {
		page.Video = &video{Name: v.Name, Size: figure.Bytes(v.Bytes)}
	}
	work := readWork(t)
	for i := range cell.Checks {
		c := t.check(i, maxEvidence)
		work.cite(&c)
		if isNotable(c.Result) {
			page.Notable = append(page.Notable, c)
		} else {
			page.Others = append(page.Others, c)
		}
	}
	slices.SortStableFunc(page.Notable, func(a, b check) int { return urgency(b) - urgency(a) })
	page.Sections = work.layOut(r.private)
	return page
}

func urgency(c check) int {
	switch {
	case c.Blocks():
		return 2
	case c.NeedsSettling():
		return 1
	}
	return 0
}

func cellFacts(t *trial) (facts []string) {
	cell := t.Cell
	if passed, of := cell.Checks.Score(); of > 0 {
		facts = append(facts, fmt.Sprintf("%d of %s", passed, figure.Count(of, "check")))
	}
	facts = append(facts, t.name)
	if cell.DurationMS > 0 {
		facts = append(facts, figure.Duration(cell.Duration()))
	}
	facts = append(facts, cell.Usage.String(), cell.Versions.Runtime, cell.Versions.Model)
	if cell.Image != nil {
		facts = append(facts, cell.Image.String())
	}
	return facts
}

func remarks(t *trial) (lines []string) {
	cell := t.Cell
	if cell.Detail != "" {
		lines = append(lines, cell.Detail)
	}
	for _, warning := range cell.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	if cell.Replaced() {
		lines = append(lines, "A later attempt replaced this one in its run.")
	}
	if s := cell.Submission; s != nil {
		text := "handed in by " + s.By
		if s.Skill != nil {
			text += ", made with " + s.Skill.String()
		}
		lines = append(lines, text)
	}
	return append(lines, t.decisions...)
}
