package graph

import (
	"cmp"
	"slices"

	"github.com/helix-bench/helix-bench/scenarios"
)

// node is a scenario at its place in a grid.
type node struct {
	*scenarios.Scenario
	column, row int
	// below continues the node's own column. The others of its children are beside it, in the next.
	below  *node
	beside []*node
}

// layOut places each scenario below its parent if it leads to the longest path
// from there, and otherwise to the right. It gives the nodes column by column.
func layOut(suite *scenarios.Suite) []*node {
	children, depth := map[string][]*scenarios.Scenario{}, map[string]int{}
	for _, s := range suite.All() {
		children[s.After] = append(children[s.After], s)
	}
	for _, s := range slices.Backward(suite.All()) {
		depth[s.After] = max(depth[s.After], depth[s.ID]+1)
	}
	var nodes []*node
	var place func(s *scenarios.Scenario, column, row int) (n *node, nextRow int)
	place = func(s *scenarios.Scenario, column, row int) (*node, int) {
		n, next := &node{Scenario: s, column: column, row: row}, row
		nodes = append(nodes, n)
		main := slices.IndexFunc(children[s.ID], func(child *scenarios.Scenario) bool { return depth[child.ID]+1 == depth[s.ID] })
		for i, child := range children[s.ID] {
			if i != main {
				var side *node
				side, next = place(child, column+1, next)
				n.beside = append(n.beside, side)
			}
		}
		if next = max(next, row+1); main >= 0 {
			n.below, next = place(children[s.ID][main], column, next)
		}
		return n, next
	}
	row := 0
	for _, root := range children[""] {
		_, row = place(root, 0, row)
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Or(a.column-b.column, a.row-b.row) })
	return nodes
}
