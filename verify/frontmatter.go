package verify

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// frontmatterRule asks that new artifacts have frontmatter with some fields, and edges to their parents.
type frontmatterRule struct {
	// Types are the types of artifact to check.
	Types []string `yaml:"types"`
	// Fields is the fixture's list of dotted names.
	Fields string `yaml:"fields"`
	// Values gives, for a type, the expected value of each field. Another value is a deviation.
	Values map[string]map[string]string `yaml:"values" allow:"empty"`
	// Parents gives, for a type, the types of which one must be its parent.
	Parents map[string][]string `yaml:"parents" allow:"empty"`

	fields []string
}

func (r *frontmatterRule) prepare(s *setup) {
	s.knownTypes(slices.Concat(r.Types, slices.Sorted(maps.Keys(r.Values)))...)
	s.knownParents(r.Parents)
	s.check(ReadFixture(s.suite.Fixture, r.Fields, &r.fields))
}

func (r *frontmatterRule) judge(g *grading) {
	for _, name := range r.Types {
		parents := g.findParents(r.Parents[name])
		parents.wantsLinks = slices.Contains(r.fields, "ddx.links")
		for _, doc := range g.written(name) {
			switch {
			case doc.Frontmatter.Line == 0:
				g.fail(doc.Path, 1, "no frontmatter; expected YAML between two --- lines at the top")
			case g.noteFrontmatter(doc):
				r.judgeFields(doc, g)
				parents.judge(doc, g)
			}
		}
	}
}

func (r *frontmatterRule) judgeFields(doc *artifact.Document, g *grading) {
	for _, name := range r.fields {
		field, want := doc.Frontmatter.Field(name), r.Values[doc.Type.Name][name]
		switch {
		case !field.Present:
			g.fail(doc.Path, field.Line, "the frontmatter has no value for %s", name)
		case want != "" && field.Value == "":
			g.fail(doc.Path, field.Line, "%s is a list or a mapping; expected %s", name, want)
		case want != "" && field.Value != want:
			g.deviate(doc.Path, field.Line, "%s is %s, not %s", name, quote(field.Value), quote(want))
		default:
			g.pass(doc.Path, field.Line, "%s: %s", name, field.Value)
		}
	}
	if first := g.work.After().ByID(doc.ID); first != nil && first != doc {
		g.fail(doc.Path, doc.Frontmatter.Field("ddx.id").Line, "the id %s is also that of %s", quote(doc.ID), first.Path)
	}
}

// edgesRule asks that each new artifact of some types has an edge to its parent.
type edgesRule struct {
	// Parents gives, for a type, the types of which one must be its parent.
	Parents map[string][]string `yaml:"parents"`
	// NotePlace makes another name or folder a deviation, where no other check does.
	NotePlace bool `yaml:"note_place"`
}

func (r *edgesRule) prepare(s *setup) {
	s.require(len(r.Parents) > 0, "parents must map a type to the types of its parents")
	s.knownParents(r.Parents)
}

func (r *edgesRule) judge(g *grading) {
	names := slices.Sorted(maps.Keys(r.Parents))
	slices.SortFunc(names, func(a, b string) int { return g.typeNamed(a).Rank - g.typeNamed(b).Rank })
	for _, name := range names {
		docs := g.written(name)
		if r.NotePlace {
			g.notePlace(docs...)
		}
		parents := g.findParents(r.Parents[name])
		for _, doc := range docs {
			if g.noteFrontmatter(doc) {
				parents.judge(doc, g)
			}
		}
	}
}

// parentSet is the artifacts of a project that may be the parent of one type.
type parentSet struct {
	types, titles, ids []string
	// linksDown holds, for a document, the first link by which a parent puts it below itself.
	linksDown map[*artifact.Document]Evidence
	// wantsLinks is true where ddx.links is asked for, so that an edge there is no deviation.
	wantsLinks bool
}

