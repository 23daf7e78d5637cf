package htmlreport

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// prose is a markdown document as a reader sees it.
type prose struct {
	Frontmatter string
	Body        template.HTML
}

// renderMarkdown returns nil for a text that is empty, or too large or too tangled to parse.
func renderMarkdown(text string, private scrubber) *prose {
	if text == "" || len(text) > maxDocument {
		return nil
	}
	doc := artifact.Parse("", private.hide(text))
	if doc.Refusal() != nil {
		return nil
	}
	frontmatter, body := doc.Split()
	var out strings.Builder
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))),
	)
	_ = markdown.Convert([]byte(printable.Text(body)), &out) // a strings.Builder does not fail
	return &prose{Frontmatter: strings.TrimSpace(frontmatter), Body: template.HTML(out.String())}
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
