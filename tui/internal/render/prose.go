package render

import (
	"bytes"
	"cmp"
	"regexp"
	"sort"
	"strings"
	"unicode"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// blockBytes is the most that Glamour is given at once, since it cannot be told to stop.
const blockBytes = 32 << 10

var (
	hyperlink = regexp.MustCompile(`\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)`)
	padding   = regexp.MustCompile(`(?: |\x1b\[[0-9;:]*m)+$`)
)

// prose renders a paragraph or a heading.
func (l *layout) prose(node ast.Node, width int) []Row {
	lines := node.Lines()
	if lines.Len() == 0 {
		return nil
	}
	var texts []string
	if lines.At(lines.Len()-1).Stop-lines.At(0).Start <= blockBytes {
		if node.Kind() == ast.KindHeading {
			texts = l.glamour(node, width)
		} else {
			texts = l.inline(node, width)
		}
	}
	if len(texts) == 0 {
		return l.verbatim(node, width, lipgloss.NewStyle())
	}
	return l.assignLines(node, rowsOf(0, texts...))
}

// inline renders the words of a node as a paragraph.
func (l *layout) inline(node ast.Node, width int) []string {
	paragraph := ast.NewParagraph()
	for node.HasChildren() {
		paragraph.AppendChild(paragraph, node.FirstChild())
	}
	return l.glamour(paragraph, width)
}

// glamour renders one block, which it takes from its parent.
func (l *layout) glamour(block ast.Node, width int) []string {
	if l.glamours[width] == nil {
		nodes := glamour.NewRenderer(glamour.Options{WordWrap: width, Styles: l.theme.Markdown()})
		l.glamours[width] = renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(nodes, 1)))
	}
	keepText(block)
	document := ast.NewDocument()
	document.AppendChild(document, block)
	var out bytes.Buffer
	if err := l.glamours[width].Render(&out, l.source, document); err != nil {
		delete(l.glamours, width)
		return nil
	}
	var texts []string
	for line := range strings.SplitSeq(hyperlink.ReplaceAllString(out.String(), ""), "\n") {
		line = padding.ReplaceAllString(line, "")
		if line != "" {
			texts = append(texts, line+ansi.ResetStyle)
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
		all.WriteString(letters(pane.Plain(row.Text)))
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
