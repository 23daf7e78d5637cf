package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

func cellTitle(run recordings.Run, cell recordings.Cell) string {
	info, _ := run.Suite.Scenario(cell.Scenario)
	title := cmp.Or(info.Label(), recordings.PreflightTitle) + " on " + score.ColumnOf(cell).Label()
	if max(run.Plan.Trials, cell.Trial) > 1 && !info.Preflight && cell.Scenario != "" {
		title += fmt.Sprintf(", trial %d", cell.Trial)
	}
	return title
}

// cellHeading is a cell's verdict and score, with what explains them other than its checks.
func cellHeading(run recordings.Run, cell recordings.Cell) entry {
	e := entry{Status: cell.Status, Text: cellTitle(run, cell) + ": " + cell.Verdict()}
	if passed, of := cell.Checks.Score(); of > 0 {
		e.Text += fmt.Sprintf(", %d of %d", passed, of)
	}
	if cell.Detail != "" && (cell.Cause == "" || len(cell.Faults()) == 0) {
		e.add(cell.Detail)
	}
	e.add(prefixed("warning: ", cell.Warnings)...)
	return e
}

// cellEntry shows the checks that block, are unsure or were settled. Deviations and advice are only named, on the cell's own line.
func cellEntry(run recordings.Run, cell recordings.Cell) entry {
	e := cellHeading(run, cell)
	var deviating, advising []string
	for _, check := range cell.Checks {
		switch {
		case check.Blocks(), check.NeedsSettling(), check.IsSettled():
			e.Below = append(e.Below, checkEntry(check, check.Unsure))
		case check.Status == verify.Fail:
			advising = append(advising, check.ID)
		case len(check.Deviations) > 0:
			deviating = append(deviating, check.ID)
		}
	}
	e.Text = joinFacts([]string{e.Text, named("deviations in ", deviating), named("advice from ", advising)})
	return e
}

func named(label string, ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return label + strings.Join(ids, ", ")
}

func checkEntry(check verify.Result, verbose bool) entry {
	e := entry{Status: recordings.StatusOf(check.Status), Text: check.ID + " " + check.Title}
	if check.Turn > 0 {
		e.Text += fmt.Sprintf(" (turn %d)", check.Turn)
	}
	if check.Advisory {
		e.Text += " (advisory)"
	}
	if remark := check.Remark(); remark != "" {
		e.add(remark)
	}
	var lines []string
	for _, evidence := range check.Evidence {
		isSaid := slices.Contains(check.Deviations, evidence.String()) || evidence.String() == check.Doubt
		if (verbose || check.Status != verify.Pass) && !isSaid {
			lines = append(lines, evidence.String())
		}
	}
	e.Below = slices.Concat(e.Below, bounded(lines), bounded(prefixed("deviation: ", check.Deviations)))
	return e
}
