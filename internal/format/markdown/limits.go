package markdown

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// The limits that keep the time and memory for any one text bounded. Real
// documents stay far below them.
const (
	maxLines    = 400_000
	maxBlocks   = 200_000
	maxDepth    = 32
	maxHeadings = 50_000
	// maxSteps bounds the lines, each counted once for every block that holds it.
	maxSteps = 1_500_000
	// maxMarks bounds the characters that may be inline markup or divide cells.
	maxMarks = 500_000
	// maxLookahead bounds the sum, over all units, of length times marks: the
	// worst case of an inline parser that looks ahead from every mark.
	maxLookahead = 250_000_000
)

// LimitError refuses a text that would take too long to read.
type LimitError struct {
	Line  int
	limit string
}

func (e *LimitError) Error() string { return "the markdown is past the limit of " + e.limit }

// budget counts the work of one parse. Goldmark cannot be told to stop, so a
// spent budget panics with a *LimitError.
type budget struct {
	blocks, headings, steps, marks, lookahead int
}

// spend adds to one of the counts. The line counts from 0.
func spend(count *int, amount, limit, line int, what string) {
	*count += amount
	if *count > limit {
		panic(&LimitError{Line: line, limit: fmt.Sprintf("%d %s", limit, what)})
	}
}

// recoverLimit, when deferred, turns the panic of a spent budget into *err.
func recoverLimit(firstLine int, err *error) {
	switch cause := recover().(type) {
	case nil:
	case *LimitError:
		cause.Line += firstLine
		*err = cause
	default:
		panic(cause)
	}
}

// inline pays in advance for reading the words of a unit.
func (b *budget) inline(source string, line int) {
	marks := 0
	for _, mark := range []byte(inlineMarks) {
		marks += strings.Count(source, string(mark))
	}
	spend(&b.marks, marks+strings.Count(source, "|"), maxMarks, line, "marks of emphasis, code, links and cells")
	spend(&b.lookahead, marks*len(source), maxLookahead, line, "for the length of its paragraphs times their markup")
}

// boundedBlocks charges a block parser's work to a budget.
type boundedBlocks struct {
	parser.BlockParser
	budget *budget
	// opened is told the parent of each new block.
	opened func(parent ast.Node)
}

func (p boundedBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		line, _ := reader.Position()
		spend(&p.budget.blocks, 1, maxBlocks, line, "blocks")
		p.opened(parent)
		depth := 0
		for above := parent; above != nil; above = above.Parent() {
			if above.Kind() == ast.KindListItem || above.Kind() == ast.KindBlockquote {
				spend(&depth, 1, maxDepth, line, "levels of nested lists and quotes")
			}
		}
	}
	return node, state
}

func (p boundedBlocks) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.Position()
	spend(&p.budget.steps, 1, maxSteps, line, "lines, counted once for each level of nesting")
	return p.BlockParser.Continue(node, reader, pc)
}

// boundedDefinitions reads link definitions, which costs the square of a paragraph's lines.
type boundedDefinitions struct{ budget *budget }

func (d boundedDefinitions) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	if first := lines.At(0); strings.HasPrefix(strings.TrimSpace(string(first.Value(reader.Source()))), "[") {
		line, _ := reader.Position()
		spend(&d.budget.lookahead, 32*lines.Len()*lines.Len(), maxLookahead, line, "for the length of its paragraphs times their markup")
		parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
	}
}
