package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// maxLines bounds each list of evidence or differences; JSON holds them all.
const maxLines = 8

// outline is what every report for people says, before it has a format.
type outline struct {
	Title string
	Facts []string
	// Tables are the matrix and, over several trials, the statistics.
	Tables   []table
	Findings []entry
	Notes    []string
	Verdict  entry
}

type table struct {
	Header []string
	Rows   [][]entry
}

// entry is a line with the lines that belong under it. Its text is foreign, and not yet safe to show.
type entry struct {
	// Status is empty for a line that has no mark.
	Status recordings.Status
	// Lead is our own drawing before the text, such as the branch of a tree.
	Lead string
	Text string
	// Anchor is the place in an HTML page that the line leads to.
	Anchor string
	Below  []entry
}

// Mark is the status as a character and a space, or nothing.
func (e entry) Mark() string {
	if e.Status == "" {
		return ""
	}
	return e.Status.Mark() + " "
}

func outlineOf(card score.Card) outline {
	o := outline{Title: "Run " + card.Run.ID, Facts: facts(card.Run), Tables: []table{matrix(card)}, Notes: notes(card)}
	if card.Run.Plan.Trials > 1 {
		o.Tables = append(o.Tables, statistics(card))
	}
	o.Findings, o.Verdict = slices.Concat(cellFindings(card), parityFindings(card)), runVerdict(card)
	return o
}

func facts(run recordings.Run) []string {
	facts := []string{fmt.Sprintf("suite %s %.7s", run.Suite.Name, run.Suite.Hash)}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	if run.Skill != nil {
		facts = append(facts, "skill "+run.Skill.String())
	}
	add(run.Plan.Trials > 1, figure.Count(run.Plan.Trials, "trial"))
	add(run.Plan.Strict, "strict")
	add(run.Plan.Chain, "chained")
	add(run.Shard.Of > 0, "shard "+run.Shard.String())
	add(run.Regrades != "", "regrades "+run.Regrades)
	add(len(run.Merges) > 0, "merged from "+figure.Count(len(run.Merges), "shard"))
	return facts
}

