// Package criteria splits acceptance criteria into items, and tells which of
// them a test plan does not mention. It compares words, and is a hint for the
// person who approves: it decides nothing.
package criteria

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

var (
	// goesOn matches a line that carries on the criterion above it.
	goesOn = regexp.MustCompile(`(?i)^\W*(when|then|and|but)\b`)
	opens  = regexp.MustCompile(`(?i)^\W*scenario\b`)
	given  = regexp.MustCompile(`(?i)^\W*given\b`)
	then   = regexp.MustCompile(`(?i)\bthen\b`)
)

// Split returns each criterion on one line: the items of lists, the rows of
// tables, and other lines, less those that only introduce a list.
func Split(text string) (items []string) {
	body, err := markdown.Parse(text, 1)
	if err != nil {
		return lines(text)
	}
	for _, unit := range body.Units {
		nested := unit.Parent != nil && unit.Parent.Kind == markdown.Item
		switch {
		case nested || unit.Kind == markdown.Heading || unit.Kind == markdown.Table:
		case unit.Kind == markdown.Row || unit.Kind == markdown.Item:
			items = append(items, whole(unit))
		default:
			items = append(items, slices.DeleteFunc(lines(unit.Text()), func(line string) bool { return strings.HasSuffix(line, ":") })...)
		}
	}
	return items
}

// whole is an item with all that is nested in it.
func whole(item *markdown.Unit) string {
	var parts []string
	for _, unit := range item.All() {
		parts = append(parts, unit.Text())
	}
	return printable.Squeeze(strings.Join(parts, " "))
}

// lines keeps the steps of one scenario together.
func lines(text string) (items []string) {
	for line := range strings.Lines(text) {
		if line = printable.Squeeze(line); line == "" {
			continue
		}
		if last := len(items) - 1; last >= 0 && continues(items[last], line) {
			items[last] += " " + line
		} else {
			items = append(items, line)
		}
	}
	return items
}

func continues(item, line string) bool {
	if given.MatchString(line) {
		return opens.MatchString(item) && !then.MatchString(item)
	}
	if strings.HasPrefix(strings.ToLower(line), "when") && (then.MatchString(item) || !given.MatchString(item) && !opens.MatchString(item)) {
		return false
	}
	return goesOn.MatchString(line)
}
