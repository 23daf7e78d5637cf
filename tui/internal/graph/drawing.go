package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	// maxLabel bounds a label, and nodeExtra is the cursor, the mark and the spaces around it.
	maxLabel, nodeExtra = 28, 4
	// minEdge is the least length of an edge between two columns, and rowStep leaves a line for one between two rows.
	minEdge, rowStep = 3, 2
)

// drawing is the graph in cells, of which a window is in view.
type drawing struct {
	nodes []*node
	// lefts has each column's first cell. Only a node with others beside it widens its column.
	lefts         []int
	width, height int
	// edges has a line of box characters for each row.
	edges     [][]rune
	left, top int
}

func newDrawing(nodes []*node) *drawing {
	d := &drawing{nodes: nodes, lefts: []int{0}}
	for _, n := range nodes {
		if n.column+1 == len(d.lefts) {
			d.lefts = append(d.lefts, 0)
		}
		at := d.rect(n)
		if len(n.beside) > 0 {
			d.lefts[n.column+1] = max(d.lefts[n.column+1], at.X+at.W+minEdge)
		}
		d.width, d.height = max(d.width, at.X+at.W), max(d.height, at.Y+1)
	}
	for range d.height {
		d.edges = append(d.edges, []rune(pane.Spaces(d.width)))
	}
	for _, n := range nodes {
		d.link(n)
	}
	return d
}

func (n *node) label() string { return pane.Clip(pane.Safe(n.Label()), maxLabel-len(n.sign)) + n.sign }

func (d *drawing) rect(n *node) pane.Rect {
	return pane.Rect{X: d.lefts[n.column], Y: n.row * rowStep, W: pane.Width(n.label()) + nodeExtra, H: 1}
}

func (d *drawing) link(n *node) {
	at := d.rect(n)
	if n.below != nil {
		for y := at.Y + 1; y < d.rect(n.below).Y; y++ {
			d.edges[y][at.X+1] = '│'
		}
	}
	if len(n.beside) == 0 {
		return
	}
	fork := d.lefts[n.column+1] - 2
	copy(d.edges[at.Y][at.X+at.W:], []rune(strings.Repeat("─", d.lefts[n.column+1]-at.X-at.W)))
	for i := 1; i < len(n.beside); i++ {
		above, here := d.rect(n.beside[i-1]).Y, d.rect(n.beside[i]).Y
		d.edges[above][fork] = '├'
		if i == 1 {
			d.edges[above][fork] = '┬'
		}
		for y := above + 1; y < here; y++ {
			d.edges[y][fork] = '│'
		}
		copy(d.edges[here][fork:], []rune("╰─"))
	}
}

// draw shows the part of the graph around the chosen node. A node's text is as wide as its place.
func (d *drawing) draw(c *pane.Canvas, inside pane.Rect, chosen *node, text func(*node, int) string, click func(*node)) {
	if chosen != nil && inside.H > 0 {
		at := d.rect(chosen)
		d.top = pane.Clamp(d.top, at.Y+rowStep-inside.H, at.Y-1)
		d.left = pane.Clamp(d.left, at.X+at.W-inside.W, at.X)
	}
	d.top, d.left = pane.Clamp(d.top, 0, d.height-inside.H), pane.Clamp(d.left, 0, d.width-inside.W)
	for y := range min(inside.H, d.height-d.top) {
		edges := d.edges[d.top+y][d.left:]
		c.Put(inside.Row(y), c.Faint.Render(string(edges[:min(len(edges), inside.W)])))
	}
	for _, n := range d.nodes {
		if y := n.row*rowStep - d.top; y < 0 || y >= inside.H {
			continue
		}
		at := d.rect(n)
		_, area := inside.Row(at.Y - d.top).Left(at.X - d.left)
		hidden := max(0, d.left-at.X)
		area, _ = area.Left(at.W - hidden)
		if area.W > 0 {
			c.Put(area, ansi.TruncateLeft(text(n, at.W), hidden, ""))
			c.OnClick(area, func() { click(n) })
		}
	}
	c.Scrollbar(inside, d.top, inside.H, d.height)
}

// node is a scenario at its place in a grid.
type node struct {
	*scenarios.Scenario
	// cases is empty unless the node is a table, and sign then follows its label.
	cases       []*scenarios.Scenario
	sign        string
	column, row int
	// below continues the node's own column. Its other children are beside it, in the next column.
	below  *node
	beside []*node
}

// layOut places each scenario below its parent if it leads to the longest path
// from there, and otherwise to the right. It returns the nodes column by column.
func layOut(suite *scenarios.Suite, tables map[string][]*scenarios.Scenario) []*node {
	depth := map[string]int{}
	for _, s := range slices.Backward(suite.All()) {
		// Opening a table moves no path.
		if s.Table.ID == "" {
			depth[s.After] = max(depth[s.After], depth[s.ID]+1)
		}
	}
	var nodes []*node
	var place func(s *scenarios.Scenario, column, row int) (n *node, nextRow int)
	place = func(s *scenarios.Scenario, column, row int) (*node, int) {
		n := &node{Scenario: s, cases: tables[s.ID], column: column, row: row}
		next := row
		nodes = append(nodes, n)
		children := suite.Children(s.ID)
		main := slices.IndexFunc(children, func(child *scenarios.Scenario) bool {
			return child.Table.ID == "" && depth[child.ID]+1 == depth[s.ID]
		})
		for i, child := range children {
			if i != main {
				var side *node
				side, next = place(child, column+1, next)
				n.beside = append(n.beside, side)
			}
		}
		next = max(next, row+1)
		if main >= 0 {
			n.below, next = place(children[main], column, next)
		}
		return n, next
	}
	row := 0
	for _, root := range suite.Children("") {
		_, row = place(root, 0, row)
	}
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Or(a.column-b.column, a.row-b.row) })
	return nodes
}
