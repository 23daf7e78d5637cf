package htmlreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// tableOf returns the label of the table that a scenario is a case of, or "".
func (r *Report) tableOf(scenario string) string {
	info := r.scenarios[scenario]
	return strings.TrimSpace(info.Table + " " + info.TableTitle)
}

// foldRows gives one row to the cases of each table that has none yet.
func (r *Report) foldRows(rows []row) (folded []row) {
	for _, cases := range score.Gather(rows, func(next row) string { return r.tableOf(next.scenario) }) {
		if len(cases) == 1 {
			folded = append(folded, cases[0])
			continue
		}
		table := row{Label: r.tableOf(cases[0].scenario), Cases: worstFirst(cases)}
		for column := range cases[0].Places {
			table.Places = append(table.Places, sumUp(cases, column))
		}
		folded = append(folded, table)
	}
	return folded
}

func worstFirst(cases []row) []row {
	return slices.SortedStableFunc(slices.Values(cases), func(a, b row) int { return b.severity() - a.severity() })
}

func (r row) severity() (worst int) {
	for _, p := range r.Places {
		worst = max(worst, p.severity())
	}
	return worst
}

func (p place) severity() int {
	return score.Severity(recordings.Cell{Status: p.Status, Unsure: p.isUnsure})
}

// sumUp counts the cases in one column by their verdict, with the worst first, and has the worst status.
func sumUp(cases []row, column int) (sum place) {
	var places []place
	for _, next := range cases {
		if p := next.Places[column]; p.verdict != "" {
			places = append(places, p)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return b.severity() - a.severity() })
	var counts []string
	for _, same := range score.Gather(places, func(p place) string { return p.verdict }) {
		sum.Status = cmp.Or(sum.Status, same[0].Status)
		counts = append(counts, fmt.Sprintf("%d %s", len(same), same[0].verdict))
	}
	sum.Text = strings.Join(counts, ", ")
	return sum
}

// foldFindings gives one finding to the cases of a table in one column, so that they do not bury the other findings.
func (r *Report) foldFindings(findings []finding) (folded []finding) {
	titleOf := func(f finding) string {
		table := r.tableOf(f.scenario)
		if table == "" || f.column == "" {
			return table
		}
		return table + " on " + f.column
	}
	for _, cases := range score.Gather(findings, titleOf) {
		if len(cases) == 1 {
			folded = append(folded, cases[0])
			continue
		}
		for i, f := range cases {
			cases[i].Title = strings.Replace(f.Title, r.scenarioLabel(f.scenario)+" on "+f.column, r.scenarioLabel(f.scenario), 1)
		}
		count := group{Findings: cases}.Count()
		folded = append(folded, finding{Title: titleOf(cases[0]), Text: figure.Count(count, "result"), Cases: cases, Merged: count - 1})
	}
	return folded
}

// listScenarios names scenarios by id, and the cases of a table by their number.
func (r *Report) listScenarios(ids []string) string {
	var names []string
	for _, cases := range score.Gather(ids, r.tableOf) {
		name := cases[0]
		if len(cases) > 1 {
			name = figure.Count(len(cases), "case") + " of " + r.tableOf(name)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
