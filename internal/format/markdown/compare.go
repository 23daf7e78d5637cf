package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// SameBlocks reports whether two decoded texts have the same blocks, nested alike and with the
// same content. It ignores how prose is wrapped and spaced, and how table cells are padded.
// A text that is past a limit is the same as no other.
func SameBlocks(a, b string) bool {
	first, errFirst := outline(a)
	second, errSecond := outline(b)
	return errFirst == nil && errSecond == nil && slices.Equal(first, second)
}

// outline lists where each block opens and closes, with its content between.
func outline(source string) (parts []string, err error) {
	defer recoverLimit(1, &err)
	f := newFlattener(source, 1)
	err = ast.Walk(f.parse(func(ast.Node) {}), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch {
		case node.Type() == ast.TypeInline:
		case entering:
			parts = append(parts, f.content(node)...)
		default:
			parts = append(parts, "end")
		}
		return ast.WalkContinue, nil
	})
	return parts, err
}

// content returns a block's kind, followed by its own text.
func (f *flattener) content(node ast.Node) []string {
	html, isHTML := node.(*ast.HTMLBlock)
	kind := node.Kind().String()
	switch {
	case node.Kind() == ast.KindCodeBlock, node.Kind() == ast.KindFencedCodeBlock, linesMatter.MatchString(f.verbatim(node)):
		return []string{kind, f.verbatim(node)}
	case isHTML:
		return []string{kind, unwrap(f.htmlLines(html))}
	case node.Kind() == ast.KindTextBlock:
		// Blank lines between a list's items turn these into paragraphs.
		kind = ast.KindParagraph.String()
	}
	parts, lines := []string{kind}, f.lines(node)
	header := tableStart(lines)
	for _, entry := range entries(lines[:header]) {
		parts = append(parts, unwrap(entry))
	}
	for i, row := range lines[header:] {
		if i == 1 {
			row = dashes.ReplaceAllString(row, "-")
		}
		parts = append(parts, "row")
		for _, cell := range splitRow(row) {
			parts = append(parts, unwrap([]string{cell}))
		}
	}
	return parts
}

var (
	// linesMatter matches a block that the parser takes for prose, and that holds code, TOML frontmatter or footnotes.
	linesMatter      = lazy.MustCompile("(?im)^\\s*(```|~~~|\\+\\+\\+)|<(pre|script|style|textarea)\\b|\\n\\[\\^?[^]]+\\]:")
	dashes           = lazy.MustCompile(`-+`)
	codeSpanOrSpaces = lazy.MustCompile("`[^`]*`|\\s+")
)

// unwrap joins lines, and leaves single spaces between the words that are outside code spans.
func unwrap(lines []string) string {
	return codeSpanOrSpaces.ReplaceAllStringFunc(strings.Join(lines, " "), func(match string) string {
		if match[0] == '`' {
			return match
		}
		return " "
	})
}
