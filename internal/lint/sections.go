package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// mainLevel is the level of the headings that divide a document.
const mainLevel = 2

var (
	// subjectBreak divides a heading that has several subjects, or a subtitle.
	subjectBreak = lazy.MustCompile(`(?i) and |[&/,:—–]| - `)
	// formWord says what form a section takes, and not what it is about.
	formWord = lazy.MustCompile(`^(?:statement|approach|strategy|plan|overview|summary|considered|map|mapping|` +
		`details|definition|criteria|metrics|changes|targets)$`)
	// otherSubject, in front of a section's name, makes it the name of something else.
	otherSubject = lazy.MustCompile(`\b(?:non|no|not|out|related|open|future|other|prior|previou|deferred|pending)\b`)
	wordEnding   = lazy.MustCompile(`(?:ies|y|ing|s)$`)
)

func (f *file) checkSections(doc *artifact.Document) {
	if doc.Type == nil {
		return
	}
	missing := 0
	for _, name := range doc.Type.Sections {
		section, found := findSection(doc, name)
		switch {
		case !found:
			missing++
			f.noteMissing(doc, name)
		case section.IsEmpty():
			f.note(Placeholder, section.Line, name, "the section %q says nothing", name)
		}
	}
	f.ownLayout = 2*missing > len(doc.Type.Sections) && hasOwnHeadings(doc)
}

// hasOwnHeadings tells a document with another layout from one that is unfinished.
func hasOwnHeadings(doc *artifact.Document) bool {
	const fewest = 3
	count := 0
	for _, heading := range doc.Headings() {
		if heading.Level == mainLevel && !isExpected(heading, doc.Type) {
			count++
		}
	}
	return count >= fewest
}

func (f *file) noteMissing(doc *artifact.Document, name string) {
	line, hint := 1, ""
	near := doc.NearestHeading(name)
	if near != nil && isNearMiss(near, name) {
		line, hint = near.Line, fmt.Sprintf("; the nearest is %q", artifact.Written(near))
	}
	f.note(MissingSection, line, name, "the %s has no section %q%s", doc.Type.Title, name, hint)
}

// isNearMiss keeps a hint to headings that have the start of the name, and to the title only if it is the name.
func isNearMiss(heading *markdown.Unit, name string) bool {
	const start = 4
	key, want := artifact.HeadingKey(heading.Text()), artifact.HeadingKey(name)
	return key == want || !heading.IsTitle() && strings.Contains(key, want[:min(len(want), start)])
}

// findSection also takes a main heading that words the section's subject in its own way.
// The bench does not, since its agents are given the template.
func findSection(doc *artifact.Document, name string) (artifact.Section, bool) {
	if section, found := doc.Section(name); found {
		return section, true
	}
	wanted := subjects(name)
	for _, heading := range doc.Headings() {
		if heading.Level == mainLevel && sharesSubject(subjects(heading.Text()), wanted) && !isExpected(heading, doc.Type) {
			return artifact.Section{Unit: heading}, true
		}
	}
	return artifact.Section{}, false
}

// isExpected reports whether a heading is one of the type's sections, and so cannot stand for another.
func isExpected(heading *markdown.Unit, kind *artifact.Type) bool {
	key := artifact.HeadingKey(heading.Text())
	return slices.ContainsFunc(kind.Sections, func(name string) bool { return artifact.HeadingKey(name) == key })
}

// subjects reduces a heading to what it is about: "Testing Strategy and Risks" to "test" and "risk".
func subjects(heading string) []string {
	const most = 6
	var found []string
	for _, part := range subjectBreak.Split(heading, most) {
		words := strings.Fields(artifact.HeadingKey(part))
		for len(words) > 1 && formWord.MatchString(words[len(words)-1]) {
			words = words[:len(words)-1]
		}
		for i, word := range words {
			words[i] = wordEnding.ReplaceAllString(word, "")
		}
		if len(words) > 0 {
			found = append(found, strings.Join(words, " "))
		}
	}
	return found
}

// sharesSubject goes by the last words, which are the head of an English phrase:
// a "User Story" is a story, but "Decision Drivers" are no decision.
func sharesSubject(written, wanted []string) bool {
	for _, subject := range written {
		for _, want := range wanted {
			qualifier, ends := strings.CutSuffix(" "+subject, " "+want)
			if ends && !otherSubject.MatchString(qualifier) {
				return true
			}
		}
	}
	return false
}
