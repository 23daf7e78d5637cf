package typeset

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"html"
	"sort"
	"strings"
	"unicode"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

var (
	yamlKey   = lazy.MustCompile(`^[\s-]*[\w.-]+:`)
	hyperlink = lazy.MustCompile(`\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)`)
	padding   = lazy.MustCompile(`(?: |\x1b\[[0-9;:]*m)+$`)
	entity    = lazy.MustCompile(`&#(?:[0-9]+|[xX][0-9a-fA-F]+);?`)
)

// layout walks a document's blocks, and gives Glamour one at a time. That keeps
// the source line of each row, and lets wrapped items hang.
type layout struct {
	ctx    context.Context
	styles *Styles
	source []byte
	// starts has the offset of each line of source, whose first line is above+1.
	starts []int
	above  int
}

// Markdown renders a document with Glamour, with its frontmatter set apart.
// One that would take too long to parse is shown as source.
func Markdown(ctx context.Context, t *Styles, document string, width int) []Row {
	head, body, above := splitFrontmatter(t, document, width)
	body = entity.ReplaceAllStringFunc(printable.Untabbed(body), revealEntity)
	if _, err := markdown.Parse(body, 1); err != nil {
		return append(Notes(t, width, "Shown as source: "+err.Error()), Source(t, document, width)...)
	}
	l := layout{ctx: ctx, styles: t, source: []byte(body), above: above}
	offset := 0
	for line := range strings.Lines(body) {
		l.starts = append(l.starts, offset)
		offset += len(line)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	return append(head, l.blocks(parser.Parse(text.NewReader(l.source)), width, true)...)
}

// revealEntity makes visible a control character that Glamour would decode from an entity.
func revealEntity(written string) string {
	if meant := html.UnescapeString(written); printable.Text(meant) != meant {
		return printable.Text(meant)
	}
	return written
}

func splitFrontmatter(t *Styles, document string, width int) (head []Row, body string, lines int) {
	doc := artifact.Parse("", document)
	if doc.Frontmatter.Source == "" {
		return nil, document, 0
	}
	number, bar := doc.Frontmatter.Line, t.Faint.Render("│ ")
	for line := range strings.Lines(doc.Frontmatter.Source) {
		number++
		texts := Lines(line, width-2)
		if key := yamlKey.FindString(texts[0]); key != "" {
			texts[0] = t.Muted.Render(key) + texts[0][len(key):]
		}
		head = append(head, Indent(RowsOf(number, texts...), bar, bar)...)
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
		bar := l.styles.Accent.Render("│ ")
		return Indent(l.blocks(node, width-2, true), bar, bar)
	case *tables.Table:
		return l.table(node, width)
	case *ast.ThematicBreak:
		return RowsOf(l.line(node.Pos()), l.styles.Faint.Render(strings.Repeat("─", width)))
	case *ast.HTMLBlock:
		if node.HasClosure() {
			node.Lines().Append(node.ClosureLine)
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return Indent(l.verbatim(node, width-2, l.styles.Code), "  ", "  ")
	}
	return l.verbatim(node, width, l.styles.Muted)
}

func (l *layout) list(list *ast.List, width int) (rows []Row) {
	for i, item := range children(list) {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%d. ", list.Start+i)
		}
		body := l.blocks(item, width-ansi.StringWidth(mark), !list.IsTight)
		if len(body) == 0 {
			body = RowsOf(l.line(item.Pos()), "")
		}
		if !list.IsTight && len(rows) > 0 {
			rows = append(rows, Row{})
		}
		rows = append(rows, Indent(body, l.styles.Accent.Render(mark), spaces(ansi.StringWidth(mark)))...)
	}
	return rows
}

// verbatim shows a block line for line, and marks where a long one goes on.
func (l *layout) verbatim(node ast.Node, width int, style lipgloss.Style) (rows []Row) {
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		texts := Paint(style, Lines(string(segment.Value(l.source)), width-2))
		rows = append(rows, Indent(RowsOf(l.line(segment.Start), texts...), "", l.styles.Faint.Render("↪ "))...)
	}
	return rows
}

