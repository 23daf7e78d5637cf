package htmlreport

import (
	"embed"
	"html/template"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

//go:embed *.html style.css
var templates embed.FS

// page is one HTML file: the overview, some cells, or both.
type page struct {
	Title    string
	Overview *overview
	Cells    iter.Seq[cellPage]
	// Home is the address of the overview, and Files that of the folder with the videos.
	Home, Files string
}

// WritePage writes the whole report as one file, without its videos and reels.
func (r *Report) WritePage(w io.Writer) error {
	parsed, err := r.parse(func(to link) string { return "#" + to.Anchor })
	if err != nil {
		return err
	}
	cells := func(yield func(cellPage) bool) {
		for _, t := range r.trials.all {
			if t.page != "" && !yield(r.cellPage(t)) {
				return
			}
		}
	}
	return parsed.Execute(markupWriter{w}, page{Title: r.headline(), Overview: &r.overview, Cells: cells, Home: "#overview"})
}

func (r *Report) headline() string { return r.overview.Verdict + ": " + r.overview.Title }

// parse takes a function that gives a link's address. The templates pass all text through "line" or "text", which hide local paths.
func (r *Report) parse(href func(link) string) (*template.Template, error) {
	return template.New("page.html").Funcs(template.FuncMap{
		"href":  href,
		"line":  func(text string) string { return printable.Line(r.private.hide(text)) },
		"text":  func(text string) string { return printable.Text(r.private.hide(text)) },
		"count": figure.Count,
		"facts": func(facts []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return fact == "" }), " · ")
		},
	}).ParseFS(templates, "*.html", "style.css")
}

// markupWriter makes each piece that a template writes safe for a CI log.
type markupWriter struct{ to io.Writer }

func (w markupWriter) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.to, printable.Markup(string(data)))
	return len(data), err
}
