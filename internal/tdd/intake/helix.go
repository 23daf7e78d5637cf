package intake

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

var (
	storyID     = regexp.MustCompile(`(?i)^US(?:[-_.]\d+[a-z]?)+\b`)
	featureLine = regexp.MustCompile(`(?im)^(?:feature|epic)\s*:\s*(.+)$`)
	fieldLabel  = regexp.MustCompile(`^(\*\*|__)[^*_]{1,40}(:(\*\*|__)|(\*\*|__):|(\*\*|__)\s*$)`)
	step        = regexp.MustCompile(`(?i)^\W*(given|when|then|and|scenario|AC\b|AC\d|US-)`)
	rule        = regexp.MustCompile(`(?m)\n\s*\n-{3,}\s*\z`)
)

// page is a document by its lines, which count from 1.
type page struct {
	*artifact.Document
	lines []string
}

// block is the acceptance criteria of one story: the line that announces
// them, the lines that hold them, and the story's heading, if it has one.
type block struct {
	label, from, to int
	owner           *markdown.Unit
}

// fromHelix reads a user story or, from a file that gives several their own
// headings and criteria, each of them.
func fromHelix(doc *artifact.Document) []story.Draft {
	p := page{doc, strings.Split(doc.Text, "\n")}
	blocks := p.blocks()
	var drafts []story.Draft
	for _, b := range blocks {
		draft := story.Draft{Title: doc.Name(), Epic: p.epic(b.owner), Criteria: p.text(b.from, b.to)}
		from, to := doc.Units()[0].Line, len(p.lines)+1
		if b.owner != nil {
			draft.Title, from, to = printable.Squeeze(b.owner.Text()), below(b.owner), p.end(b.owner)
		}
		if len(blocks) > 1 || b.owner != nil && b.owner.Parent != nil {
			draft.Source.Part = cmp.Or(storyID.FindString(draft.Title), draft.Title)
		}
		draft.Context = strings.TrimSpace(p.text(from, b.label) + "\n\n" + p.text(b.to, to))
		// A second block under one heading is more of the same story.
		if last := len(drafts) - 1; last >= 0 && drafts[last].Title == draft.Title {
			drafts[last].Criteria += "\n\n" + draft.Criteria
		} else if !artifact.IsBlank(draft.Criteria) {
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

func (p page) blocks() (blocks []block) {
	for _, unit := range p.Units() {
		if len(blocks) > 0 && unit.Line < blocks[len(blocks)-1].to {
			continue
		}
		switch unit.Kind {
		case markdown.Heading:
			if announces(unit.Text()) {
				blocks = append(blocks, block{unit.Line, below(unit), p.end(unit), ownerOf(unit)})
			}
		case markdown.Paragraph:
			if i := slices.IndexFunc(strings.Split(unit.Text(), "\n"), announces); i >= 0 {
				blocks = append(blocks, block{unit.Line + i, unit.Line + i + 1, p.endOfLabel(unit), ownerOf(unit)})
			}
		}
	}
	return blocks
}

func announces(text string) bool { return artifact.HeadingKey(text) == "acceptance criteria" }

// ownerOf prefers a heading with a story's id, and then the nearest.
func ownerOf(unit *markdown.Unit) (owner *markdown.Unit) {
	for above := range unit.Ancestors() {
		if above.Kind == markdown.Heading && storyID.MatchString(above.Text()) {
			return above
		} else if above.Kind == markdown.Heading && owner == nil {
			owner = above
		}
	}
	return owner
}

func below(heading *markdown.Unit) int {
	if heading.Underlined {
		return heading.Line + 2
	}
	return heading.Line + 1
}

// end is the first line past a heading's section.
func (p page) end(heading *markdown.Unit) int {
	return p.first(heading, func(u *markdown.Unit) bool { return u.Kind == markdown.Heading && u.Level <= heading.Level })
}

// endOfLabel is the line of the next heading, or of the next bold label.
func (p page) endOfLabel(label *markdown.Unit) int {
	return p.first(label, func(u *markdown.Unit) bool {
		return u.Kind == markdown.Heading ||
			u.Kind == markdown.Paragraph && u.Parent == label.Parent && fieldLabel.MatchString(u.Source) && !step.MatchString(u.Source)
	})
}

func (p page) first(after *markdown.Unit, fits func(*markdown.Unit) bool) int {
	for _, unit := range p.Units() {
		if unit.Line > after.Line && fits(unit) {
			return unit.Line
		}
	}
	return len(p.lines) + 1
}

// text leaves out the white space at the ends of lines, and a closing rule.
func (p page) text(from, to int) string {
	var text strings.Builder
	for line := from; line < to; line++ {
		text.WriteString(strings.TrimRight(p.lines[line-1], " \t") + "\n")
	}
	return strings.TrimSpace(rule.ReplaceAllString(text.String(), ""))
}

// epic is the feature that a story names, in its text or its frontmatter, or else lies in.
func (p page) epic(owner *markdown.Unit) string {
	units := p.Units()
	if owner != nil {
		units = owner.Body
	}
	for _, unit := range units {
		if match := featureLine.FindStringSubmatch(unit.Text()); match != nil && unit.Kind == markdown.Paragraph {
			return match[1]
		}
	}
	names := []string{p.ID}
	for _, edge := range p.Edges {
		names = append(names, edge.Target)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "FEAT-") }); i >= 0 {
		return names[i]
	}
	return ""
}
