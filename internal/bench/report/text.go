package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Text is the report for a terminal, in colour. Its hints repeat the flags.
func (o Outline) Text(flags hint.Flags) string {
	o = o.withHints(flags)
	var out strings.Builder
	fmt.Fprintln(&out, bold(printable.Line(o.Title)), faint(printable.Line(joinFacts(o.Facts))))
	for _, t := range o.Tables {
		out.WriteString("\n" + t.text())
	}
	for i, finding := range o.Findings {
		// Findings of one line stand together.
		if i == 0 || len(finding.Below)+len(o.Findings[i-1].Below) > 0 {
			out.WriteString("\n")
		}
		out.WriteString(finding.text())
	}
	out.WriteString("\n")
	for _, note := range o.Notes {
		fmt.Fprintln(&out, faint(printable.Line(note)))
	}
	return out.String() + o.Verdict.text()
}

func (g grid) text() string {
	rows := make([][]string, len(g))
	for i, row := range g {
		for _, e := range row {
			line := e.line()
			if i == 0 {
				line = bold(line)
			}
			rows[i] = append(rows[i], line)
		}
	}
	return table.Format(rows)
}

func (e entry) text() string { return e.nested("", entry.line) }

// nested draws a line for the entry, and indented ones for all below it.
func (e entry) nested(indent string, draw func(entry) string) string {
	var out strings.Builder
	out.WriteString(indent + draw(e) + "\n")
	for _, below := range e.Below {
		out.WriteString(below.nested(indent+"  ", draw))
	}
	return out.String()
}

func (e entry) line() string {
	style := ansi.Style{}.ForegroundColor(ansi.Yellow)
	switch e.Status {
	case "":
		return e.Indent + printable.Line(e.Text)
	case recordings.Pass:
		style = ansi.Style{}.ForegroundColor(ansi.Green)
	case recordings.Fail:
		style = ansi.Style{}.ForegroundColor(ansi.Red)
	case recordings.Skipped:
		style = ansi.Style{}.Faint()
	}
	return style.Styled(verdict.Mark(e.Status)) + " " + printable.Line(e.Text)
}

func bold(text string) string  { return ansi.Style{}.Bold().Styled(text) }
func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }

// Checks is each check as text, and then their total under a title. Passes show their evidence only when verbose is set.
func Checks(title string, results verify.Results, verbose bool) string {
	status := recordings.StatusOf(results.Status())
	passed, of := results.Score()
	word := recordings.Cell{Status: status, Unsure: results.Unsure(), Checks: results}.Verdict()
	return checksText(results, verbose, entry{Status: status, Text: fmt.Sprintf("%s: %s, %d of %d", title, word, passed, of)})
}

// Rule is a check's result with all its evidence, and then its rule.
func Rule(check verify.Result, rule string) string {
	return checkEntry(check, true).text() + "\n" + printable.Text(rule) + "\n"
}

// Ruled is a cell that was just ruled on, as text.
func Ruled(run recordings.Run, cell recordings.Cell) string { return cellEntry(run, cell).text() }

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
	for i, message := range work.FurtherMessages() {
		if i < len(work.Earlier) {
			fmt.Fprintf(&out, "%s\n%s\n\n", bold(fmt.Sprintf("Reply of turn %d", i+1)), printable.Text(strings.TrimSpace(work.Earlier[i].Reply)))
		}
		fmt.Fprintf(&out, "%s\n%s\n\n", bold(fmt.Sprintf("Message %d", i+2)), printable.Text(message))
	}
	if work.Reply != "" {
		fmt.Fprintf(&out, "%s\n%s\n", bold("Reply"), printable.Text(work.Reply))
	}
	return out.String() + checksText(cell.Checks, true, cellHeading(run, cell))
}

// Submitted is a cell that was just handed in, as text: each check, and then its verdict.
func Submitted(recording *recordings.Recording, cell recordings.Cell) string {
	total := cellHeading(recording.Run, cell)
	total.Text += ", recorded in run " + recording.ID
	total.add(submissionLines(recording, cell)...)
	return checksText(cell.Checks, false, total)
}

func checksText(checks verify.Results, verbose bool, total entry) (text string) {
	for _, check := range checks {
		text += checkEntry(check, verbose || check.Unsure).text()
	}
	return text + "\n" + total.text()
}