func (g *grading) findParents(types []string) parentSet {
	project := g.work.After()
	p := parentSet{types: types, linksDown: map[*artifact.Document]Evidence{}}
	for _, name := range types {
		p.titles = append(p.titles, g.title(name))
		for _, parent := range project.OfType(name) {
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

func (p parentSet) judge(doc *artifact.Document, g *grading) {
	project := g.work.After()
	edges := slices.DeleteFunc(slices.Clone(doc.Edges), func(edge artifact.Edge) bool {
		parent := project.Resolve(doc, edge.Target)
		return parent == nil || !slices.ContainsFunc(p.types, parent.Is)
	})
	typeOf := func(edge artifact.Edge) string { return project.Resolve(doc, edge.Target).Type.Title }
	exact := slices.IndexFunc(edges, func(edge artifact.Edge) bool {
		return (p.wantsLinks || !edge.Linked) && project.ByID(edge.Target) != nil
	})
	link, linked := p.linksDown[doc]
	switch {
	case len(p.types) == 0:
	case exact >= 0:
		g.pass(doc.Path, edges[exact].Line, "depends on %s, the %s", edges[exact].Target, typeOf(edges[exact]))
	case len(edges) > 0:
		form := "a path"
		if edges[0].Linked {
			form = "in ddx.links"
		}
		g.deviate(doc.Path, edges[0].Line, "the edge to the %s is %s, not an id in ddx.depends_on", typeOf(edges[0]), form)
	case linked:
		g.deviate(link.Path, link.Line, "the edge of %s is its parent's %s link, not an id in ddx.depends_on", doc.Name(), link.Text)
	default:
		p.failNoEdge(doc, g)
	}
}

func (p parentSet) failNoEdge(doc *artifact.Document, g *grading) {
	expected := "no edge to a " + strings.Join(p.titles, " or ")
	if len(p.ids) > 0 {
		nearest := p.ids[0]
		if len(doc.Edges) > 0 && len(g.faults) < maxEvidence {
			nearest, _ = suggest.Nearest(doc.Edges[0].Target, p.ids)
		}
		expected += ", such as " + nearest
	}
	dangling := slices.IndexFunc(doc.Edges, func(edge artifact.Edge) bool { return g.work.After().Resolve(doc, edge.Target) == nil })
	stray := doc.Frontmatter.Field("depends_on")
	switch {
	case dangling >= 0:
		g.fail(doc.Path, doc.Edges[dangling].Line, "%s; %s resolves to nothing", expected, quote(doc.Edges[dangling].Target))
	case len(doc.Edges) > 0:
		g.fail(doc.Path, doc.Edges[0].Line, "%s; %s is of another type", expected, quote(doc.Edges[0].Target))
	case stray.Present:
		g.fail(doc.Path, stray.Line, "%s; this depends_on is not under ddx", expected)
	default:
		g.fail(doc.Path, doc.Frontmatter.Field("ddx.depends_on").Line, "%s, in ddx.depends_on", expected)
	}
}

// noDanglingRule forbids an edge that resolves to nothing, unless it did so at the start.
type noDanglingRule struct{}

func (*noDanglingRule) judge(g *grading) {
	g.failHiddenEdges()
	edges := 0
	for _, doc := range g.work.After().Documents {
		was := g.work.origin(doc)
		if was == nil || was.Frontmatter.Fault == nil {
			// Frontmatter that cannot be read would hide its edges.
			g.noteFrontmatter(doc)
		}
		edges += len(doc.Edges)
		resolvedBefore := map[string]bool{}
		if was != nil {
			for _, edge := range was.Edges {
				resolvedBefore[edge.Target] = g.work.Before().Resolve(was, edge.Target) != nil
			}
		}
		for _, edge := range doc.Edges {
			resolved, existed := resolvedBefore[edge.Target]
			target := g.work.After().Resolve(doc, edge.Target)
			switch {
			case target == nil && (resolved || !existed):
				g.noteDangling(doc, edge)
			case target != nil && target.ID != edge.Target && !existed:
				g.deviate(doc.Path, edge.Line, "the edge to %s is a path, not an id", target.Name())
			}
		}
	}
	g.pass(g.work.Catalog.Root, 0, "none of %d edges newly dangles", edges)
}

func (g *grading) noteDangling(doc *artifact.Document, edge artifact.Edge) {
	hint := ""
	if len(g.faults) < maxEvidence {
		if nearest, near := suggest.Nearest(edge.Target, g.work.After().IDs()); near {
			hint = "; the nearest id is " + nearest
		}
	}
	g.fail(doc.Path, edge.Line, "the edge to %s resolves to nothing%s", quote(edge.Target), hint)
}
