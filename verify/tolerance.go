package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

var (
	binaryByte = lazy.MustCompile(`[\x00-\x08\x0e-\x1a]`)
	// layoutMark matches what re-wrapping a quote or padding a table adds: quote marks, bars and a table's rule.
	layoutMark = lazy.MustCompile(`(?m)^[> ]*>|^[ |:-]*\|[ |:-]*$|\|`)
)

// sameContent ignores the line ends of any text file, and the layout of markdown.
func sameContent(a, b tree.File) bool {
	return sameLines(a.Data, b.Data) || tree.IsMarkdown(a.Path) && sameMarkdown(a.Data, b.Data)
}

// sameLines compares bytes where it can, since decoding makes some texts in another encoding look equal.
func sameLines(a, b string) bool {
	switch {
	case isUTF16(a) && isUTF16(b):
		return textfile.Decode(a) == textfile.Decode(b)
	case binaryByte.MatchString(a):
		return a == b
	}
	lineEnds := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	return lineEnds.Replace(a) == lineEnds.Replace(b)
}

func isUTF16(data string) bool {
	return strings.Contains(data, "\x00") && textfile.Undecodable(data) == 0
}

func sameMarkdown(a, b string) bool {
	if textfile.Undecodable(a) > 0 || textfile.Undecodable(b) > 0 {
		return false
	}
	a, b = trimLineEnds(textfile.Decode(a)), trimLineEnds(textfile.Decode(b))
	if a == b {
		return true
	}
	// Most edits change the letters, which is quick to see.
	if letters(a) != letters(b) || !slices.Equal(wordsAndMarks(a), wordsAndMarks(b)) {
		return false
	}
	first, second := artifact.Parse("", a), artifact.Parse("", b)
	_, firstBody := first.Split()
	_, secondBody := second.Split()
	parsed := first.Refusal() == nil && second.Refusal() == nil
	return parsed && first.Frontmatter.Equal(second.Frontmatter) && markdown.SameBlocks(firstBody, secondBody)
}

// wordsAndMarks has what the blocks leave out, such as a heading's level and an item's number.
func wordsAndMarks(text string) []string {
	return strings.Fields(layoutMark.ReplaceAllString(text, " "))
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// trimLineEnds leaves the space after a backslash, which stops it from continuing a line of code.
func trimLineEnds(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if trimmed := strings.TrimRight(line, " \t"); !strings.HasSuffix(trimmed, `\`) {
			lines[i] = trimmed
		}
	}
	return strings.Join(lines, "\n")
}