// Graph is a suite as a tree, with each scenario's last result.
func Graph(suite *scenarios.Suite, last map[string]recordings.Entry) string {
	rows := grid{textRow("Scenario", "Name", "Last result")}
	suite, tables := suite.Folded()
	var failing strings.Builder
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
			result := lastResult(last[child.ID].Cell)
			if cases := tables[child.ID]; cases != nil {
				label.Text += " (" + figure.Count(len(cases), "case") + ")"
				result = lastOfTable(cases, last)
			}
			if len(result.Below) > 0 {
				failing.WriteString("\n" + entry{Status: result.Status, Text: child.Label() + ", cases that failed or ended in an error:", Below: result.Below}.text())
			}
			rows = append(rows, []entry{label, {Text: child.Name}, result})
			walk(child.ID, indent+stem)
		}
	}
	walk("", "")
	return rows.text() + failing.String()
}

func lastResult(cell recordings.Cell) entry {
	switch {
	case cell.Status == "":
		return entry{Status: recordings.Skipped, Text: "not run"}
	case cell.Reason == recordings.NothingApplies && !cell.Unsure:
		return entry{Status: cell.Status, Text: "does not apply to " + cell.Runtime}
	}
	return entry{Status: cell.Status, Text: cell.Verdict() + " on " + score.ColumnOf(cell).Label()}
}

// lastOfTable counts the last results of a table's cases. Those that failed are named below it.
func lastOfTable(cases []*scenarios.Scenario, last map[string]recordings.Entry) entry {
	worst := recordings.Cell{Status: recordings.Pass}
	counts := map[string]int{}
	var failed, parts []string
	for _, scenario := range cases {
		cell := last[scenario.ID].Cell
		result := lastResult(cell)
		cell.Status = result.Status
		counts[result.Text]++
		if score.Severity(cell) > score.Severity(worst) {
			worst = cell
		}
		if result.isFailure() {
			failed = append(failed, scenario.ID)
		}
	}
	for _, text := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[text], text))
	}
	return entry{Status: worst.Status, Text: strings.Join(parts, ", "), Below: textRow(listed(failed)...)}
}

// Runs is a line for each run.
func Runs(summaries []score.Summary) string {
	rows := grid{textRow("Run", "Started", "Runtimes", "Cells", "Used", "Skill", "Label")}
	for _, s := range summaries {
		var runtimes []string
		for _, column := range s.Columns {
			runtimes = append(runtimes, column.Label())
		}
		cells := verdictEntry(s.Status, joinFacts([]string{s.Counts.String(), unsureCount(s.Unsure)}))
		started := s.Created.Local().Format(time.DateTime)
		if s.Fault != "" {
			cells.Text = s.Fault
			started = ""
		}
		skill := ""
		if s.Skill != nil {
			skill = s.Skill.String()
		}
		row := append(textRow(s.ID, started, strings.Join(runtimes, ", ")), cells)
		rows = append(rows, append(row, textRow(s.Usage.String(), skill, s.Label)...))
	}
	return rows.text()
}

// Plan lists the cells that a sweep would run, and an estimate of their cost. The cases of a table are one row.
func Plan(run recordings.Run, pending []recordings.Key, estimate string) string {
	rows := grid{textRow("Scenario", "Runtime", "Trial")}
	// In these keys, a table's id stands for each of its cases.
	rowOf, cases := map[recordings.Key]int{}, map[recordings.Key]int{}
	for _, key := range pending {
		info, _ := run.Suite.Scenario(key.Scenario)
		label := info.Label()
		if info.Table != "" {
			key.Scenario = info.Table
			cases[key]++
			label = fmt.Sprintf("%s %s (%s)", info.Table, info.TableTitle, figure.Count(cases[key], "case"))
		}
		if row, listed := rowOf[key]; listed {
			rows[row][0].Text = label
			continue
		}
		rowOf[key] = len(rows)
		runtime, _ := run.Plan.Runtime(key.Runtime)
		column := score.Column{Runtime: key.Runtime, Arm: key.Arm, Source: runtime.Source}
		rows = append(rows, textRow(label, column.Label(), strconv.Itoa(key.Trial)))
	}
	return fmt.Sprintf("%s\n%s would run, and spend %s.\n", rows.text(), figure.Count(len(pending), "cell"), estimate)
}
