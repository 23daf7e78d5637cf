package render

import (
	"context"
	"fmt"
	"html"
	"regexp"
	"sort"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

var (
	yamlKey = regexp.MustCompile(`^[\s-]*[\w.-]+:`)
	entity  = regexp.MustCompile(`&#(?:[0-9]+|[xX][0-9a-fA-F]+);?`)
)

// layout walks a document's blocks, and gives Glamour one at a time. That keeps
// the source line of each row, and lets wrapped items hang.
type layout struct {
	ctx    context.Context
	theme  *theme.Theme
	source []byte
	// starts has the offset of each line of source, whose first line is above+1.
	starts   []int
	above    int
	glamours map[int]renderer.Renderer
}

// Markdown renders a document with Glamour, with its frontmatter set apart.
// One that would take too long to parse is shown as source.
func Markdown(ctx context.Context, t *theme.Theme, document string, width int) []Row {
	head, body, above := splitFrontmatter(t, document, width)
	body = revealEntities(strings.ReplaceAll(printable.Text(body), "\t", "    "))
	if _, err := markdown.Parse(body, 1); err != nil {
		return append(Notes(t, width, "Shown as source: "+err.Error()), Source(t, document, width)...)
	}
	l := layout{ctx: ctx, theme: t, source: []byte(body), above: above, glamours: map[int]renderer.Renderer{}}
	offset := 0
	for line := range strings.Lines(body) {
		l.starts = append(l.starts, offset)
		offset += len(line)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	return append(head, l.blocks(parser.Parse(text.NewReader(l.source)), width, true)...)
}

// revealEntities makes visible the control characters that Glamour would decode from entities.
func revealEntities(body string) string {
	return entity.ReplaceAllStringFunc(body, func(written string) string {
		if meant := html.UnescapeString(written); printable.Text(meant) != meant {
			return printable.Text(meant)
		}
		return written
	})
}

func splitFrontmatter(t *theme.Theme, document string, width int) (head []Row, body string, lines int) {
	doc := artifact.Parse("", document)
	if doc.Frontmatter.Source == "" {
		return nil, document, 0
	}
	number, bar := doc.Frontmatter.Line, t.Faint.Render("│ ")
	for line := range strings.Lines(doc.Frontmatter.Source) {
		number++
		texts := wrap(line, width-2)
		if key := yamlKey.FindString(texts[0]); key != "" {
			texts[0] = t.Muted.Render(key) + texts[0][len(key):]
		}
		head = append(head, indent(rowsOf(number, texts...), bar, bar)...)
	}
	_, body = doc.Split()
	return append(head, Row{}), body, number + 1
}

func (l *layout) line(offset int) int { return l.above + sort.SearchInts(l.starts, offset+1) }

func (l *layout) blocks(parent ast.Node, width int, spaced bool) (rows []Row) {
	for _, node := range children(parent) {
		if l.ctx.Err() != nil {
			break
		}
		block := l.block(node, max(width, 8))
		if spaced && len(rows) > 0 && len(block) > 0 {
			rows = append(rows, Row{})
		}
		rows = append(rows, block...)
	}
	return rows
}

func (l *layout) block(node ast.Node, width int) []Row {
	switch node := node.(type) {
	case *ast.Heading, *ast.Paragraph, *ast.TextBlock:
		return l.prose(node, width)
	case *ast.List:
		return l.list(node, width)
	case *ast.Blockquote:
		bar := l.theme.Accent.Render("│ ")
		return indent(l.blocks(node, width-2, true), bar, bar)
	case *tables.Table:
		return l.table(node, width)
	case *ast.ThematicBreak:
		return rowsOf(l.line(node.Pos()), l.theme.Faint.Render(strings.Repeat("─", width)))
	case *ast.HTMLBlock:
		if node.HasClosure() {
			node.Lines().Append(node.ClosureLine)
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return indent(l.verbatim(node, width-2, l.theme.Code), "  ", "  ")
	}
	return l.verbatim(node, width, l.theme.Muted)
}

func (l *layout) list(list *ast.List, width int) (rows []Row) {
	for i, item := range children(list) {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%d. ", list.Start+i)
		}
		body := l.blocks(item, width-pane.Width(mark), !list.IsTight)
		if len(body) == 0 {
			body = rowsOf(l.line(item.Pos()), "")
		}
		if !list.IsTight && len(rows) > 0 {
			rows = append(rows, Row{})
		}
		rows = append(rows, indent(body, l.theme.Accent.Render(mark), pane.Spaces(pane.Width(mark)))...)
	}
	return rows
}

// verbatim shows a block line for line, and marks where a long one goes on.
func (l *layout) verbatim(node ast.Node, width int, style lipgloss.Style) (rows []Row) {
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		texts := paint(style, wrap(string(segment.Value(l.source)), width-2))
		rows = append(rows, indent(rowsOf(l.line(segment.Start), texts...), "", l.theme.Faint.Render("↪ "))...)
	}
	return rows
}
