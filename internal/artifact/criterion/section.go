package criterion

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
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
	boldLabel = regexp.MustCompile(`^(\*\*|__)[^*_]{1,40}(:(\*\*|__)|(\*\*|__):|(\*\*|__)\s*$)`)
	// ownLabel matches the labels that belong to a criterion, and so end no section.
	ownLabel = regexp.MustCompile(`(?i)^\W*(given|when|then|and|scenario|AC\b|AC\d|US-)`)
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
