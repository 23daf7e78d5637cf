package report

import (
	"fmt"
	"io"

	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Checks writes each check as text, and then their total under a title. Passes show their evidence only when verbose is set.
func Checks(w io.Writer, title string, results verify.Results, verbose bool) {
	status := recordings.StatusOf(results.Status())
	passed, of := results.Score()
	writeChecks(w, results, verbose, entry{Status: status, Text: fmt.Sprintf("%s: %s, %d of %d", title, status, passed, of)})
}

// Cell writes one recorded cell as text: what changed, the reply, and every check with its evidence.
func Cell(w io.Writer, run recordings.Run, cell recordings.Cell, work recordings.Work) {
	if diff := tree.Diff(work.Start, work.End); len(diff) > 0 {
		fmt.Fprintln(w, bold("Files"))
		for _, change := range diff {
			fmt.Fprintf(w, "%-8s %s\n", change.Op, printable.Line(changes.Label(change)))
		}
		fmt.Fprintln(w)
	}
	if work.Reply != "" {
		fmt.Fprintf(w, "%s\n%s\n", bold("Reply"), printable.Text(work.Reply))
	}
	checks := cell.Checks
	cell.Checks = nil
	writeChecks(w, checks, true, cellEntry(run, cell))
}

// Submitted writes a cell that was just handed in: each check, and then its verdict.
func Submitted(w io.Writer, recording *recordings.Recording, cell recordings.Cell) {
	checks := cell.Checks
	cell.Checks = nil
	passed, of := checks.Score()
	total := cellEntry(recording.Run, cell)
	total.Text += fmt.Sprintf(", %d of %d, recorded in run %s", passed, of, recording.ID)
	total.Below = append(total.Below, textRow(submissionLines(recording, cell)...)...)
	writeChecks(w, checks, false, total)
}

func writeChecks(w io.Writer, checks verify.Results, verbose bool, total entry) {
	for _, check := range checks {
		fmt.Fprint(w, checkEntry(check, verbose).text())
	}
	fmt.Fprint(w, "\n"+total.text())
}
