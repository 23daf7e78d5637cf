package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// Body is a parsed text.
type Body struct {
	// Units are in the order of the text.
	Units []*Unit
}

// Parse reads decoded text whose first line has the given number. Its only
// error is a *LimitError.
func Parse(source string, firstLine int) (body Body, err error) {
	defer recoverLimit(firstLine, &err)
	f := newFlattener(source, firstLine)
	f.blocks(f.parse(f.drain).FirstChild(), place{})
	f.link()
	return Body{Units: f.units}, nil
}

func newFlattener(source string, firstLine int) *flattener {
	// Editors insert non-breaking spaces, which would invisibly break a heading or an item.
	source = strings.ReplaceAll(source, "\u00a0", " ")
	return &flattener{source: source, firstLine: firstLine, reader: &inlineReader{blocks: parser.NewContext()}}
}

// parse reads CommonMark's blocks, without inline markup. It calls opened with the parent of each new block.
func (f *flattener) parse(opened func(parent ast.Node)) ast.Node {
	spend(new(int), strings.Count(f.source, "\n"), maxLines, maxLines, "lines")
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if inner, ok := block.Value.(parser.BlockParser); ok {
			blocks[i].Value = boundedBlocks{BlockParser: inner, budget: &f.budget, opened: opened}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithParagraphTransformers(util.Prioritized(boundedDefinitions{&f.budget}, 1)),
	).Parse(text.NewReader([]byte(f.source)), parser.WithContext(f.reader.blocks))
}

// flattener turns goldmark's tree into units.
type flattener struct {
	source    string
	firstLine int
	reader    *inlineReader
	budget    budget
	units     []*Unit
	// headings are the open sections, outermost first.
	headings []*Unit
	// line is the line, from 0, of the offset at.
	at, line int
}

// place is where in the tree a block stands.
type place struct {
	item   *Unit
	quoted bool
}

// drain takes finished blocks out of the tree while it is being built, which
// saves goldmark a pass over their text. The last two may still change.
func (f *flattener) drain(parent ast.Node) {
	for parent.Kind() == ast.KindDocument && parent.ChildCount() > 2 {
		f.block(parent.FirstChild(), place{})
		parent.RemoveChild(parent, parent.FirstChild())
	}
}

// blocks adds a node and the siblings after it.
func (f *flattener) blocks(node ast.Node, in place) {
	for ; node != nil; node = node.NextSibling() {
		f.block(node, in)
	}
}

func (f *flattener) block(node ast.Node, in place) {
	switch node := node.(type) {
	case *ast.Heading:
		f.heading(node, in)
	case *ast.Paragraph, *ast.TextBlock:
		f.prose(f.lines(node), f.lineOf(node), in)
	case *ast.HTMLBlock:
		f.html(node, in)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		code := f.add(Unit{Kind: Code, Line: f.lineOf(node), Source: f.verbatim(node)}, in)
		if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
			code.Language = f.source[fenced.Info.Segment.Start:fenced.Info.Segment.Stop]
		}
	case *ast.Blockquote:
		f.blocks(node.FirstChild(), place{item: in.item, quoted: true})
	case *ast.List:
		f.list(node, in)
	}
}

func (f *flattener) add(unit Unit, in place) *Unit {
	unit.Quoted, unit.Parent, unit.reader = in.quoted, in.item, f.reader
	if unit.Parent == nil && len(f.headings) > 0 {
		unit.Parent = f.headings[len(f.headings)-1]
	}
	if unit.Kind != Code {
		f.budget.inline(unit.Source, unit.Line-f.firstLine)
	}
	f.units = append(f.units, &unit)
	return &unit
}

// heading adds a heading, unless it is quoted, is in a list, or is prose with a rule beneath it.
func (f *flattener) heading(node *ast.Heading, in place) {
	lines, line := f.lines(node), f.lineOf(node)
	source := strings.Join(lines, "\n")
	underlined := len(lines) > 0 && !strings.HasSuffix(strings.TrimRight(f.source[:f.at], " \t"), "#")
	readsAsProse := len(lines) > 1 || strings.TrimRight(source, ".!?") != source || strings.ContainsAny(source, ":|*")
	if in != (place{}) || underlined && readsAsProse {
		f.prose(lines, line, in)
		return
	}
	spend(&f.budget.headings, 1, maxHeadings, line-f.firstLine, "headings")
	for len(f.headings) > 0 && f.headings[len(f.headings)-1].Level >= node.Level {
		f.headings = f.headings[:len(f.headings)-1]
	}
	f.headings = append(f.headings, f.add(Unit{Kind: Heading, Line: line, Level: node.Level, Source: source, Underlined: underlined}, in))
}

