package pane

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
)

// Grid is a cursor over labelled rows and columns, of which it draws those in view. The zero value is ready.
type Grid struct {
	Rows   List
	Column int
	// OnOpen, unless nil, is called on a click on the cell that has the cursor.
	OnOpen func()

	left, shown, columns int
}

// Table is what a Grid shows. Its texts may be styled.
type Table struct {
	Rows int
	// Label names a row that is in view. WidestLabel is the width that would show every label whole.
	Label       func(row, width int) string
	WidestLabel int
	// Headings has one for each column. One that is too wide is broken at a hyphen.
	Headings []string
	// Subheadings, unless nil, stand below the headings, which are then never broken.
	Subheadings []string
	// KeptLabel is how wide the labels stay, even if fewer columns are then in view.
	KeptLabel int
	// Foot are rows below the others, which do not scroll.
	Foot []FootRow
	// MinWidth and MaxWidth bound a column, with its gap.
	MinWidth, MaxWidth int
	Cell               func(row, column, width int) string
}

// FootRow has a text for each column.
type FootRow struct {
	Label string
	Cell  func(column, width int) string
}

// HeadingRows is the height of a table's headings.
const HeadingRows = 2

// MoveColumn moves the cursor to the right, or to the left for a negative step.
func (g *Grid) MoveColumn(step int) { g.Column = Clamp(g.Column+step, 0, g.columns-1) }

// InView returns the range of columns that were last drawn.
func (g *Grid) InView() (from, to int) { return g.left, g.left + g.shown }

// Draw shows the table inside a box.
func (g *Grid) Draw(c *Canvas, inside Rect, table Table) {
	g.columns = len(table.Headings)
	g.MoveColumn(0)
	// The labels give way before a column does.
	const shortestLabel = 12
	labels := min(table.WidestLabel+1, max(shortestLabel, table.KeptLabel, inside.W-2-g.columns*table.MinWidth), inside.W/3)
	room := inside.W - 2 - labels
	g.shown = Clamp(room/table.MinWidth, 1, g.columns)
	width := Clamp(room/g.shown, table.MinWidth, table.MaxWidth)
	g.left = Clamp(Clamp(g.left, g.Column-g.shown+1, g.Column), 0, g.columns-g.shown)

	head, body := inside.Top(HeadingRows)
	for i := range g.shown {
		area := Rect{X: head.X + 2 + labels + i*width, Y: head.Y, W: min(width-1, room-i*width), H: head.H}
		upper, lower := "", At(table.Headings, g.left+i)
		if first, rest, found := strings.Cut(lower, "-"); found && Width(lower) > area.W {
			upper, lower = first+"-", rest
		}
		upper, lower = c.Strong.Render(upper), c.Strong.Render(lower)
		if table.Subheadings != nil {
			upper, lower = c.Strong.Render(At(table.Headings, g.left+i)), c.Muted.Render(At(table.Subheadings, g.left+i))
		}
		c.Put(area, upper, lower)
	}
	body = g.drawFoot(c, body, table, labels, width)
	g.Rows.DrawRows(c, body, table.Rows, false, func(row int) string {
		var line strings.Builder
		line.WriteString(Fit(Clip(table.Label(row, labels-1), labels-1), labels))
		for column := g.left; column < g.left+g.shown; column++ {
			text := Fit(table.Cell(row, column, width-1), width-1)
			if row == g.Rows.Index && column == g.Column {
				line.WriteString(typeset.Highlight(c.Accent.Render("▸")+text, c.Selected))
			} else {
				line.WriteString(" " + text)
			}
		}
		return line.String()
	})
	from, to := g.Rows.InView()
	for row := from; row < to; row++ {
		for i := range g.shown {
			hadCursor := row == g.Rows.Index && g.left+i == g.Column
			c.OnClick(Rect{X: body.X + 1 + labels + i*width, Y: body.Y + row - from, W: width, H: 1}, func() {
				g.Column = g.left + i
				if hadCursor && g.OnOpen != nil {
					g.OnOpen()
				}
			})
		}
	}
}

// drawFoot takes the bottom of an area, with a rule above it if there is room, and returns the rest.
func (g *Grid) drawFoot(c *Canvas, area Rect, table Table, labels, width int) Rect {
	foot, rest := area.Bottom(len(table.Foot))
	if len(table.Foot) > 0 && rest.H > table.Rows {
		c.Put(rest.Inset(1, 0).Row(rest.H-1), c.Faint.Render(strings.Repeat("─", labels+g.shown*width)))
	}
	for y, row := range table.Foot {
		texts := []string{Fit(row.Label, labels)}
		for column := g.left; column < g.left+g.shown; column++ {
			texts = append(texts, Fit(row.Cell(column, width-1), width-1))
		}
		c.Put(foot.Inset(1, 0).Row(y), strings.Join(texts, " "))
	}
	return rest
}
