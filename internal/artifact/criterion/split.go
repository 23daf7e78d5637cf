package criterion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Split returns the criteria of a text that holds nothing else, each on one line: list items,
// table rows, and other lines that do not introduce a list. Test plans cite criteria by
// their position, so a change to these rules renumbers the criteria of stored stories.
func Split(text string) []string { return split(text, false) }

// Passages is Split for a text that refers to criteria. It keeps headings, labels and nested items too.
func Passages(text string) []string { return split(text, true) }

func split(text string, keepAll bool) (items []string) {
	body, err := markdown.Parse(text, 1)
	if err != nil {
		return splitLines(text)
	}
	isLabel := func(line string) bool { return !keepAll && strings.HasSuffix(line, ":") }
	for _, unit := range body.Units {
		nested := unit.Parent != nil && unit.Parent.Kind == markdown.Item
		isHeader := unit.Kind == markdown.Heading || unit.Kind == markdown.Table
		switch {
		case !keepAll && (nested || isHeader):
		case unit.Kind == markdown.Row, unit.Kind == markdown.Item:
			items = append(items, printable.Squeeze(markdown.Gather(unit.All()).Text))
		default:
			items = append(items, slices.DeleteFunc(splitLines(unit.Text()), isLabel)...)
		}
	}
	return items
}

// splitLines splits plain text into lines, and joins the steps of each scenario into one.
func splitLines(text string) (items []string) {
	for line := range strings.Lines(text) {
		line = printable.Squeeze(line)
		last := len(items) - 1
		if last >= 0 && continues(items[last], line) {
			items[last] += " " + line
		} else if line != "" {
			items = append(items, line)
		}
	}
	return items
}

var (
	gherkinKeyword = regexp.MustCompile(`(?i)^\W*(scenario|given|when|then|and|but)\b`)
	thenWord       = regexp.MustCompile(`(?i)\bthen\b`)
)

// keyword returns the Gherkin keyword that begins a line, in lower case, or "".
func keyword(line string) string {
	if match := gherkinKeyword.FindStringSubmatch(line); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// continues reports whether a line is a further step of the item above it.
func continues(item, line string) bool {
	first, step := keyword(item), keyword(line)
	switch {
	case step == "given":
		return first == "scenario" && !thenWord.MatchString(item)
	case strings.HasPrefix(strings.ToLower(line), "when"):
		return step == "when" && (first == "scenario" || first == "given") && !thenWord.MatchString(item)
	}
	return step != "" && step != "scenario"
}