func matrix(card score.Card) table {
	columns := card.Columns
	if len(columns) == 0 {
		for _, runtime := range card.Run.Plan.Runtimes {
			columns = append(columns, score.Column{Runtime: runtime.Name, Arm: recordings.WithSkill, Source: runtime.Source})
		}
	}
	t := table{Header: []string{"Scenario"}}
	for _, column := range columns {
		t.Header = append(t.Header, column.Label())
	}
	if len(card.Parity) > 0 {
		t.Header = append(t.Header, "Parity")
	}
	for _, info := range card.Run.Suite.Scenarios {
		if !info.Preflight && !slices.Contains(card.Scenarios, info) {
			continue
		}
		row := make([]entry, len(t.Header))
		row[0].Text = info.Label()
		for i, column := range columns {
			row[i+1] = place(card, info, column)
		}
		if parity, ok := card.ParityOf(info.ID); ok {
			row[len(row)-1] = entry{Status: recordings.StatusOf(parity.Status), Text: parity.Summary()}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func place(card score.Card, info recordings.ScenarioInfo, column score.Column) entry {
	if rate := card.Rate(info.ID, column); rate != nil {
		return entry{Status: rate.Gravest.Status, Text: rate.Summary(), Anchor: anchor(rate.Gravest)}
	}
	if !info.Preflight || column.Arm != recordings.WithSkill {
		return entry{}
	}
	preflight := card.PreflightOf(column.Runtime)
	if preflight.Reason == recordings.NothingApplies {
		return entry{Status: preflight.Status, Text: "does not apply"}
	}
	return entry{Status: preflight.Status, Text: preflight.Verdict()}
}

func statistics(card score.Card) table {
	t := table{Header: []string{"Scenario", "Runtime", "Passed", "Rate (95% Wilson), pass^k"}}
	for _, rate := range card.Rates {
		info, _ := card.Run.Suite.Scenario(rate.Scenario)
		t.Rows = append(t.Rows, []entry{
			{Text: info.Label()}, {Text: rate.Label()}, {Status: rate.Gravest.Status, Text: rate.Summary()}, {Text: rate.Statistics()},
		})
	}
	return t
}

// cellFindings shows the gravest cell of each place that has anything to say.
// Cells that took no turn for one reason are named together.
func cellFindings(card score.Card) []entry {
	var findings []entry
	for _, cell := range card.Preflight {
		if cell.Status == recordings.Fail {
			findings = append(findings, cellEntry(card.Run, cell))
		}
	}
	said := map[string]bool{}
	for _, rate := range card.Rates {
		cell, finding := rate.Gravest, cellEntry(card.Run, rate.Gravest)
		if !cell.HasWork() && cell.Status != recordings.Error {
			reason := cell.Runtime + cell.Verdict() + cell.Detail
			if said[reason] || cell.Detail == card.PreflightOf(cell.Runtime).Detail {
				continue
			}
			said[reason] = true
		}
		if len(finding.Below) > 0 {
			findings = append(findings, finding)
		}
	}
	return findings
}

func cellTitle(run recordings.Run, cell recordings.Cell) string {
	info, _ := run.Suite.Scenario(cell.Scenario)
	title := strings.TrimSpace(info.Label() + " on " + score.ColumnOf(cell).Label())
	if run.Plan.Trials > 1 && !info.Preflight {
		title += fmt.Sprintf(", trial %d", cell.Trial)
	}
	return title
}

func cellEntry(run recordings.Run, cell recordings.Cell) entry {
	e := entry{Status: cell.Status, Text: cellTitle(run, cell) + ": " + cell.Verdict(), Anchor: anchor(cell)}
	if passed, of := cell.Checks.Score(); of > 0 {
		e.Text += fmt.Sprintf(", %d of %d", passed, of)
	}
	for _, check := range cell.Checks {
		if check.Status == verify.Fail || len(check.Deviations) > 0 {
			e.Below = append(e.Below, checkEntry(check, false))
		}
	}
	if cell.Detail != "" && (cell.Cause == "" || len(e.Below) == 0) {
		e.Below = slices.Insert(e.Below, 0, entry{Text: cell.Detail})
	}
	for _, warning := range cell.Warnings {
		e.Below = append(e.Below, entry{Text: "warning: " + warning})
	}
	return e
}

// checkEntry gives a plain pass its evidence only when all is asked for.
func checkEntry(check verify.Result, all bool) entry {
	e := entry{Status: recordings.StatusOf(check.Status), Text: check.ID + " " + check.Title}
	if check.Advisory {
		e.Text += " (advisory)"
	}
	var lines []string
	for _, deviation := range check.Deviations {
		lines = append(lines, "deviation: "+deviation)
	}
	var seen []string
	for _, evidence := range check.Evidence {
		if (all || check.Status != verify.Pass) && !slices.Contains(check.Deviations, evidence.String()) {
			seen = append(seen, evidence.String())
		}
	}
	e.Below = slices.Concat(bounded(seen), bounded(lines))
	return e
}

func bounded(lines []string) []entry {
	var entries []entry
	for i, line := range lines {
		if i == maxLines {
			return append(entries, entry{Text: fmt.Sprintf("and %d more (--json lists them)", len(lines)-i)})
		}
		entries = append(entries, entry{Text: line})
	}
	return entries
}

func parityFindings(card score.Card) []entry {
	var findings []entry
	for _, parity := range card.Parity {
		lines := slices.Clone(parity.Differences)
		for _, deviation := range parity.Deviations {
			lines = append(lines, "deviation: "+deviation)
		}
		if info, _ := card.Run.Suite.Scenario(parity.Scenario); len(lines) > 0 {
			findings = append(findings, entry{
				Status: recordings.StatusOf(parity.Status), Text: fmt.Sprintf("Parity of %s: %s", info.Label(), parity.Summary()), Below: bounded(lines),
			})
		}
	}
	return findings
}

func notes(card score.Card) []string {
	var notes []string
	from := func(source agent.Source) bool {
		return slices.ContainsFunc(card.Columns, func(c score.Column) bool { return c.Source == source })
	}
	if from(agent.FromControl) {
		notes = append(notes, "A control plays prepared answers. Its results test the checks, not the skill.")
	}
	if from(agent.FromRehearsal) {
		notes = append(notes, "A rehearsal runs the real program against a scripted model. It tests the set-up, not the skill, and its tokens are not real.")
	}
	if len(card.Unconfined) > 0 {
		notes = append(notes, "Writes were not confined to the workspace for "+strings.Join(card.Unconfined, ", ")+".")
	}
	for _, gap := range card.GapsNotSeen() {
		notes = append(notes, fmt.Sprintf("The known gap %s did not occur in scenario %s on %s; it may be time to lift it.", gap.Tag, gap.Scenario, gap.Runtime))
	}
	if slices.ContainsFunc(card.Rates, func(r *score.Rate) bool { return r.Gravest.Resumable() }) {
		notes = append(notes, "To finish this run: helix-bench run --resume "+card.Run.ID)
	}
	return notes
}

func runVerdict(card score.Card) entry {
	parts := []string{card.Counts.String()}
	if differ := len(slices.DeleteFunc(slices.Clone(card.Parity), func(p score.Parity) bool { return !p.Fails() })); differ > 0 {
		parts = append(parts, "runtimes differ in "+figure.Count(differ, "scenario"))
	}
	for _, cell := range card.FailedByHand() {
		parts = append(parts, "scenario "+cell.Scenario+" fails on "+cell.Runtime)
	}
	if card.Usage != nil {
		parts = append(parts, card.Usage.String())
	}
	return verdictEntry(card.Verdict(), strings.Join(parts, " · "))
}

func verdictEntry(result verdict.Verdict, text string) entry {
	switch result {
	case verdict.Passed:
		return entry{Status: recordings.Pass, Text: "Passed: " + text}
	case verdict.Failed:
		return entry{Status: recordings.Fail, Text: "Failed: " + text}
	}
	return entry{Status: recordings.Error, Text: "Incomplete: " + text}
}
