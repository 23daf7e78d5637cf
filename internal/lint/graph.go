package lint

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// graph holds, for each document, what it depends on.
type graph map[*artifact.Document][]arc

// arc leads to a dependency. The holder's frontmatter has the edge.
type arc struct {
	to, holder *artifact.Document
	edge       artifact.Edge
}

// checkGraph applies the rules that need every file. An edge may lead into another flow.
func (f *flow) checkGraph(all []*flow, shown func(path string) string) {
	rests := graph{}
	for _, file := range f.files {
		doc := file.Document
		if first := f.ByID(doc.ID); first != nil && first != doc {
			f.note(DuplicateID, doc.Path, file.idLine, doc.ID, "%s is also the id of %s", doc.ID, shown(first.Path))
		}
		rests.add(f.Project, doc)
		f.checkEdges(file, all, shown)
	}
	for _, members := range rests.components(f.Documents) {
		f.noteCycle(rests, members)
	}
}

// checkEdges gives at most one finding for each target.
func (f *flow) checkEdges(from *file, all []*flow, shown func(path string) string) {
	doc := from.Document
	below := targetsBelow(doc)
	reported := map[string]bool{}
	for _, edge := range doc.Edges {
		to := f.Resolve(doc, edge.Target)
		resolves := func(other *flow) bool { return other.Resolve(doc, edge.Target) != nil }
		rests := from.live && to != nil && edge.Depends() && !below[edge.Target]
		switch {
		case reported[edge.Target]:
		case !slices.ContainsFunc(all, resolves):
			reported[edge.Target] = true
			hint := f.oldKeyHint(edge.Target, shown)
			f.note(DanglingEdge, doc.Path, edge.Line, edge.Target, "no artifact has the id %s%s", edge.Target, hint)
		case rests && f.outranks(doc, to):
			reported[edge.Target] = true
			f.note(AgainstHierarchy, doc.Path, edge.Line, edge.Target,
				"it rests on %s, which has less authority (%s)", edge.Target, shown(to.Path))
		}
	}
}

// Research is done at any time, and what is learnt in iterating is meant to inform every earlier activity.
const (
	discoverActivity = "00"
	iterateActivity  = "06"
)

// outranks goes by type where both have one, and otherwise by activity.
func (f *flow) outranks(doc, other *artifact.Document) bool {
	from, to := f.activity(doc), f.activity(other)
	switch {
	case to == iterateActivity, from == discoverActivity && doc.Type == nil:
		return false
	case doc.Type != nil && other.Type != nil:
		return doc.Type.Outranks(other.Type)
	}
	return from != "" && from < to
}

// activity is the number of a document's folder, such as the "01" of "01-frame", or empty.
func (f *flow) activity(doc *artifact.Document) string {
	within, _ := f.Catalog.Within(doc.Path)
	folder, _, _ := strings.Cut(path.Dir(within), "/")
	if strings.IndexFunc(folder, func(r rune) bool { return r < '0' || r > '9' }) != 2 {
		return ""
	}
	return folder[:2]
}

// targetsBelow has the targets that a document's links put below it.
func targetsBelow(doc *artifact.Document) map[string]bool {
	below := map[string]bool{}
	for _, edge := range doc.Edges {
		if edge.Direction() == artifact.Down {
			below[edge.Target] = true
		}
	}
	return below
}

// add enters a document's edges. Where a link puts a target below it and its
// depends_on says the opposite, the link wins, as the two are one edge and no cycle.
func (g graph) add(project *artifact.Project, doc *artifact.Document) {
	below := targetsBelow(doc)
	for _, edge := range doc.Edges {
		target := project.Resolve(doc, edge.Target)
		switch {
		case target == nil, !edge.Linked && below[edge.Target]:
		case edge.Direction() == artifact.Up:
			g[doc] = append(g[doc], arc{to: target, holder: doc, edge: edge})
		case edge.Direction() == artifact.Down:
			g[target] = append(g[target], arc{to: doc, holder: doc, edge: edge})
		}
	}
}

// noteCycle gives one finding for documents that all depend on one another.
func (f *flow) noteCycle(g graph, members []*artifact.Document) {
	inside := map[*artifact.Document]bool{}
	var names []string
	for _, member := range members {
		inside[member] = true
		names = append(names, cmp.Or(member.ID, member.Path))
	}
	arcs := g[slices.MinFunc(members, func(a, b *artifact.Document) int { return cmp.Compare(a.Path, b.Path) })]
	i := slices.IndexFunc(arcs, func(a arc) bool { return inside[a.to] })
	if i < 0 {
		return
	}
	slices.Sort(names)
	text := "these rest on one another: %s"
	if len(names) == 1 {
		text = "%s rests on itself"
	}
	cycle := f.note(Cycle, arcs[i].holder.Path, arcs[i].edge.Line, arcs[i].edge.Target, text, strings.Join(names, ", "))
	cycle.Members, cycle.about = names, strings.Join(names, ", ")
}

// components is Tarjan's search for strongly connected components.
func (g graph) components(docs []*artifact.Document) (found [][]*artifact.Document) {
	order := map[*artifact.Document]int{}
	var stack []*artifact.Document
	// visit returns the order of the earliest document on the stack that doc reaches.
	var visit func(doc *artifact.Document) int
	visit = func(doc *artifact.Document) int {
		if earlier, seen := order[doc]; seen {
			return earlier
		}
		low, base := len(order), len(stack)
		order[doc] = low
		stack = append(stack, doc)
		for _, next := range g[doc] {
			low = min(low, visit(next.to))
		}
		if low == order[doc] {
			for _, member := range stack[base:] {
				order[member] = math.MaxInt
			}
			found = append(found, slices.Clone(stack[base:]))
			stack = stack[:base]
		}
		return low
	}
	for _, doc := range docs {
		visit(doc)
	}
	return found
}
