package report

import (
	"fmt"
	"strconv"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/ruling"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

// Rulings lists rulings, below a table of how often each check was overruled.
func Rulings(rulings []recordings.Ruling) Outline {
	o := Outline{Title: "Rulings", command: hint.New("", "rulings")}
	rows := grid{textRow("Check", "Rulings", "Overruled", "Overruled while sure")}
	overruled := 0
	for _, tally := range ruling.Tallies(rulings) {
		counts := textRow(strconv.Itoa(tally.Rulings), strconv.Itoa(tally.Overruled), strconv.Itoa(tally.OverruledSure))
		rows = append(rows, append(textRow(tally.Check+" "+tally.Title), counts...))
		overruled += tally.Overruled
	}
	for _, r := range rulings {
		line := entry{Status: recordings.StatusOf(r.Status), Text: fmt.Sprintf("%s of %s, run %s", r.Check, r.Key, r.Run)}
		line.add(fmt.Sprintf("ruled a %s by %s on %s (graded %s): %s", r.Status, r.By, r.At.Local().Format(time.DateOnly), r.GradedStatus, r.Note))
		o.Findings = append(o.Findings, line)
	}
	if len(rulings) == 0 {
		o.Verdict.Text = "There are none yet."
		o.Hints = []hint.Hint{hint.New("To make one, press o on a cell's screen in the workbench, or run", "rule RUN SCENARIO CHECK --pass|--fail --note TEXT")}
		return o
	}
	o.Tables = []grid{rows}
	o.Verdict.Text = fmt.Sprintf("%s, of which %d overruled a check", figure.Count(len(rulings), "ruling"), overruled)
	return o
}
