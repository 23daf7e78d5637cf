package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// graph holds, for each file, what it depends on.
type graph map[*node][]arc

type arc struct {
	to *node
	// holder is the file whose frontmatter has the edge.
	holder *node
	edge   artifact.Edge
}

func (g graph) add(holder, target *node, edge artifact.Edge) {
	switch edge.Direction() {
	case artifact.Up:
		g[holder] = append(g[holder], arc{to: target, holder: holder, edge: edge})
	case artifact.Down:
		g[target] = append(g[target], arc{to: holder, holder: holder, edge: edge})
	case artifact.Aside:
	}
}

// cycles gives one finding for each set of files that all depend on one another.
func (g graph) cycles(nodes []*node) (findings []Finding) {
	search := components{graph: g, order: map[*node]int{}, done: map[*node]bool{}}
	for _, n := range nodes {
		if search.order[n] == 0 {
			search.visit(n)
		}
	}
	for _, members := range search.found {
		first := slices.MinFunc(members, compareNodes)
		inside := map[*node]bool{}
		var names []string
		for _, member := range members {
			inside[member] = true
			names = append(names, cmp.Or(member.id, member.path))
		}
		at := slices.IndexFunc(g[first], func(a arc) bool { return inside[a.to] })
		if at < 0 {
			continue
		}
		slices.Sort(names)
		closing := g[first][at]
		text := "these rest on one another: %s"
		if len(names) == 1 {
			text = "%s rests on itself"
		}
		finding := newFinding(Cycle, closing.holder.path, closing.edge.Line, closing.edge.Target, text, strings.Join(names, ", "))
		finding.Members = names
		findings = append(findings, finding)
	}
	return findings
}

// components is Tarjan's search for strongly connected components.
type components struct {
	graph graph
	order map[*node]int
	done  map[*node]bool
	stack []*node
	found [][]*node
}

// visit returns the earliest open node that n reaches.
func (c *components) visit(n *node) (low int) {
	low = len(c.order) + 1
	c.order[n] = low
	base := len(c.stack)
	c.stack = append(c.stack, n)
	for _, next := range c.graph[n] {
		if c.order[next.to] == 0 {
			low = min(low, c.visit(next.to))
		} else if !c.done[next.to] {
			low = min(low, c.order[next.to])
		}
	}
	if low == c.order[n] {
		for _, member := range c.stack[base:] {
			c.done[member] = true
		}
		c.found, c.stack = append(c.found, slices.Clone(c.stack[base:])), c.stack[:base]
	}
	return low
}
