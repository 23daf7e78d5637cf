package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// inlineMarks are the characters that can begin inline markup.
const inlineMarks = "*_`[]<&\\~"

// inlineReader turns the source of one document's units into words.
type inlineReader struct {
	parser parser.Parser
	// blocks knows the document's link definitions.
	blocks parser.Context
}

// inlineContext is a fresh context that knows the document's link definitions.
type inlineContext struct {
	parser.Context
	blocks parser.Context
}

func (c inlineContext) Reference(label string) (parser.Reference, bool) {
	return c.blocks.Reference(label)
}

func (r *inlineReader) read(source string) Words {
	if strings.ContainsAny(source, "\u2010\u2011\u00a0\u202f") {
		// Typographic hyphens and spaces would hide an id such as ADR-001.
		source = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u00a0", " ", "\u202f", " ").Replace(source)
	}
	if !strings.ContainsAny(source, inlineMarks) {
		return Words{Text: source}
	}
	if r.parser == nil {
		r.parser = parser.NewParser(
			parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
			parser.WithInlineParsers(parser.DefaultInlineParsers()...),
			parser.WithInlineParsers(util.Prioritized(extension.NewStrikethroughParser(), 500)),
		)
	}
	w := wordWriter{source: []byte(source)}
	root := r.parser.Parse(text.NewReader(w.source), parser.WithContext(inlineContext{parser.NewContext(), r.blocks}))
	w.children(root)
	return Words{Text: string(w.text), Spans: w.spans}
}

// wordWriter gathers the plain text of inline nodes.
type wordWriter struct {
	source, text []byte
	spans        []Span
	// at is how far into the source the newlines have been copied.
	at     int
	struck int
}

func (w *wordWriter) children(node ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		w.node(child)
	}
}

func (w *wordWriter) node(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Segment.Value(w.source)
		if !node.IsRaw() {
			value = unescape(value)
		}
		w.write(node.Segment.Start, value)
	case *ast.CodeSpan:
		w.span(node, Span{Style: Literal})
	case *ast.Emphasis:
		w.span(node, Span{Style: Emphasis})
	case *ast.Link:
		w.span(node, Span{Style: Link, Target: string(unescape(node.Destination))})
	case *ast.AutoLink:
		w.write(max(node.Pos(), w.at), node.Label(w.source))
	case *ast.RawHTML:
		w.write(node.Segments.At(0).Start, tagText(node.Segments.Value(w.source)))
	case *extast.Strikethrough:
		w.strike(node)
	default:
		w.children(node)
	}
}

// strike leaves out what stands between double tildes. Single ones mean "about".
func (w *wordWriter) strike(node ast.Node) {
	if first, ok := node.FirstChild().(*ast.Text); ok && !bytes.HasSuffix(w.source[:first.Segment.Start], []byte("~~")) {
		w.children(node)
		return
	}
	w.struck++
	w.children(node)
	w.struck--
}

// write adds text that stood at an offset of the source, after the newlines that came before it.
func (w *wordWriter) write(offset int, value []byte) {
	if offset > w.at {
		w.text = append(w.text, strings.Repeat("\n", bytes.Count(w.source[w.at:offset], []byte("\n")))...)
		w.at = offset
	}
	if w.struck == 0 {
		w.text = append(w.text, bytes.ReplaceAll(bytes.TrimSuffix(value, []byte("\n")), []byte("\n"), []byte(" "))...)
	}
}

func (w *wordWriter) span(node ast.Node, span Span) {
	if w.struck > 0 {
		w.children(node)
		return
	}
	i := len(w.spans)
	span.Start = len(w.text)
	w.spans = append(w.spans, span)
	w.children(node)
	span.End = len(w.text)
	for span.Start < span.End && w.text[span.Start] == '\n' {
		span.Start++
	}
	w.spans[i] = span
}

func unescape(value []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
}

// tagText drops comments and the tags of HTML. Other words in angle brackets, such as <date>, are text.
func tagText(tag []byte) []byte {
	name := strings.ToLower(strings.Trim(string(bytes.Fields(tag)[0]), "</>"))
	switch {
	case slices.Contains(strings.Fields("br li p td th tr div summary"), name):
		return []byte(" ")
	case strings.HasPrefix(name, "!--"), slices.Contains(strings.Fields(
		"a b i u s em strong code kbd pre span sub sup small mark img hr ul ol details table thead tbody center"), name):
		return nil
	}
	return tag
}
