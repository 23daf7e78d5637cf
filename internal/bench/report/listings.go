package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Graph is a suite as a tree, with each scenario's last result.
func Graph(suite *scenarios.Suite, last map[string]recordings.Entry) string {
	rows := grid{textRow("Scenario", "Name", "Last result")}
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
			label := entry{Indent: indent + branch, Text: child.Label()}
			rows = append(rows, []entry{label, {Text: child.Name}, lastResult(last[child.ID].Cell)})
			walk(child.ID, indent+stem)
		}
	}
	walk("", "")
	return rows.text()
}

func lastResult(cell recordings.Cell) entry {
	switch {
	case cell.Status == "":
		return entry{Status: recordings.Skipped, Text: "not run"}
	case cell.Reason == recordings.NothingApplies:
		return entry{Status: cell.Status, Text: "does not apply to " + cell.Runtime}
	}
	return entry{Status: cell.Status, Text: cell.Verdict() + " on " + score.ColumnOf(cell).Label()}
}

// Runs is a line for each run.
func Runs(summaries []score.Summary) string {
	rows := grid{textRow("Run", "Started", "Runtimes", "Cells", "Used")}
	for _, s := range summaries {
		var runtimes []string
		for _, column := range s.Columns {
			runtimes = append(runtimes, column.Label())
		}
		cells := verdictEntry(s.Status, s.Counts.String())
		started := s.Created.Local().Format(time.DateTime)
		if s.Fault != "" {
			cells.Text = s.Fault
			started = ""
		}
		rows = append(rows, append(textRow(s.ID, started, strings.Join(runtimes, ", ")), cells, entry{Text: s.Usage.String()}))
	}
	return rows.text()
}

// Plan lists the cells that a sweep would run, and an estimate of their cost.
func Plan(run recordings.Run, pending []recordings.Key, estimate string) string {
	rows := grid{textRow("Scenario", "Runtime", "Trial")}
	for _, key := range pending {
		runtime, _ := run.Plan.Runtime(key.Runtime)
		column := score.Column{Runtime: key.Runtime, Arm: key.Arm, Source: runtime.Source}
		rows = append(rows, textRow(scenarioLabel(run, key.Scenario), column.Label(), strconv.Itoa(key.Trial)))
	}
	return fmt.Sprintf("%s\n%s would run, and spend %s.\n", rows.text(), figure.Count(len(pending), "cell"), estimate)
}
