package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"iter"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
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
	return page{r.Outline(), func(yield func(pageCell) bool) {
		for cell := range r.Recording.Cells() {
			if cell.HasWork() && !yield(pageCellOf(r.Recording, cell)) {
				return
			}
		}
	}}.write(w)
}

// WriteCandidateHTML writes such a page for a version of the skill, with each of its trials.
func WriteCandidateHTML(w io.Writer, candidate release.Candidate) error {
	return page{Candidate(candidate), func(yield func(pageCell) bool) {
		for _, square := range candidate.Squares {
			for _, trial := range square.Trials {
				cell := pageCellOf(trial.Recording, trial.Cell)
				cell.Heading.Anchor += fmt.Sprintf("--%s--%d", trial.Recording.ID, trial.Cell.Attempt)
				cell.Facts = joinFacts([]string{"run " + trial.Recording.ID, cell.Facts})
				if !yield(cell) {
					return
				}
			}
		}
	}}.write(w)
}

func (p page) write(w io.Writer) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{"line": printable.Line, "join": joinFacts}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(markupWriter{w}, p)
}

// anchor names a cell within the page; it is empty for one that the page does not show.
func anchor(cell recordings.Cell) string {
	if !cell.HasWork() {
		return ""
	}
	return fmt.Sprintf("%s--%s--%s--%d", cell.Scenario, cell.Runtime, cell.Arm, cell.Trial)
}

func pageCellOf(recording *recordings.Recording, cell recordings.Cell) pageCell {
	facts := []string{figure.Duration(cell.Duration()), cell.Usage.String(), cell.Versions.Runtime, cell.Versions.Model, cell.Detail}
	if cell.Image != nil {
		facts = append(facts, cell.Image.String())
	}
	c := pageCell{Heading: cellHeading(recording.Run, cell), Facts: joinFacts(append(facts, cell.Warnings...))}
	for _, check := range cell.Checks {
		c.Checks = append(c.Checks, checkEntry(check, true))
	}
	work, err := recording.Store().WorkWithoutTranscript(cell)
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

// maxShown keeps one runaway file from making the page too large to open.
const maxShown = 512 << 10

// pageFile is a file or a reply. Source is shown as it is, above what is rendered.
type pageFile struct {
	Title        string
	Open         bool
	Source, Diff string
	Rendered     template.HTML
}

func changedFile(change tree.Change) pageFile {
	title := string(change.Op) + " " + changes.Label(change)
	after := change.After
	switch {
	case !after.Readable():
		return pageFile{Title: title}
	case len(after.Data) > maxShown, textfile.IsBinary(after.Data):
		return notShown(title, after.Data)
	}
	file := pageFile{Title: title, Source: textfile.Decode(after.Data)}
	if tree.IsMarkdown(change.Path) {
		file = renderedFile(title, after.Data)
	}
	if change.Op == tree.Modified && len(change.Before.Data) <= maxShown {
		file.Diff = udiff.Unified("before", "after", textfile.Decode(change.Before.Data), textfile.Decode(after.Data))
	}
	return file
}

func notShown(title, data string) pageFile {
	return pageFile{Title: title, Source: figure.Bytes(int64(len(data))) + ", not shown here; `helix-bench runs checkout` writes it out"}
}

func renderedFile(title, data string) pageFile {
	if len(data) > maxShown {
		return notShown(title, data)
	}
	doc := artifact.Parse(title, data)
	if doc.Refusal() != nil {
		return pageFile{Title: title, Source: doc.Text}
	}
	frontmatter, body := doc.Split()
	var out strings.Builder
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	)
	_ = markdown.Convert([]byte(printable.Text(body)), &out) // a strings.Builder does not fail
	return pageFile{Title: title, Source: frontmatter, Rendered: template.HTML(out.String())}
}

// inert shows an agent's HTML, links and images as text, so that the page runs
// nothing, fetches nothing, and hides nothing that the agent wrote.
type inert struct{}

func (inert) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindHTMLBlock, ast.KindRawHTML, ast.KindAutoLink, ast.KindLink, ast.KindImage} {
		register.Register(kind, renderInert)
	}
}

func renderInert(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		return ast.WalkContinue, nil
	}
	tag := "code"
	var text []byte
	switch n := node.(type) {
	case *ast.HTMLBlock:
		tag = "pre"
		text = n.Lines().Value(source)
		if n.HasClosure() {
			text = append(text, n.ClosureLine.Value(source)...)
		}
	case *ast.RawHTML:
		text = n.Segments.Value(source)
	case *ast.AutoLink:
		text = n.URL(source)
	case *ast.Link:
		tag, text = "small", []byte(" ("+string(n.Destination)+")")
	case *ast.Image:
		tag, text = "small", []byte(" (image: "+string(n.Destination)+")")
	}
	_, err := fmt.Fprintf(w, "<%s>%s</%[1]s>", tag, util.EscapeHTML(text))
	return ast.WalkContinue, err
}
