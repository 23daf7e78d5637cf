package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// sectionsRule asks that each new artifact of some types has its expected sections.
type sectionsRule struct {
	Types []string `yaml:"types"`

	types []*artifact.Type
}

func (r *sectionsRule) prepare(terms Terms) (err error) {
	r.types, err = typesNamed(terms, r.Types...)
	if i := slices.IndexFunc(r.types, func(kind *artifact.Type) bool { return len(kind.Sections) == 0 }); i >= 0 {
		return fmt.Errorf("the type %q has no expected sections", r.Types[i])
	}
	return err
}

func (r *sectionsRule) judge(work *Work, t *tally) {
	for _, kind := range r.types {
		for _, doc := range written(work, t, kind) {
			for i, name := range kind.Sections {
				if section, found := doc.Section(name); found {
					noteHeading(doc, section, name, t)
				} else {
					noteNoSection(doc, name, kind.Sections[i+1:], t)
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
	t.deviate(doc.Path, section.Line, "the heading %s stands for “## %s”: %s", quote(artifact.Written(section.Unit)), name, section.Form)
}

// noteNoSection fails at the nearest miss, or else where the section would go: before the first of those that follow it.
func noteNoSection(doc *artifact.Document, name string, following []string, t *tally) {
	for i, line := range strings.Split(doc.Text, "\n") {
		if len(line) < 200 && strings.TrimSpace(line) == "## "+name {
			t.fail(doc.Path, i+1, "no section “## %s”; this line is no heading, as it stands in a code block, comment or list", name)
			return
		}
	}
	if near := doc.NearestHeading(name); near != nil && !slices.Contains(doc.Type.Sections, near.Text()) {
		t.fail(doc.Path, near.Line, "no section “## %s”; the nearest is %s", name, quote(artifact.Written(near)))
		return
	}
	line := strings.Count(strings.TrimRight(doc.Text, "\n"), "\n") + 1
	for _, next := range slices.Backward(following) {
		if section, found := doc.Section(next); found {
			line = section.Line
		}
	}
	t.fail(doc.Path, line, "no section “## %s”", name)
}
