package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// isResave reports whether a change leaves a file's kind, mode and content as they were.
func isResave(change tree.Change) bool {
	before, after := change.Before, change.After
	return before.Kind == after.Kind && after.Readable() && sameContent(before, after)
}

// sameContent ignores the line ends of any text file, and the layout of markdown.
func sameContent(a, b tree.File) bool {
	return sameLines(a.Data, b.Data) || tree.IsMarkdown(a.Path) && sameMarkdown(a.Data, b.Data)
}

// sameLines compares bytes, since decoding can make two texts in another encoding look equal.
func sameLines(a, b string) bool {
	if strings.Contains(a, "\x00") {
		return a == b
	}
	lineEnds := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	return lineEnds.Replace(a) == lineEnds.Replace(b)
}

// sameMarkdown reports whether two files have the same words, frontmatter values and blocks.
func sameMarkdown(a, b string) bool {
	if textfile.Undecodable(a) > 0 || textfile.Undecodable(b) > 0 {
		return false
	}
	a, b = trimLineEnds(textfile.Decode(a)), trimLineEnds(textfile.Decode(b))
	if a == b {
		return true
	}
	if !slices.Equal(strings.Fields(a), strings.Fields(b)) {
		return false
	}
	first, second := artifact.Parse("", a), artifact.Parse("", b)
	_, firstBody := first.Split()
	_, secondBody := second.Split()
	parsed := first.Refusal() == nil && second.Refusal() == nil
	return parsed && first.Frontmatter.Equal(second.Frontmatter) && markdown.SameBlocks(firstBody, secondBody)
}

var trailingSpace = regexp.MustCompile(`(?m)[ \t]+$`)

func trimLineEnds(text string) string { return trailingSpace.ReplaceAllString(text, "") }