// prose adds a paragraph, and the table that may end it.
func (f *flattener) prose(lines []string, line int, in place) {
	header := tableStart(lines)
	from := 0
	for _, entry := range entries(lines[:header]) {
		spend(&f.budget.blocks, min(from, 1), maxBlocks, line-f.firstLine, "blocks")
		f.add(Unit{Kind: Paragraph, Line: line + from, Source: strings.Join(entry, "\n")}, in)
		from += len(entry)
	}
	if header == len(lines) {
		return
	}
	spend(&f.budget.blocks, len(lines)-header, maxBlocks, line-f.firstLine, "blocks")
	table := f.add(Unit{Kind: Table, Line: line + header, Source: lines[header], Lead: f.lead(in)}, in)
	for i := header + 2; i < len(lines); i++ {
		f.add(Unit{Kind: Row, Line: line + i, Source: lines[i]}, place{item: table, quoted: in.quoted})
	}
}

func (f *flattener) htmlLines(node *ast.HTMLBlock) []string {
	lines := f.lines(node)
	if node.HasClosure() {
		lines = append(lines, strings.TrimSpace(f.source[node.ClosureLine.Start:node.ClosureLine.Stop]))
	}
	return lines
}

// html adds the text of a block of HTML, without its comments.
func (f *flattener) html(node *ast.HTMLBlock, in place) {
	line := f.lineOf(node)
	onlyNewlines := func(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }
	source := comment.ReplaceAllStringFunc(strings.Join(f.htmlLines(node), "\n"), onlyNewlines)
	for run := range strings.SplitSeq(source, "\n") {
		run = strings.TrimSpace(run)
		if run != "" {
			spend(&f.budget.blocks, 1, maxBlocks, line-f.firstLine, "blocks")
			f.add(Unit{Kind: Paragraph, Line: line, Source: run}, in)
		}
		line++
	}
}

var comment = lazy.MustCompile(`(?s)<!--.*?(?:-->|$)`)

// verbatim returns a block's lines with their indentation.
func (f *flattener) verbatim(node ast.Node) string {
	var source strings.Builder
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		source.WriteString(f.source[segment.Start:segment.Stop])
	}
	return strings.TrimRight(source.String(), "\n")
}

// lead returns the last unit, if it is a paragraph in the same item or in none.
func (f *flattener) lead(in place) *Unit {
	if len(f.units) == 0 {
		return nil
	}
	last := f.units[len(f.units)-1]
	inNoItem := in.item == nil && (last.Parent == nil || last.Parent.Kind != Item)
	if last.Kind != Paragraph || last.Parent != in.item && !inNoItem {
		return nil
	}
	return last
}

func (f *flattener) list(list *ast.List, in place) {
	number, lead := max(list.Start, 1), f.lead(in)
	for node := list.FirstChild(); node != nil; node = node.NextSibling() {
		item := Unit{Kind: Item, Level: 1, Lead: lead}
		if list.IsOrdered() {
			item.Number = number
			number++
		}
		if in.item != nil {
			item.Level = in.item.Level + 1
		}
		f.item(node, item, in)
	}
}

func (f *flattener) item(node ast.Node, item Unit, in place) {
	child := node.FirstChild()
	var lines []string
	if child != nil && (ast.IsParagraph(child) || child.Kind() == ast.KindTextBlock || child.Kind() == ast.KindHeading) {
		lines, item.Line = f.lines(child), f.lineOf(child)
		child = child.NextSibling()
	} else {
		item.Line = f.lineOf(node)
	}
	header := tableStart(lines)
	item.Source = strings.Join(lines[:header], "\n")
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		if rest, ok := strings.CutPrefix(item.Source, box); ok && !strings.HasPrefix(rest, "(") {
			item.Source, item.Checkbox = strings.TrimLeft(rest, " \t"), true
		}
	}
	in.item = f.add(item, in)
	f.prose(lines[header:], item.Line+header, in)
	f.blocks(child, in)
}

func (f *flattener) lines(node ast.Node) []string {
	lines := make([]string, node.Lines().Len())
	for i := range lines {
		segment := node.Lines().At(i)
		lines[i] = strings.TrimSpace(f.source[segment.Start:segment.Stop])
	}
	return lines
}

// lineOf returns a block's first line. Blocks must be asked for in order.
func (f *flattener) lineOf(node ast.Node) int {
	offset := min(node.Pos(), len(f.source))
	if node.Lines().Len() > 0 {
		offset = node.Lines().At(0).Start
	}
	if offset > f.at {
		f.line += strings.Count(f.source[f.at:offset], "\n")
		f.at = offset
	}
	return f.firstLine + f.line
}

// link gives each unit its Body, from the last unit up.
func (f *flattener) link() {
	for i, unit := range slices.Backward(f.units) {
		end := i + 1
		for end < len(f.units) && f.units[end].Parent == unit {
			end += 1 + len(f.units[end].Body)
		}
		unit.Body = f.units[i+1 : end : end]
	}
}
