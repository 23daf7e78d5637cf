package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

func (r Report) markdown(w io.Writer) error { return r.outline().markdown(w) }

// AppendMarkdown adds the report to the end of a file, such as a CI job's summary.
func (r Report) AppendMarkdown(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return disk.PathError(path, err)
	}
	fmt.Fprintln(file)
	return cmp.Or(r.Write(file, Markdown), file.Close())
}

func (o outline) markdown(w io.Writer) error {
	fmt.Fprintf(w, "## %s\n\n**%s**\n\n%s\n", escape(o.Title), o.Verdict.escaped(), escape(strings.Join(o.Facts, " · ")))
	for _, t := range o.Tables {
		t.markdown(w)
	}
	if len(o.Findings) > 0 {
		fmt.Fprintln(w)
	}
	for _, finding := range o.Findings {
		finding.markdown(w, "")
	}
	for _, note := range o.Notes {
		fmt.Fprintf(w, "\n%s\n", escape(note))
	}
	return nil
}

func (t table) markdown(w io.Writer) {
	fmt.Fprint(w, "\n|")
	for _, title := range t.Header {
		fmt.Fprintf(w, " %s |", escape(title))
	}
	fmt.Fprintf(w, "\n|%s\n", strings.Repeat("---|", len(t.Header)))
	for _, row := range t.Rows {
		fmt.Fprint(w, "|")
		for _, e := range row {
			fmt.Fprintf(w, " %s |", e.escaped())
		}
		fmt.Fprintln(w)
	}
}

func (e entry) markdown(w io.Writer, indent string) {
	fmt.Fprintf(w, "%s- %s\n", indent, e.escaped())
	for _, below := range e.Below {
		below.markdown(w, indent+"  ")
	}
}

func (e entry) escaped() string { return escape(e.Mark() + e.Text) }

// markup is what markdown or HTML could act on within a line, or at its start.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~]|^[#+=-]")

func escape(text string) string { return markup.ReplaceAllString(printable.Line(text), `\$0`) }
