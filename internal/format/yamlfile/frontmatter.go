package yamlfile

import "strings"

// Frontmatter is a markdown text, divided at the two --- lines that open it.
type Frontmatter struct {
	// Line is that of the opening ---, and 0 when there is none.
	Line int
	// Unclosed is true when no second --- follows. Body is then all that follows the first.
	Unclosed   bool
	YAML, Body string
}

// NeverClosed is the message for frontmatter that is Unclosed.
const NeverClosed = "the frontmatter is never closed by a --- line"

// CutFrontmatter divides a decoded text. Blank lines may come before the opening ---.
func CutFrontmatter(text string) Frontmatter {
	opener, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	if !isFence(opener) {
		return Frontmatter{Body: text}
	}
	above, _, _ := strings.Cut(text, "---")
	opened := 1 + strings.Count(above, "\n")
	offset := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			return Frontmatter{Line: opened, YAML: rest[:offset], Body: rest[offset+len(line):]}
		}
		offset += len(line)
	}
	return Frontmatter{Line: opened, Unclosed: true, Body: rest}
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }
