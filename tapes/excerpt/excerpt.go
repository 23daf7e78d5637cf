// Package excerpt shows a screenful of markdown, highlighted, line for line as
// it is written. No control character of the text reaches the terminal.
package excerpt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Options choose what is shown. The zero value shows everything, unwrapped.
type Options struct {
	// Sections are headings, or parts of them. If the document has none of them, it is shown from the top.
	Sections []string
	// Lines is the most lines of the source that are shown.
	Lines int
	// Mark matches the text to highlight.
	Mark *regexp.Regexp
	// Width and Height are the room on the screen. Blank lines are dropped first.
	Width, Height int
}

// Document returns the rows that show a file, with its line numbers.
func Document(name, data string, o Options) []string {
	doc := artifact.Parse(name, data)
	if strings.TrimSpace(doc.Text) == "" {
		return []string{faint.on("(empty)")}
	}
	lines := strings.Split(strings.TrimRight(doc.Text, "\n"), "\n")
	numbers := Lines(doc, o)
	blank := func(n int) bool { return strings.TrimSpace(lines[n-1]) == "" }
	for len(numbers) > 0 && blank(numbers[len(numbers)-1]) {
		numbers = numbers[:len(numbers)-1]
	}
	frontmatter, _ := doc.Split()
	top := strings.Count(frontmatter, "\n")
	draw := func(n int) []string { return numbered(n, paint(lines[n-1], n <= top), o) }
	rows, left := fit(numbers, draw, o.Height)
	if left > 0 {
		rows, left = fit(slices.DeleteFunc(numbers, blank), draw, o.Height)
	}
	if left > 0 {
		rows[len(rows)-1] = faint.on("      … " + figure.Count(left+1, "more line"))
	}
	return rows
}

// Lines lists the numbers of the lines that o.Sections and o.Lines choose, in order.
func Lines(doc *artifact.Document, o Options) []int {
	numbers := sectionLines(doc, o.Sections, strings.Count(strings.TrimRight(doc.Text, "\n"), "\n")+1)
	if o.Lines > 0 {
		return numbers[:min(o.Lines, len(numbers))]
	}
	return numbers
}

// Prose returns the rows that show a text, such as a reply.
func Prose(text string, mark *regexp.Regexp, width int) (rows []string) {
	for line := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
		rows = append(rows, wrap(paint(line, false), mark, width)...)
	}
	return rows
}

// fit draws lines until the height is used up, and counts those that are not shown whole.
func fit(numbers []int, draw func(int) []string, height int) (rows []string, left int) {
	for i, n := range numbers {
		rows = append(rows, draw(n)...)
		if height > 0 && len(rows) > height {
			return rows[:height], len(numbers) - i
		}
	}
	return rows, 0
}

func numbered(n int, line painted, o Options) []string {
	margin := fmt.Sprintf("%4d  ", n)
	rows := wrap(line, o.Mark, o.Width-len(margin))
	for i := range rows {
		rows[i] = strings.TrimRight(faint.on(margin)+rows[i], " ")
		margin = strings.Repeat(" ", len(margin))
	}
	return rows
}

func wrap(line painted, mark *regexp.Regexp, width int) []string {
	if mark != nil {
		for _, match := range mark.FindAllStringIndex(line.text, -1) {
			line.cover(match[0], match[1], marked)
		}
	}
	if width <= 0 {
		return []string{line.String()}
	}
	return strings.Split(lipgloss.Wrap(line.String(), width, ""), "\n")
}

// sectionLines lists the numbers of the lines under the named headings, or else of all.
func sectionLines(doc *artifact.Document, names []string, total int) (numbers []int) {
	headings := doc.Headings()
	for _, name := range names {
		at := find(headings, name)
		if at < 0 {
			continue
		}
		end := total
		for _, later := range headings[at+1:] {
			if later.Level <= headings[at].Level {
				end = min(end, later.Line-1)
			}
		}
		numbers = append(numbers, lineRange(headings[at].Line, end)...)
	}
	if len(numbers) == 0 {
		return lineRange(1, total)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// find returns the heading that equals name, or else a subheading that contains it, or -1.
func find(headings []*markdown.Unit, name string) int {
	key := artifact.HeadingKey(name)
	exact := slices.IndexFunc(headings, func(h *markdown.Unit) bool { return artifact.HeadingKey(h.Text()) == key })
	if exact >= 0 {
		return exact
	}
	return slices.IndexFunc(headings, func(h *markdown.Unit) bool {
		return h.Level > 1 && strings.Contains(artifact.HeadingKey(h.Text()), key)
	})
}

func lineRange(first, last int) (numbers []int) {
	for n := first; n <= last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}
