package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Graph writes a suite as a tree, with each scenario's last result.
func Graph(w io.Writer, suite *scenarios.Suite, last map[string]recordings.Entry) {
	t := table{Header: []string{"Scenario", "Name", "Last result"}}
	var walk func(parent, indent string)
	walk = func(parent, indent string) {
		children := suite.Children(parent)
		for i, child := range children {
			branch, stem := "├ ", "│ "
			switch {
			case parent == "":
				branch, stem = "", ""
			case i == len(children)-1:
				branch, stem = "└ ", "  "
			}
			t.Rows = append(t.Rows, []entry{{Lead: indent + branch, Text: child.Label()}, {Text: child.Name}, lastResult(last, child.ID)})
			walk(child.ID, indent+stem)
		}
	}
	walk("", "")
	t.text(w)
}

func lastResult(last map[string]recordings.Entry, scenario string) entry {
	found, ok := last[scenario]
	switch cell := found.Cell; {
	case !ok:
		return entry{Status: recordings.Skipped, Text: "not run"}
	case cell.Reason == recordings.NothingApplies:
		return entry{Status: cell.Status, Text: "does not apply to " + cell.Runtime}
	default:
		return entry{Status: cell.Status, Text: cell.Verdict() + " on " + score.ColumnOf(cell).Label()}
	}
}

// Runs writes a line for each run.
func Runs(w io.Writer, summaries []score.Summary) {
	t := table{Header: []string{"Run", "Started", "Runtimes", "Cells", "Used"}}
	for _, s := range summaries {
		var runtimes []string
		for _, column := range s.Columns {
			runtimes = append(runtimes, column.Label())
		}
		cells, started := verdictEntry(s.Status, s.Counts.String()), s.Created.Local().Format(time.DateTime)
		if s.Fault != "" {
			cells.Text, started = s.Fault, ""
		}
		t.Rows = append(t.Rows, []entry{{Text: s.ID}, {Text: started}, {Text: strings.Join(runtimes, ", ")}, cells, {Text: s.Usage.String()}})
	}
	t.text(w)
}

// Plan writes what a sweep would do.
func Plan(w io.Writer, planned *sweep.Sweep) {
	t := table{Header: []string{"Scenario", "Runtime", "Trial"}}
	for _, key := range planned.Pending {
		info, _ := planned.Header.Suite.Scenario(key.Scenario)
		runtime, _ := planned.Header.Plan.Runtime(key.Runtime)
		column := score.Column{Runtime: key.Runtime, Arm: key.Arm, Source: runtime.Source}
		t.Rows = append(t.Rows, []entry{{Text: info.Label()}, {Text: column.Label()}, {Text: fmt.Sprint(key.Trial)}})
	}
	t.text(w)
	fmt.Fprintf(w, "\n%s would run, and spend %s.\n", figure.Count(len(planned.Pending), "cell"), planned.Estimate())
}
