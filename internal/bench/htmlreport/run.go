package htmlreport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// OfRun reads a run.
func OfRun(run report.Report) *Report {
	recording, card, outline := run.Recording, run.Card, run.Outline()
	r := newReport(recording.Store(), recording.Suite)
	decisions, _ := recording.Decisions() // the outline's notes say so if they cannot be read
	for _, cell := range slices.Concat(card.Preflight, slices.Collect(recording.Cells())) {
		t := r.trials.add(recordings.Entry{Recording: recording, Cell: cell})
		if signoff, ok := decisions.SignoffOf(cell); ok {
			t.decisions = append(t.decisions, signoff.String())
		}
		if waiver, ok := decisions.WaiverOf(cell); ok {
			t.decisions = append(t.decisions, waiver.String())
		}
	}
	r.overview = overview{
		Title: outline.Title, Facts: append(outline.Facts, recording.Created.UTC().Format("2006-01-02 15:04 UTC")),
		Status: outline.Verdict.Status, Caveats: caveats(card.Columns), Notes: outline.PublishedNotes(),
		Attention: r.runAttention(card, decisions), Record: r.runRecord(card),
		Results: r.runGrid(card), Triggers: triggersGrid(card), Rates: r.ratesGrid(card), History: r.runHistory(card),
	}
	r.overview.Verdict, r.overview.Summary, _ = strings.Cut(outline.Verdict.Text, ": ")
	return r.finish(recording.Skill)
}

// caveat is empty for the work of an agent or a person.
func caveat(source agent.Source) string {
	return map[agent.Source]string{
		agent.FromControl:   "prepared answers, not an agent's work",
		agent.FromRehearsal: "a rehearsal against a scripted model, not an agent's work",
	}[source]
}

func caveats(columns []score.Column) (lines []string) {
	for _, source := range []agent.Source{agent.FromControl, agent.FromRehearsal} {
		var names []string
		for _, column := range columns {
			if column.Source == source && !slices.Contains(names, column.Runtime) {
				names = append(names, column.Runtime)
			}
		}
		if len(names) > 0 {
			lines = append(lines, strings.Join(names, ", ")+": "+caveat(source)+".")
		}
	}
	return lines
}

func (r *Report) runAttention(card score.Card, decisions recordings.Decisions) []group {
	fails := func(cell recordings.Cell) bool { return cell.Status == recordings.Fail }
	isInDoubt := func(cell recordings.Cell) bool {
		return cell.Status == recordings.Pass && slices.ContainsFunc(cell.Checks, verify.Result.NeedsSettling)
	}
	return []group{
		{Title: "Failures", Status: recordings.Fail, Findings: r.squareFindings(card, fails, verify.Result.Blocks)},
		{Title: "Runtimes differ", Status: recordings.Fail, Findings: r.parityFindings(card, decisions)},
		{Title: "Should need the skill", Status: recordings.Fail, Findings: r.needlessFindings(card)},
		{Title: "Not judged", Status: recordings.Error, Findings: r.unjudgedFindings(card)},
		{Title: "Passes in doubt", Status: recordings.Awaiting, Findings: r.squareFindings(card, isInDoubt, verify.Result.NeedsSettling)},
		{Title: "Warnings", Status: recordings.Error, Findings: r.warningFindings()},
	}
}

func (r *Report) runRecord(card score.Card) []group {
	isGap := func(cell recordings.Cell) bool { return cell.Status == recordings.KnownGap }
	settled := group{Title: "Rulings and judgements"}
	for _, t := range r.trials.all {
		if slices.ContainsFunc(t.Cell.Checks, verify.Result.IsSettled) {
			settled.Findings = append(settled.Findings, r.findingAbout([]*trial{t}, t.Cell.Verdict(), verify.Result.IsSettled))
		}
	}
	return []group{
		{Title: "Known gaps", Findings: r.squareFindings(card, isGap, verify.Result.Blocks)},
		settled, r.decisionsGroup(), r.handedInGroup(),
		{Title: "What passes without the skill, and so says nothing about it", Findings: r.unaidedFindings(card)},
	}
}

