package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

// Text is the report for a terminal, in colour.
func (o Outline) Text() string {
	var out strings.Builder
	fmt.Fprintln(&out, bold(printable.Line(o.Title)), faint(printable.Line(joinFacts(o.Facts))))
	for _, t := range o.Tables {
		out.WriteString("\n" + t.text())
	}
	for _, finding := range o.Findings {
		out.WriteString("\n" + finding.text())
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
			rows[i] = append(rows[i], e.line())
		}
	}
	for i, title := range rows[0] {
		rows[0][i] = bold(title)
	}
	return table.Format(rows)
}

func (e entry) text() string { return e.nested("", entry.line) }

// nested draws a line for the entry, and indented ones for all below it.
func (e entry) nested(indent string, draw func(entry) string) string {
	lines := []string{indent + draw(e) + "\n"}
	for _, below := range e.Below {
		lines = append(lines, below.nested(indent+"  ", draw))
	}
	return strings.Join(lines, "")
}

func (e entry) line() string {
	if e.Status == "" {
		return e.Indent + printable.Line(e.Text)
	}
	return markStyle(e.Status).Styled(verdict.Mark(e.Status)) + " " + printable.Line(e.Text)
}

func markStyle(status recordings.Status) ansi.Style {
	switch status {
	case recordings.Pass:
		return ansi.Style{}.ForegroundColor(ansi.Green)
	case recordings.Fail:
		return ansi.Style{}.ForegroundColor(ansi.Red)
	case recordings.Skipped:
		return ansi.Style{}.Faint()
	}
	return ansi.Style{}.ForegroundColor(ansi.Yellow)
}

func bold(text string) string  { return ansi.Style{}.Bold().Styled(text) }
func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }
