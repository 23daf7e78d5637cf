package graph

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	// labelRoom bounds a label, and nodeExtra is the cursor, the mark and the spaces around it.
	labelRoom, nodeExtra = 28, 4
	// edgeRoom is the least length of an edge between two columns.
	edgeRoom = 3
	// rowStep leaves a line for an edge between two rows.
	rowStep = 2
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
		at := d.place(n)
		if len(n.beside) > 0 {
			d.lefts[n.column+1] = max(d.lefts[n.column+1], at.X+at.W+edgeRoom)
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

func (n *node) label() string { return pane.Clip(pane.Safe(n.Label()), labelRoom) }

func (d *drawing) place(n *node) pane.Rect {
	return pane.Rect{X: d.lefts[n.column], Y: n.row * rowStep, W: pane.Width(n.label()) + nodeExtra, H: 1}
}

func (d *drawing) link(n *node) {
	at := d.place(n)
	if n.below != nil {
		for y := at.Y + 1; y < d.place(n.below).Y; y++ {
			d.edges[y][at.X+1] = '│'
		}
	}
	if len(n.beside) == 0 {
		return
	}
	fork := d.lefts[n.column+1] - 2
	copy(d.edges[at.Y][at.X+at.W:], []rune(strings.Repeat("─", d.lefts[n.column+1]-at.X-at.W)))
	for i := 1; i < len(n.beside); i++ {
		above, here := d.place(n.beside[i-1]).Y, d.place(n.beside[i]).Y
		if d.edges[above][fork] = '├'; i == 1 {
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
	if chosen != nil {
		at := d.place(chosen)
		d.top = pane.Clamp(d.top, at.Y+rowStep-inside.H, at.Y-1)
		d.left = pane.Clamp(d.left, at.X+at.W-inside.W, at.X)
	}
	d.top, d.left = pane.Clamp(d.top, 0, d.height-inside.H), pane.Clamp(d.left, 0, d.width-inside.W)
	for y := range min(inside.H, d.height-d.top) {
		edges := d.edges[d.top+y][d.left:]
		c.Put(inside.Row(y), c.Faint.Render(string(edges[:min(len(edges), inside.W)])))
	}
	for _, n := range d.nodes {
		at := d.place(n)
		_, area := inside.Row(at.Y - d.top).Left(at.X - d.left)
		hidden := max(0, d.left-at.X)
		if area, _ = area.Left(at.W - hidden); area.W > 0 {
			c.Put(area, ansi.TruncateLeft(text(n, at.W), hidden, ""))
			c.OnClick(area, func() { click(n) })
		}
	}
	c.Scrollbar(inside, d.top, inside.H, d.height)
}