// squareFindings gives one finding for each scenario and runtime, with the skill, that has a matching trial, and for each matching preflight.
func (r *Report) squareFindings(card score.Card, keep func(recordings.Cell) bool, choose func(verify.Result) bool) (findings []finding) {
	add := func(key recordings.Key, text string) {
		some := where(r.trials.bySquare[squareOf(key)], keep)
		if len(some) == 0 || key.Arm == recordings.WithoutSkill {
			return
		}
		f := r.findingAbout(some, text, choose)
		if cell := some[0].Cell; cell.Detail != "" && (cell.Tag != "" || len(f.Checks) == 0) {
			f.Lines = []string{cell.Detail}
		}
		findings = append(findings, f)
	}
	for _, cell := range card.Preflight {
		add(cell.Key, cell.Verdict())
	}
	for _, rate := range card.Rates {
		add(rate.Worst.Key, rate.Summary())
	}
	return findings
}

// unjudgedFindings gives each error, and gives once a reason for which a runtime's cells did not run.
func (r *Report) unjudgedFindings(card score.Card) (findings []finding) {
	type reason struct {
		column          score.Column
		verdict, detail string
	}
	at := map[reason]int{}
	for _, t := range r.trials.all {
		cell := t.Cell
		// A preflight that was not needed does not hold up a run that has cells.
		isPreflight := cell.Key == card.Run.PreflightKey(cell.Runtime)
		isSpare := isPreflight && cell.Status != recordings.Error && len(card.Rates) > 0
		if cell.Status.Graded() || isSpare {
			continue
		}
		why := reason{score.ColumnOf(cell), cell.Verdict(), cell.Detail}
		if i, seen := at[why]; seen && !cell.HasWork() {
			findings[i].Merged++
			findings[i].scenario = ""
			findings[i].Title = figure.Count(findings[i].Merged+1, "cell") + " on " + why.column.Label()
			continue
		}
		at[why] = len(findings)
		findings = append(findings, r.findingOf(t, why.verdict, why.detail))
	}
	return findings
}

func (r *Report) warningFindings() (findings []finding) {
	for _, t := range r.trials.all {
		if len(t.Cell.Warnings) > 0 {
			findings = append(findings, r.findingOf(t, "", t.Cell.Warnings...))
		}
	}
	return findings
}

func (r *Report) parityFindings(card score.Card, decisions recordings.Decisions) (findings []finding) {
	for _, parity := range card.Parity {
		if !parity.Fails() {
			continue
		}
		f := r.findingOn(parity.Scenario, "", parity.Summary())
		f.Lines = slices.Concat(parity.Notes, parity.Reasons())
		if waiver, ok := decisions.ParityWaiver(parity.Scenario, parity.Reasons()); ok {
			f.Lines = slices.Insert(f.Lines, 0, waiver.String())
		}
		findings = append(findings, f)
	}
	return findings
}

// needlessFindings gives the passes without the skill that fail the run.
func (r *Report) needlessFindings(card score.Card) (findings []finding) {
	for _, rate := range card.NeedlessSkill() {
		passed := where(r.trials.bySquare[squareOf(rate.Worst.Key)], func(cell recordings.Cell) bool { return cell.Status == recordings.Pass })
		if len(passed) > 0 {
			findings = append(findings, r.findingOf(passed[0], rate.Summary(), "It passes without the skill, which fails the run, since it has needs_skill."))
		}
	}
	return findings
}

func (r *Report) unaidedFindings(card score.Card) (findings []finding) {
	for _, unaided := range card.Unaided() {
		f := r.findingOn(unaided.Scenario, unaided.Runtime, "")
		if unaided.Passed > 0 {
			f.Text = "the whole scenario, " + unaided.String()
		}
		for _, criterion := range unaided.Criteria {
			f.Lines = append(f.Lines, fmt.Sprintf("%s %s (%s)", criterion.ID, criterion.Title, criterion.Share))
		}
		findings = append(findings, f)
	}
	return findings
}
