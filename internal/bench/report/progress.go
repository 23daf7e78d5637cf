package report

import (
	"fmt"
	"io"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

// Progress returns an observer that writes a line as each cell starts and ends, counting towards
// a total unless that is 0. With verbose, it also writes what each runtime says and does.
func Progress(w io.Writer, total int, verbose bool) func(sweep.Progress) {
	done := 0
	return func(p sweep.Progress) {
		run := p.Recording.Run
		runtime, _ := run.Plan.Runtime(p.Key.Runtime)
		title := cellTitle(run, recordings.Cell{Key: p.Key, Source: runtime.Source})
		switch {
		case total == 0 && p.Phase == sweep.Begun:
			fmt.Fprintln(w, faint(printable.Line(joinFacts(append([]string{"Run " + run.ID}, runFacts(run)[1:]...)))))
		case total == 0 && p.Phase == sweep.Done:
			fmt.Fprintln(w, resultLine(title, p.Cell))
		case p.Phase == sweep.Begun:
			fmt.Fprintln(w, faint(fmt.Sprintf("Run %s: %s", run.ID, figure.Count(total, "cell"))))
		case p.Phase == sweep.Probed && p.Cell.Status != recordings.Skipped:
			fmt.Fprintln(w, resultLine(title, p.Cell))
		case p.Phase == sweep.Staging && runtime.Source != agent.FromControl:
			fmt.Fprintln(w, faint("▸ "+title))
		case p.Phase == sweep.Waiting:
			fmt.Fprintf(w, "%s; trying again in %s\n", resultLine(title, p.Cell), figure.Duration(p.Wait))
		case p.Phase == sweep.Done:
			done++
			fmt.Fprintln(w, resultLine(title, p.Cell), faint(fmt.Sprintf("[%d/%d]", done, total)))
		case p.Note != "":
			fmt.Fprintln(w, faint(printable.Line("? "+title+": "+p.Note)))
		case verbose && p.Event != nil && p.Event.Kind != outcome.Result:
			text := printable.Clip(p.Event.Tool+" "+p.Event.Target+" "+p.Event.Text, 160)
			fmt.Fprintln(w, faint("  "+p.Key.String()+":"), printable.Text(text))
		}
	}
}

func resultLine(title string, cell recordings.Cell) string {
	parts := []string{cell.Verdict(), cell.Usage.String()}
	if cell.HasWork() {
		parts = append(parts, figure.Duration(cell.Duration()))
	}
	return entry{Status: cell.Status, Text: title + ": " + joinFacts(parts)}.line()
}
