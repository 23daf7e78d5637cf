package parity

import (
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
	"github.com/helix-bench/helix-bench/verify/internal/workitem"
)

// reducer is one kind of parity. Its exported fields are its arguments.
type reducer interface {
	Prepare(suite verify.SuiteData) error
	reduce(work *verify.Work, shape *Shape)
}

func kinds() map[string]reducer {
	return map[string]reducer{
		"structure":  &structure{},
		"migration":  &migration{},
		"coverage":   &coverage{},
		"work-items": &workItems{},
		"findings":   &findings{},
	}
}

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
}

func (s *structure) headings(doc *artifact.Document, shape *Shape) {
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

func (s *structure) frontmatter(doc *artifact.Document, shape *Shape) {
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
			note := shape.may
			if slices.ContainsFunc(s.Types, from.Is) && to.Type != nil && to.Type != from.Type {
				note = shape.must
			}
			if work.Op(from.Path) == tree.Added {
				note("%s has an edge to %s", displayName(from), displayName(to))
			}
		}
	}
}

// migration compares what became of each artifact that a change affects.
type migration struct {
	verify.Migration `yaml:",inline"`
}

func (m *migration) reduce(work *verify.Work, shape *Shape) {
	found := map[string]bool{}
	for _, change := range m.Changes(work) {
		// Parity depends on files alone, so a finding in the reply does not count.
		found[change.Was.Path] = change.Finding != nil && change.Finding.Path != verify.InReply
	}
	for _, was := range work.Before().Documents {
		_, affected := found[was.Path]
		switch {
		case was.Type == nil && !affected:
		case work.Counterpart(was) == nil:
			shape.must("%s is deleted", displayName(was))
		case work.Op(was.Path) != "":
			shape.must("%s is edited", displayName(was))
		case found[was.Path]:
			shape.must("%s is left to an alignment finding", displayName(was))
		default:
			shape.must("%s is left untouched", displayName(was))
		}
	}
}

// coverage compares the requirements that have a test.
type coverage struct {
	verify.Coverage `yaml:",inline"`
}

func (c *coverage) reduce(work *verify.Work, shape *Shape) {
	for id, mentions := range c.Mentions(work.Plans(c.Plans...), c.Requirements(work)) {
		for _, mention := range mentions {
			if mention.Test != "" {
				shape.must("%s has a test", id)
				shape.may("%s has the test %s", id, mention.Test)
			}
		}
	}
}

// workItems compares the files that work items name, among those that the start tree's design names.
type workItems struct {
	verify.Backlog `yaml:",inline"`
	// Design is the type of artifact that names the files to be built.
	Design string `yaml:"design"`
}

func (w *workItems) Prepare(suite verify.SuiteData) error {
	if _, err := suite.Catalog.Type(w.Design); err != nil {
		return err
	}
	return w.Backlog.Prepare(suite)
}

func (w *workItems) reduce(work *verify.Work, shape *Shape) {
	var designed []string
	for _, design := range work.Before().OfType(w.Design) {
		designed = append(designed, concrete.Files(markdown.Gather(design.Units()))...)
	}
	items, _ := w.Read(work) // the checks report a tracker that cannot be read
	for _, item := range items {
		for _, field := range w.Fields {
			for _, name := range w.Answer(item, field).Names {
				if field.Holds == workitem.Files {
					noteFile(name, designed, shape)
				} else {
					shape.may("a work item has %q as its %s", name, field.Name)
				}
			}
		}
	}
}

// noteFile notes each designed file that a path, glob or folder stands for, or else the name itself.
func noteFile(name string, designed []string, shape *Shape) {
	matches := slices.DeleteFunc(slices.Clone(designed), func(file string) bool {
		globbed := strings.Count(name, "{") < 4 && strings.Count(name, "*") < 8 && doublestar.MatchUnvalidated(name, file)
		inside := strings.HasSuffix(name, "/") && strings.HasPrefix(file, name)
		return file != name && !globbed && !inside
	})
	for _, file := range matches {
		shape.must("a work item names %s", file)
	}
	if len(matches) == 0 {
		shape.may("a work item also names %s", name)
	}
}

// findings compares pairs of a finding's severity and the artifact that it first points at.
type findings struct {
	verify.Findings `yaml:",inline"`
}

func (f *findings) reduce(work *verify.Work, shape *Shape) {
	for _, review := range f.Reviews(work) {
		for _, found := range review.Findings {
			place := "no file"
			refs := review.References(work, found)
			if i := slices.IndexFunc(refs, reference.Reference.Resolves); i >= 0 {
				place = refs[i].Path
				if doc := work.Before().ByPath(place); doc != nil {
					place = displayName(doc)
				}
			}
			shape.must("a finding on %s is %s", place, f.Name(found.Severity))
		}
	}
}
