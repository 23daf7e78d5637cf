package criterion

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Section is the lines below a heading or label, from From up to To.
type Section struct {
	Label               *markdown.Unit
	LabelLine, From, To int
}

// Sections finds the criteria as they are written, below each heading or line that is only a label for them.
func (f Format) Sections(doc *artifact.Document) (sections []Section) {
	next := 0
	for _, unit := range doc.Units() {
		if unit.Line < next {
			continue
		}
		if section, ok := f.sectionAt(doc, unit); ok {
			sections = append(sections, section)
			next = section.To
		}
	}
	return sections
}

var (
	boldLabel = lazy.MustCompile(`^(\*\*|__)[^*_]{1,40}(:(\*\*|__)|(\*\*|__):|(\*\*|__)\s*$)`)
	// ownLabel matches the labels that belong to a criterion, and so end no section.
	ownLabel = lazy.MustCompile(`(?i)^\W*(given|when|then|and|scenario|AC\b|AC\d|US-)`)
)

func (f Format) sectionAt(doc *artifact.Document, label *markdown.Unit) (Section, bool) {
	if label.Kind == markdown.Heading && f.isLabel(label.Text()) {
		return Below(doc, label), true
	}
	offset := slices.IndexFunc(strings.Split(label.Text(), "\n"), f.isLabel)
	if label.Kind != markdown.Paragraph || offset < 0 {
		return Section{}, false
	}
	end := nextLine(doc, label, func(u *markdown.Unit) bool {
		isSibling := u.Kind == markdown.Paragraph && u.Parent == label.Parent
		return u.Kind == markdown.Heading || isSibling && boldLabel.MatchString(u.Source) && !ownLabel.MatchString(u.Source)
	})
	return Section{Label: label, LabelLine: label.Line + offset, From: label.Line + offset + 1, To: end}, true
}

// Below returns the section of any heading.
func Below(doc *artifact.Document, heading *markdown.Unit) Section {
	from := heading.Line + 1
	if heading.Underlined {
		from++
	}
	end := nextLine(doc, heading, func(u *markdown.Unit) bool { return u.Kind == markdown.Heading && u.Level <= heading.Level })
	return Section{Label: heading, LabelLine: heading.Line, From: from, To: end}
}

// nextLine returns the line of the next unit that matches, or the line after the document's last.
func nextLine(doc *artifact.Document, after *markdown.Unit, match func(*markdown.Unit) bool) int {
	for _, unit := range doc.Units() {
		if unit.Line > after.Line && match(unit) {
			return unit.Line
		}
	}
	return strings.Count(doc.Text, "\n") + 2
}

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
	gherkinKeyword = lazy.MustCompile(`(?i)^\W*(scenario|given|when|then|and|but)\b`)
	thenWord       = lazy.MustCompile(`(?i)\bthen\b`)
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
