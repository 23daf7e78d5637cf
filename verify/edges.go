package verify

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// edgesRule asks that each new artifact of some types has an edge to its parent.
type edgesRule struct {
	// Parents gives, for a type, the types of which one must be its parent.
	Parents map[string][]string `yaml:"parents"`
	// NotePlace makes another name or folder a deviation, where no other check does.
	NotePlace bool `yaml:"note_place"`

	types   []*artifact.Type
	parents map[*artifact.Type][]*artifact.Type
}

func (r *edgesRule) prepare(terms Terms) (err error) {
	if len(r.Parents) == 0 {
		return errors.New("parents must map a type to the types of its parents")
	}
	if r.types, err = typesNamed(terms, slices.Sorted(maps.Keys(r.Parents))...); err != nil {
		return err
	}
	slices.SortFunc(r.types, func(a, b *artifact.Type) int { return a.Rank - b.Rank })
	r.parents = map[*artifact.Type][]*artifact.Type{}
	for _, kind := range r.types {
		if r.parents[kind], err = typesNamed(terms, r.Parents[kind.Name]...); err != nil {
			return err
		}
	}
	return nil
}

func (r *edgesRule) judge(work *Work, t *tally) {
	for _, kind := range r.types {
		docs := written(work, t, kind)
		if r.NotePlace {
			notePlace(work, t, docs)
		}
		for _, doc := range docs {
			if noteFrontmatter(doc, t) {
				r.judgeOne(work, doc, t)
			}
		}
	}
}

func (r *edgesRule) judgeOne(work *Work, doc *artifact.Document, t *tally) {
	parents, project := r.parents[doc.Type], work.After()
	if len(parents) == 0 {
		return
	}
	var other func()
	for _, edge := range doc.Edges {
		parent := project.Resolve(doc, edge.Target)
		switch {
		case parent == nil || !slices.Contains(parents, parent.Type):
		case !edge.Linked && parent.ID == edge.Target:
			t.pass(doc.Path, edge.Line, "depends on %s, the %s", edge.Target, parent.Type.Title)
			return
		case other == nil:
			other = func() {
				t.deviate(doc.Path, edge.Line, "the edge to the %s is %s, not an id in ddx.depends_on", parent.Type.Title, edgeForm(edge))
			}
		}
	}
	if other != nil {
		other()
	} else if !noteInformed(project, doc, parents, t) {
		noteNoEdge(project, doc, parents, t)
	}
}

func edgeForm(edge artifact.Edge) string {
	if edge.Linked {
		return "in ddx.links"
	}
	return "a path"
}

// noteInformed notes a parent's link down to a document.
func noteInformed(project *artifact.Project, doc *artifact.Document, parents []*artifact.Type, t *tally) bool {
	for _, kind := range parents {
		for _, parent := range project.OfType(kind.Name) {
			for _, edge := range parent.Edges {
				if edge.Direction() == artifact.Down && project.Resolve(parent, edge.Target) == doc {
					t.deviate(parent.Path, edge.Line, "the edge of %s is its parent's %s link, not an id in ddx.depends_on", doc.Name(), edge.Kind)
					return true
				}
			}
		}
	}
	return false
}

func noteNoEdge(project *artifact.Project, doc *artifact.Document, parents []*artifact.Type, t *tally) {
	var titles, ids []string
	for _, kind := range parents {
		titles = append(titles, kind.Title)
		for _, parent := range project.OfType(kind.Name) {
			ids = append(ids, cmp.Or(parent.ID, parent.Path))
		}
	}
	expected := "no edge to a " + strings.Join(titles, " or ")
	if len(ids) > 0 {
		nearest := ids[0]
		if len(doc.Edges) > 0 {
			nearest, _ = suggest.Nearest(doc.Edges[0].Target, ids)
		}
		expected += ", such as " + nearest
	}
	dangling := slices.IndexFunc(doc.Edges, func(edge artifact.Edge) bool { return project.Resolve(doc, edge.Target) == nil })
	switch stray := doc.Frontmatter.Field("depends_on"); {
	case dangling >= 0:
		t.fail(doc.Path, doc.Edges[dangling].Line, "%s; %s resolves to nothing", expected, quote(doc.Edges[dangling].Target))
	case len(doc.Edges) > 0:
		t.fail(doc.Path, doc.Edges[0].Line, "%s; %s is of another type", expected, quote(doc.Edges[0].Target))
	case stray.Present:
		t.fail(doc.Path, stray.Line, "%s; this depends_on is not under ddx", expected)
	default:
		t.fail(doc.Path, doc.Frontmatter.Field("ddx.depends_on").Line, "%s, in ddx.depends_on", expected)
	}
}
