package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

// Progress returns an observer that writes a line as each cell starts and
// ends. With events, it also writes what each runtime says and does.
func Progress(w io.Writer, planned *sweep.Sweep, events bool) func(sweep.Progress) {
	done := 0
	return func(p sweep.Progress) {
		run, total := p.Recording.Run, len(planned.Pending)
		runtime, _ := run.Plan.Runtime(p.Key.Runtime)
		title := func() string { return cellTitle(run, recordings.Cell{Key: p.Key, Source: runtime.Source}) }
		switch {
		case p.Phase == sweep.Begun:
			fmt.Fprintln(w, faint(fmt.Sprintf("Run %s: %s", run.ID, figure.Count(total, "cell"))))
		case p.Phase == sweep.Probed && p.Cell.Status != recordings.Skipped:
			fmt.Fprintln(w, ended(title(), p.Cell))
		case p.Phase == sweep.Staging && runtime.Source != agent.FromControl:
			fmt.Fprintln(w, faint("▸ "+title()))
		case p.Phase == sweep.Waiting:
			fmt.Fprintf(w, "%s; trying again in %s\n", ended(title(), p.Cell), figure.Duration(p.Wait))
		case p.Phase == sweep.Done:
			done++
			fmt.Fprintln(w, ended(title(), p.Cell), faint("["+strconv.Itoa(done)+"/"+strconv.Itoa(total)+"]"))
		case events && p.Event != nil && p.Event.Kind != outcome.Result:
			fmt.Fprintln(w, faint("  "+p.Key.String()+":"), printable.Line(printable.Clip(p.Event.Tool+" "+p.Event.Target+" "+p.Event.Text, 160)))
		}
	}
}

func ended(title string, cell recordings.Cell) string {
	parts := []string{cell.Verdict(), cell.Usage.String()}
	if cell.HasWork() {
		parts = append(parts, figure.Duration(cell.Duration()))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return entry{Status: cell.Status, Text: title + ": " + strings.Join(parts, " · ")}.line()
}
