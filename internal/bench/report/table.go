package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// triggers has a row for each runtime and table, and one for all of a runtime's cases unless a table holds them all.
func triggers(card score.Card) grid {
	rows := grid{textRow("Triggers", "Runtime", "Precision", "Recall", "Trials")}
	for _, all := range card.Triggers {
		add := func(name string, counts score.TriggerCounts) {
			rows = append(rows, textRow(name, all.Label(), counts.PrecisionShare().Percent(), counts.RecallShare().Percent(), counts.Basis()))
		}
		for _, table := range all.Tables {
			add(table.Table+" "+table.Title, table.TriggerCounts)
		}
		if len(all.Tables) != 1 || all.Tables[0].Total() < all.Total() {
			add("All", all.TriggerCounts)
		}
	}
	return rows
}

// foldedFindings has a finding for each cell, but one for all that a column has of a table.
func foldedFindings(card score.Card, cells []recordings.Cell) (findings []entry) {
	type group struct {
		table  string
		column score.Column
	}
	tables := map[string]score.Row{}
	for _, row := range score.Fold(card.Scenarios) {
		for _, info := range row.Cases {
			tables[info.ID] = row
		}
	}
	groups := map[group][]recordings.Cell{}
	for _, cell := range cells {
		key := group{tables[cell.Scenario].ID, score.ColumnOf(cell)}
		groups[key] = append(groups[key], cell)
	}
	for _, cell := range cells {
		table, isCase := tables[cell.Scenario]
		cases := groups[group{table.ID, score.ColumnOf(cell)}]
		switch {
		case !isCase:
			findings = append(findings, cellEntry(card.Run, cell))
		case cases[0].Key == cell.Key:
			findings = append(findings, tableFinding(card, table, cases))
		}
	}
	return findings
}

// tableFinding shows the first cases of each verdict in full. It names every other case that failed, and counts the rest.
func tableFinding(card score.Card, table score.Row, cases []recordings.Cell) entry {
	rate := card.RateOfRow(table, score.ColumnOf(cases[0]))
	finding := rateEntry(rate)
	finding.Text = table.Label() + " on " + rate.Label() + ": " + finding.Text
	cases = slices.Clone(cases)
	slices.SortStableFunc(cases, func(a, b recordings.Cell) int { return score.Severity(b) - score.Severity(a) })
	for len(cases) > 0 {
		first := cases[0]
		differs := func(cell recordings.Cell) bool { return cell.Verdict() != first.Verdict() }
		alike := slices.DeleteFunc(slices.Clone(cases), differs)
		cases = slices.DeleteFunc(cases, func(cell recordings.Cell) bool { return !differs(cell) })
		isFailure := entry{Status: first.Status}.isFailure()
		inFull := 1
		if isFailure || first.Status.Graded() && first.Standing() != verify.NotSeen {
			inFull = min(maxLines, len(alike))
		}
		for _, cell := range alike[:inFull] {
			finding.Below = append(finding.Below, cellEntry(card.Run, cell))
		}
		rest := alike[inFull:]
		if len(rest) == 0 {
			continue
		}
		more := entry{Status: first.Status, Text: fmt.Sprintf("%d more: %s", len(rest), first.Verdict())}
		if isFailure {
			var ids []string
			for _, cell := range rest {
				ids = append(ids, cell.Scenario)
			}
			more.add(listed(slices.Compact(ids))...)
		}
		finding.Below = append(finding.Below, more)
	}
	return finding
}

// tableParityFinding names the cases on which runtimes differ. Their cells say how.
func tableParityFinding(table score.Row, parity score.RowParity) entry {
	finding := entry{Status: recordings.Fail, Text: fmt.Sprintf("Parity of %s: %s", table.Label(), parity.Summary)}
	var ids []string
	for _, one := range parity.Differing {
		ids = append(ids, one.Scenario)
	}
	const most = 40
	finding.add(listed(ids[:min(len(ids), most)])...)
	if len(ids) > most {
		finding.add(fmt.Sprintf("and %d more (--json lists them)", len(ids)-most))
	}
	return finding
}

// listed sets names in lines of a few each.
func listed(names []string) (lines []string) {
	const perLine = 8
	for some := range slices.Chunk(names, perLine) {
		lines = append(lines, strings.Join(some, ", "))
	}
	return lines
}
