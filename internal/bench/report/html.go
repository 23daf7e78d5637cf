package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"iter"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

//go:embed page.html
var pageTemplate string

type page struct {
	Outline
	Cells iter.Seq[pageCell]
}

type pageCell struct {
	Heading entry
	Facts   string
	Checks  []entry
	Files   []pageFile
}

// markupWriter makes each piece that the template writes safe for a log.
type markupWriter struct{ to io.Writer }

func (w markupWriter) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.to, printable.Markup(string(data)))
	return len(data), err
}

// WriteHTML writes one self-contained page: no script, and nothing to fetch.
func (r Report) WriteHTML(w io.Writer) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{"line": printable.Line, "join": joinFacts}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(markupWriter{w}, page{r.Outline(), func(yield func(pageCell) bool) {
		for cell := range r.Recording.Cells() {
			if cell.HasWork() && !yield(r.pageCell(cell)) {
				return
			}
		}
	}})
}

// anchor names a cell within the page; it is empty for one that the page does not show.
func anchor(cell recordings.Cell) string {
	if !cell.HasWork() {
		return ""
	}
	return fmt.Sprintf("%s--%s--%s--%d", cell.Scenario, cell.Runtime, cell.Arm, cell.Trial)
}

func (r Report) pageCell(cell recordings.Cell) pageCell {
	facts := []string{figure.Duration(cell.Duration()), cell.Usage.String(), cell.Versions.Runtime, cell.Versions.Model, cell.Detail}
	c := pageCell{Heading: cellEntry(r.Card.Run, cell), Facts: joinFacts(append(facts, cell.Warnings...))}
	for _, check := range cell.Checks {
		c.Checks = append(c.Checks, checkEntry(check, true))
	}
	work, err := r.Recording.Store().WorkWithoutTranscript(cell)
	if err != nil {
		c.Files = []pageFile{{Title: "Its work cannot be read", Source: err.Error(), Open: true}}
		return c
	}
	for _, change := range tree.Diff(work.Start, work.End) {
		c.Files = append(c.Files, changedFile(change))
	}
	c.Files = append(c.Files, renderedFile("Reply", work.Reply), pageFile{Title: "Prompt", Source: work.Prompt})
	c.Files[0].Open = true
	return c
}
