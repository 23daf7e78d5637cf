package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
)

func (r Report) text(w io.Writer) error { return r.outline().text(w) }

func (o outline) text(w io.Writer) error {
	fmt.Fprintln(w, bold(printable.Line(o.Title)), faint(printable.Line(strings.Join(o.Facts, " · "))))
	for _, t := range o.Tables {
		fmt.Fprintln(w)
		t.text(w)
	}
	for _, finding := range o.Findings {
		fmt.Fprintln(w)
		finding.text(w, "")
	}
	fmt.Fprintln(w)
	for _, note := range o.Notes {
		fmt.Fprintln(w, faint(printable.Line(note)))
	}
	_, err := fmt.Fprintln(w, o.Verdict.line())
	return err
}

func (t table) text(w io.Writer) {
	rows := [][]string{nil}
	for _, title := range t.Header {
		rows[0] = append(rows[0], bold(printable.Line(title)))
	}
	for _, row := range t.Rows {
		var cells []string
		for _, e := range row {
			cells = append(cells, e.line())
		}
		rows = append(rows, cells)
	}
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

func (e entry) text(w io.Writer, indent string) {
	fmt.Fprintln(w, indent+e.line())
	for _, below := range e.Below {
		below.text(w, indent+"  ")
	}
}

func (e entry) line() string {
	if e.Status == "" {
		return e.Lead + printable.Line(e.Text)
	}
	return Mark(e.Status) + " " + printable.Line(e.Text)
}

// Mark is a status's mark in one of the terminal's own colours.
func Mark(status recordings.Status) string {
	switch status {
	case recordings.Pass:
		return ansi.Style{}.ForegroundColor(ansi.Green).Styled(status.Mark())
	case recordings.Fail:
		return ansi.Style{}.ForegroundColor(ansi.Red).Styled(status.Mark())
	case recordings.Skipped:
		return faint(status.Mark())
	}
	return ansi.Style{}.ForegroundColor(ansi.Yellow).Styled(status.Mark())
}

func bold(text string) string  { return ansi.Style{}.Bold().Styled(text) }
func faint(text string) string { return ansi.Style{}.Faint().Styled(text) }
