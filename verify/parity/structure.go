package parity

import (
	"errors"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

// structure compares the headings, frontmatter fields and edges of new artifacts.
type structure struct {
	Types []string `yaml:"types"`
	// Fields is the fixture's list of the expected frontmatter fields.
	Fields string `yaml:"fields"`
	// Parents gives, for a type, the types of which one must be its parent. Other edges are then deviations.
	Parents map[string][]string `yaml:"parents"`

	fields []string
}

func (s *structure) Prepare(suite verify.SuiteData) error {
	if len(s.Types) == 0 {
		return errors.New("types must list the types of artifact to compare")
	}
	names := slices.Clone(s.Types)
	for child, parents := range s.Parents {
		names = append(append(names, child), parents...)
	}
	for _, name := range added(names) {
		if _, err := suite.Catalog.Type(name); err != nil {
			return err
		}
	}
	return verify.ReadFixture(suite.Fixture, s.Fields, &s.fields)
}

func (s *structure) reduce(work *verify.Work, shape *draft) {
	counts := map[*artifact.Type]int{}
	for _, doc := range work.After().Documents {
		if work.Op(doc.Path) != tree.Added {
			continue
		}
		if !slices.ContainsFunc(s.Types, doc.Is) {
			shape.may("%s is written as well", displayName(doc))
			continue
		}
		counts[doc.Type]++
		if counts[doc.Type] == 1 {
			shape.must("%s is written", displayName(doc))
		} else {
			shape.may("%s number %d is written", doc.Type.Title, counts[doc.Type])
		}
		s.headings(doc, shape)
		s.frontmatter(doc, shape)
	}
	s.edges(work, shape)
	for _, name := range s.Types {
		kind, _ := work.Catalog.Type(name)
		subject := "the " + kind.Title
		if counts[kind] == 0 {
			shape.blame(subject+" ", "created")
		}
		shape.blame(subject+" has the section ", "sections")
		shape.blame(subject+" has the field ", "frontmatter")
		shape.blame(subject+" has an edge ", "frontmatter", "edges")
	}
}

func (s *structure) headings(doc *artifact.Document, shape *draft) {
	expected := map[int]bool{}
	for _, name := range doc.Type.Sections {
		if section, found := doc.Section(name); found {
			expected[section.Line] = true
			shape.must("%s has the section %q", displayName(doc), name)
		}
	}
	for _, heading := range doc.Headings() {
		if heading.Level == 2 && !expected[heading.Line] {
			shape.may("%s has the extra section %q", displayName(doc), heading.Text())
		}
	}
}

func (s *structure) frontmatter(doc *artifact.Document, shape *draft) {
	for _, name := range s.fields {
		if doc.Frontmatter.Field(name).Present {
			shape.must("%s has the field %s", displayName(doc), name)
		}
	}
	for _, name := range doc.Frontmatter.Keys() {
		if !slices.Contains(s.fields, name) {
			shape.may("%s has the extra field %s", displayName(doc), name)
		}
	}
}

// edges notes which type depends on which, wherever and however the edge is written.
func (s *structure) edges(work *verify.Work, shape *draft) {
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
				s.edge(from, to, shape)
			}
		}
	}
}

func (s *structure) edge(from, to *artifact.Document, shape *draft) {
	// An edge within a type, or of an extra artifact, follows from writing more artifacts.
	joinsTypes := slices.ContainsFunc(s.Types, from.Is) && to.Type != nil && to.Type != from.Type
	if joinsTypes && s.Parents == nil {
		shape.must("%s has an edge to %s", displayName(from), displayName(to))
		return
	}
	shape.may("%s has an edge to %s", displayName(from), displayName(to))
	if joinsTypes && slices.ContainsFunc(s.Parents[from.Type.Name], to.Is) {
		shape.must("%s has an edge to its parent (%s)", displayName(from), strings.Join(s.Parents[from.Type.Name], " or "))
	}
}
