package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// sectionsRule asks that each new artifact of some types has its expected sections.
type sectionsRule struct {
	// Types are the types of artifact to check.
	Types []string `yaml:"types"`

	types []*artifact.Type
}

func (r *sectionsRule) Prepare(suite SuiteData) (err error) {
	r.types, err = typesNamed(suite, r.Types...)
	if i := slices.IndexFunc(r.types, func(kind *artifact.Type) bool { return len(kind.Sections) == 0 }); i >= 0 {
		return fmt.Errorf("the type %q has no expected sections", r.Types[i])
	}
	return err
}

func (r *sectionsRule) judge(work *Work, t *tally) {
	for _, kind := range r.types {
		for _, doc := range written(work, t, kind) {
			for _, name := range kind.Sections {
				if section, found := doc.Section(name); found {
					noteHeading(doc, section, name, t)
				} else {
					noteNoSection(doc, name, t)
				}
			}
		}
	}
}

func noteHeading(doc *artifact.Document, section artifact.Section, name string, t *tally) {
	if section.Form == "" {
		t.pass(doc.Path, section.Line, "%s", artifact.Written(section.Unit))
		return
	}
	t.deviate(doc.Path, section.Line, "the heading %s stands for “## %s”: %s",
		quote(artifact.Written(section.Unit)), name, section.Form)
}

// noteNoSection fails at the nearest miss, or else where the section would go.
func noteNoSection(doc *artifact.Document, name string, t *tally) {
	for i, line := range strings.Split(doc.Text, "\n") {
		if len(line) < 200 && strings.TrimSpace(line) == "## "+name {
			const why = "this line is no heading, as it is in a code block, comment or list"
			t.fail(doc.Path, i+1, "no section “## %s”; %s", name, why)
			return
		}
	}
	after, before := placeFor(doc, name)
	near := doc.NearestHeading(name)
	if near == nil || slices.Contains(doc.Type.Sections, near.Text()) {
		near = likelySubstitute(doc, name, after, before)
	}
	if near == nil {
		t.fail(doc.Path, before, "no section “## %s”", name)
		return
	}
	t.fail(doc.Path, near.Line, "no section “## %s”; the nearest is %s", name, quote(artifact.Written(near)))
}

// placeFor returns the lines of the expected sections between which a missing one belongs, or else of the document's ends.
func placeFor(doc *artifact.Document, name string) (after, before int) {
	missing := slices.Index(doc.Type.Sections, name)
	for i, other := range doc.Type.Sections {
		section, found := doc.Section(other)
		if found && i > missing {
			return after, section.Line
		}
		if found {
			after = section.Line
		}
	}
	return after, lastLine(doc)
}

// likelySubstitute returns a section between two lines that is not an expected one: the
// first that shares a word with the name, or else the first. It may be nil.
func likelySubstitute(doc *artifact.Document, name string, after, before int) (first *markdown.Unit) {
	words := artifact.Phrases(strings.Fields(strings.ReplaceAll(artifact.Plain(name), " and ", " ")))
	for _, heading := range doc.Headings() {
		between := after < heading.Line && heading.Line < before
		if heading.Level != 2 || !between || slices.Contains(doc.Type.Sections, heading.Text()) {
			continue
		}
		if words.In(heading.Text()) {
			return heading
		}
		first = cmp.Or(first, heading)
	}
	return first
}
