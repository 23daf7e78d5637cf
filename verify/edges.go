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

func (r *edgesRule) Prepare(suite SuiteData) (err error) {
	if len(r.Parents) == 0 {
		return errors.New("parents must map a type to the types of its parents")
	}
	if r.types, err = typesNamed(suite, slices.Sorted(maps.Keys(r.Parents))...); err != nil {
		return err
	}
	slices.SortFunc(r.types, func(a, b *artifact.Type) int { return a.Rank - b.Rank })
	r.parents = map[*artifact.Type][]*artifact.Type{}
	for _, kind := range r.types {
		if r.parents[kind], err = typesNamed(suite, r.Parents[kind.Name]...); err != nil {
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
		parents := findParents(work.After(), r.parents[kind])
		for _, doc := range docs {
			if noteFrontmatter(doc, t) {
				parents.judge(doc, t)
			}
		}
	}
}

// parentSet is the artifacts of a project that may be the parent of one type.
type parentSet struct {
	project     *artifact.Project
	types       []*artifact.Type
	titles, ids []string
	// linksDown holds, for a document, the first link by which a parent puts it below itself.
	linksDown map[*artifact.Document]Evidence
}

func findParents(project *artifact.Project, types []*artifact.Type) parentSet {
	p := parentSet{project: project, types: types, linksDown: map[*artifact.Document]Evidence{}}
	for _, kind := range types {
		p.titles = append(p.titles, kind.Title)
		for _, parent := range project.OfType(kind.Name) {
			p.ids = append(p.ids, cmp.Or(parent.ID, parent.Path))
			for _, edge := range parent.Edges {
				child := project.Resolve(parent, edge.Target)
				if _, seen := p.linksDown[child]; !seen && edge.Direction() == artifact.Down {
					p.linksDown[child] = Evidence{Path: parent.Path, Line: edge.Line, Text: edge.Kind}
				}
			}
		}
	}
	return p
}

func (p parentSet) judge(doc *artifact.Document, t *tally) {
	if len(p.types) == 0 {
		return
	}
	edges := slices.DeleteFunc(slices.Clone(doc.Edges), func(edge artifact.Edge) bool {
		parent := p.project.Resolve(doc, edge.Target)
		return parent == nil || !slices.Contains(p.types, parent.Type)
	})
	titleOf := func(edge artifact.Edge) string { return p.project.Resolve(doc, edge.Target).Type.Title }
	exact := slices.IndexFunc(edges, func(edge artifact.Edge) bool { return !edge.Linked && p.project.ByID(edge.Target) != nil })
	link, linked := p.linksDown[doc]
	switch {
	case exact >= 0:
		t.pass(doc.Path, edges[exact].Line, "depends on %s, the %s", edges[exact].Target, titleOf(edges[exact]))
	case len(edges) > 0:
		t.deviate(doc.Path, edges[0].Line, "the edge to the %s is %s, not an id in ddx.depends_on", titleOf(edges[0]), edgeForm(edges[0]))
	case linked:
		t.deviate(link.Path, link.Line, "the edge of %s is its parent's %s link, not an id in ddx.depends_on", doc.Name(), link.Text)
	default:
		p.failNoEdge(doc, t)
	}
}

func edgeForm(edge artifact.Edge) string {
	if edge.Linked {
		return "in ddx.links"
	}
	return "a path"
}

func (p parentSet) failNoEdge(doc *artifact.Document, t *tally) {
	expected := "no edge to a " + strings.Join(p.titles, " or ")
	if len(p.ids) > 0 {
		nearest := p.ids[0]
		if len(doc.Edges) > 0 && len(t.faults) < maxEvidence {
			nearest, _ = suggest.Nearest(doc.Edges[0].Target, p.ids)
		}
		expected += ", such as " + nearest
	}
	dangling := slices.IndexFunc(doc.Edges, func(edge artifact.Edge) bool { return p.project.Resolve(doc, edge.Target) == nil })
	stray := doc.Frontmatter.Field("depends_on")
	switch {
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