// blockBytes is the most that Glamour is given at once, since it cannot be told to stop.
const blockBytes = 32 << 10

// prose renders a paragraph or a heading.
func (l *layout) prose(node ast.Node, width int) []Row {
	lines := node.Lines()
	if lines.Len() == 0 {
		return nil
	}
	var texts []string
	if lines.At(lines.Len()-1).Stop-lines.At(0).Start <= blockBytes {
		texts = l.glamour(node, width)
	}
	if len(texts) == 0 {
		return l.verbatim(node, width, lipgloss.NewStyle())
	}
	return l.assignLines(node, RowsOf(0, texts...))
}

// glamour renders a heading, or the words of any other block as a paragraph. It takes them from their parent.
func (l *layout) glamour(block ast.Node, width int) []string {
	nodes := glamour.NewRenderer(glamour.Options{Styles: l.styles.markdown()})
	blockRenderer := renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(nodes, 1)))
	if block.Kind() != ast.KindHeading {
		paragraph := ast.NewParagraph()
		for _, child := range children(block) {
			paragraph.AppendChild(paragraph, child)
		}
		block = paragraph
	}
	keepText(block)
	document := ast.NewDocument()
	document.AppendChild(document, block)
	var out bytes.Buffer
	if err := blockRenderer.Render(&out, l.source, document); err != nil {
		return nil
	}
	var texts []string
	for line := range strings.SplitSeq(hyperlink.ReplaceAllString(out.String(), ""), "\n") {
		line = padding.ReplaceAllString(line, "")
		if line == "" {
			continue
		}
		// Glamour's own wrapping would break a name such as ADR-001 at its hyphen.
		for _, wrapped := range Wrap(line, width) {
			texts = append(texts, wrapped+ansi.ResetStyle)
		}
	}
	return texts
}

// keepText changes what Glamour would drop or misquote: <placeholders> become
// text, and a link to a file shows its words alone.
func keepText(node ast.Node) {
	for _, child := range children(node) {
		switch child := child.(type) {
		case *ast.RawHTML:
			for i := range child.Segments.Len() {
				node.InsertBefore(node, child, ast.NewTextSegment(child.Segments.At(i)))
			}
			node.RemoveChild(node, child)
		case *ast.Link:
			if !bytes.Contains(child.Destination, []byte("://")) {
				child.Destination = []byte("#")
			}
		}
		keepText(child)
	}
}

// assignLines gives rows their source lines, by finding the first letters of each line among the rows' letters.
func (l *layout) assignLines(node ast.Node, rows []Row) []Row {
	var all strings.Builder
	starts := make([]int, len(rows))
	for i, row := range rows {
		starts[i] = all.Len()
		all.WriteString(letters(ansi.Strip(row.Text)))
	}
	lines := node.Lines()
	var from, at int
	for i := range lines.Len() {
		to, nextFrom := len(rows)-1, 0
		if i+1 < lines.Len() {
			next := lines.At(i + 1)
			at = seek(all.String(), at, letters(string(next.Value(l.source))))
			to = max(from, sort.SearchInts(starts, at)-1)
			nextFrom = max(from, sort.SearchInts(starts, at+1)-1)
		}
		for r := from; r <= to; r++ {
			rows[r].Last = l.line(lines.At(i).Start)
			rows[r].First = cmp.Or(rows[r].First, rows[r].Last)
		}
		for r := to + 1; r < nextFrom; r++ {
			rows[r].First, rows[r].Last = rows[to].Last, rows[to].Last
		}
		from = nextFrom
	}
	return rows
}

// seek finds the start of a line after an offset. It returns that offset if it cannot.
func seek(all string, after int, line string) int {
	for _, length := range []int{32, 12, 4} {
		if opening := line[:min(length, len(line))]; opening != "" && after < len(all) {
			if at := strings.Index(all[after+1:], opening); at >= 0 {
				return after + 1 + at
			}
		}
	}
	return after
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
