package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// substanceRule fails a new artifact with an empty expected section or left-over template text.
type substanceRule struct{}

func (*substanceRule) Prepare(SuiteData) error { return nil }

func (*substanceRule) judge(work *Work, t *tally) {
	t.skip("there is no new artifact")
	for _, doc := range readable(work.Created(), t) {
		faults := len(t.faults)
		if whole := (artifact.Section{Unit: &markdown.Unit{Body: doc.Units()}}); whole.IsEmpty() {
			t.fail(doc.Path, 1, "the %s says nothing", doc.Type.Title)
			continue
		}
		for _, name := range doc.Type.Sections {
			if section, found := doc.Section(name); found && section.IsEmpty() {
				t.fail(doc.Path, section.Line, "the section %s is empty", quote(name))
			}
		}
		for _, placeholder := range doc.Placeholders() {
			t.fail(doc.Path, placeholder.Line, "left-over template text: %s", quote(placeholder.Text))
		}
		slices.SortStableFunc(t.faults[faults:], func(a, b Evidence) int { return a.Line - b.Line })
		t.pass(doc.Path, 1, "no empty section and no template text")
	}
}
