package lint

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// index lets the first file with an id, in order of path, stand for it.
func (f *flow) index() {
	f.byID, f.byPath = map[string]*node{}, map[string]*node{}
	for _, n := range f.nodes {
		f.byPath[norm.NFC.String(n.path)] = n
		if n.id != "" && f.byID[n.id] == nil {
			f.byID[n.id] = n
		}
	}
}

// resolve finds an edge's target by id, or else by a path from the project, the root or the file.
func (f *flow) resolve(from *node, target string) *node {
	if n := f.byID[target]; n != nil {
		return n
	}
	for _, name := range artifact.PathsFor(target, f.root, from.path) {
		if n := f.byPath[name]; n != nil {
			return n
		}
	}
	return nil
}

// checkGraph applies the rules that need every file. An edge may lead into another flow.
func (f *flow) checkGraph(all []*flow, shown func(path string) string) (findings []Finding) {
	rests := graph{}
	for _, n := range f.nodes {
		if first := f.byID[n.id]; first != nil && first != n {
			findings = append(findings, newFinding(DuplicateID, n.path, n.idLine, n.id, "%s is also the id of %s", n.id, shown(first.path)))
		}
		reported, informed := map[string]bool{}, n.informed()
		for _, edge := range n.edges {
			to := f.resolve(n, edge.Target)
			if to != nil && (edge.Linked || !informed[edge.Target]) {
				rests.add(n, to, edge)
			}
			switch {
			case reported[edge.Target]:
				continue
			case to == nil && !slices.ContainsFunc(all, func(other *flow) bool { return other.resolve(n, edge.Target) != nil }):
				findings = append(findings, newFinding(DanglingEdge, n.path, edge.Line, edge.Target,
					"no artifact has the id %s", edge.Target))
			case to != nil && edge.Direction() == artifact.Up && n.outranks(to):
				findings = append(findings, newFinding(AgainstHierarchy, n.path, edge.Line, edge.Target,
					"it rests on %s, which has less authority (%s)", edge.Target, shown(to.path)))
			default:
				continue
			}
			reported[edge.Target] = true
		}
	}
	return append(findings, rests.cycles(f.nodes)...)
}

// informed holds the targets that a file's links put below it. Where its
// depends_on says the opposite the link wins, as the two are one edge and no cycle.
func (n *node) informed() map[string]bool {
	targets := map[string]bool{}
	for _, edge := range n.edges {
		if edge.Direction() == artifact.Down {
			targets[edge.Target] = true
		}
	}
	return targets
}

// outranks goes by type where both have one, and otherwise by activity.
func (n *node) outranks(other *node) bool {
	if n.kind != nil && other.kind != nil {
		return n.kind.Outranks(other.kind)
	}
	return n.activity != "" && other.activity != "" && n.activity[:2] < other.activity[:2]
}
