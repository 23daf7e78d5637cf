package report

import (
	"fmt"
	"io"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Checks writes each check of one piece of work as text, and then their sum
// under the given title. Passes show their evidence only when all is set.
func Checks(w io.Writer, title string, results verify.Results, all bool) {
	for _, check := range results {
		checkEntry(check, all).text(w, "")
	}
	status := recordings.StatusOf(results.Status())
	passed, of := results.Score()
	fmt.Fprintln(w)
	entry{Status: status, Text: fmt.Sprintf("%s: %s, %d of %d", title, status, passed, of)}.text(w, "")
}

// Cell writes one recorded cell as text: what changed, the reply, and every check with its evidence.
func Cell(w io.Writer, run recordings.Run, cell recordings.Cell, work recordings.Work) {
	if changes := tree.Diff(work.Start, work.End); len(changes) > 0 {
		fmt.Fprintln(w, bold("Files"))
		for _, change := range changes {
			fmt.Fprintf(w, "%-8s %s\n", change.Op, printable.Line(change.Path))
		}
		fmt.Fprintln(w)
	}
	if work.Reply != "" {
		fmt.Fprintf(w, "%s\n%s\n", bold("Reply"), printable.Text(work.Reply))
	}
	for _, check := range cell.Checks {
		checkEntry(check, true).text(w, "")
	}
	cell.Checks = nil
	fmt.Fprintln(w)
	cellEntry(run, cell).text(w, "")
}
