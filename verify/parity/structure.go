package parity

import (
	"errors"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// structure compares the headings, frontmatter fields and edges of new artifacts.
type structure struct {
	Types []string `yaml:"types"`
	// Fields is the fixture's list of the expected frontmatter fields.
	Fields string `yaml:"fields"`

	fields []string
}

func (s *structure) Prepare(suite verify.SuiteData) error {
	if len(s.Types) == 0 {
		return errors.New("types must list the types of artifact to compare")
	}
	for _, name := range s.Types {
		if _, err := suite.Catalog.Type(name); err != nil {
			return err
		}
	}
	return verify.ReadFixture(suite.Fixture, s.Fields, &s.fields)
}

func (s *structure) reduce(work *verify.Work, shape *Shape) {
	counts := map[*artifact.Type]int{}
	for _, doc := range work.After().Documents {
		if work.Op(doc.Path) != tree.Added {
			continue
		}
		if !slices.ContainsFunc(s.Types, doc.Is) {
			shape.note(false, "%s is written as well", displayName(doc))
			continue
		}
		counts[doc.Type]++
		if counts[doc.Type] == 1 {
			shape.note(true, "%s is written", displayName(doc))
		} else {
			shape.note(false, "%s number %d is written", doc.Type.Title, counts[doc.Type])
		}
		s.headings(doc, shape)
		s.frontmatter(doc, shape)
	}
	s.edges(work, shape)
}

func (s *structure) headings(doc *artifact.Document, shape *Shape) {
	expected := map[int]bool{}
	for _, name := range doc.Type.Sections {
		if section, found := doc.Section(name); found {
			expected[section.Line] = true
			shape.note(true, "%s has the section %q", displayName(doc), name)
		}
	}
	for _, heading := range doc.Headings() {
		if heading.Level == 2 && !expected[heading.Line] {
			shape.note(false, "%s has the extra section %q", displayName(doc), heading.Text())
		}
	}
}

func (s *structure) frontmatter(doc *artifact.Document, shape *Shape) {
	for _, name := range s.fields {
		if doc.Frontmatter.Field(name).Present {
			shape.note(true, "%s has the field %s", displayName(doc), name)
		}
	}
	for _, name := range doc.Frontmatter.Keys() {
		if !slices.Contains(s.fields, name) {
			shape.note(false, "%s has the extra field %s", displayName(doc), name)
		}
	}
}

// edges notes which type depends on which, wherever and however the edge is written.
// An edge within a type, or of an extra artifact, is optional, since it follows from writing more artifacts.
func (s *structure) edges(work *verify.Work, shape *Shape) {
	project := work.After()
	for _, doc := range project.Documents {
		for _, edge := range doc.Edges {
			from, to := doc, project.Resolve(doc, edge.Target)
			if to == nil {
				continue
			}
			if edge.Direction() == artifact.Down && from.Type.Outranks(to.Type) {
				from, to = to, from
			}
			if work.Op(from.Path) == tree.Added {
				compared := slices.ContainsFunc(s.Types, from.Is)
				acrossTypes := to.Type != nil && to.Type != from.Type
				shape.note(compared && acrossTypes, "%s has an edge to %s", displayName(from), displayName(to))
			}
		}
	}
}
