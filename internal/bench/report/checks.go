package report

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Checks is each check as text, and then their total under a title. Passes show their evidence only when verbose is set.
func Checks(title string, results verify.Results, verbose bool) string {
	status := recordings.StatusOf(results.Status())
	passed, of := results.Score()
	return checksText(results, verbose, entry{Status: status, Text: fmt.Sprintf("%s: %s, %d of %d", title, status, passed, of)})
}

// Cell is one recorded cell as text: what changed, the reply, and every check with its evidence.
func Cell(run recordings.Run, cell recordings.Cell, work recordings.Work) string {
	var out strings.Builder
	if diff := tree.Diff(work.Start, work.End); len(diff) > 0 {
		fmt.Fprintln(&out, bold("Files"))
		for _, change := range diff {
			fmt.Fprintf(&out, "%-8s %s\n", change.Op, printable.Line(changes.Label(change)))
		}
		fmt.Fprintln(&out)
	}
	if work.Reply != "" {
		fmt.Fprintf(&out, "%s\n%s\n", bold("Reply"), printable.Text(work.Reply))
	}
	return out.String() + checksText(cell.Checks, true, cellEntry(run, withoutChecks(cell)))
}

// Submitted is a cell that was just handed in, as text: each check, and then its verdict.
func Submitted(recording *recordings.Recording, cell recordings.Cell) string {
	passed, of := cell.Checks.Score()
	total := cellEntry(recording.Run, withoutChecks(cell))
	total.Text += fmt.Sprintf(", %d of %d, recorded in run %s", passed, of, recording.ID)
	total.Below = append(total.Below, textRow(submissionLines(recording, cell)...)...)
	return checksText(cell.Checks, false, total)
}

func withoutChecks(cell recordings.Cell) recordings.Cell {
	cell.Checks = nil
	return cell
}

func checksText(checks verify.Results, verbose bool, total entry) (text string) {
	for _, check := range checks {
		text += checkEntry(check, verbose).text()
	}
	return text + "\n" + total.text()
}
