package pane

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Box is the border of a pane.
type Box struct {
	// Title is plain text. Note, at the top right, and Foot, at the bottom right, may be styled.
	Title, Note, Foot string
	Focused           bool
	// Focus, unless nil, is called on a click in the box.
	Focus func()
}

// Box draws a border, and returns the area inside it.
func (c *Canvas) Box(area Rect, box Box) Rect {
	if area.W < 2 || area.H < 2 {
		return Rect{}
	}
	border := lipgloss.RoundedBorder()
	line, title := c.Faint, c.Strong
	if box.Focused {
		line, title = c.Accent, c.Title
	}
	if box.Focused && c.Plain {
		border = lipgloss.ThickBorder()
	}
	edge := func(open, left, right, end string) string {
		room := area.W - 4
		right = padded(right)
		if Width(right)+min(Width(left)+2, 16) > room {
			right = ""
		}
		if left != "" {
			left = padded(title.Render(Clip(left, room-Width(right)-2)))
		}
		rule := strings.Repeat(border.Top, max(0, room-Width(left)-Width(right)))
		return line.Render(open+border.Top) + left + line.Render(rule) + right + line.Render(border.Top+end)
	}
	c.Put(area.Row(0), edge(border.TopLeft, Safe(box.Title), box.Note, border.TopRight))
	c.Put(area.Row(area.H-1), edge(border.BottomLeft, "", box.Foot, border.BottomRight))
	side := line.Render(border.Left)
	for y := area.Y + 1; y < area.Y+area.H-1; y++ {
		c.Put(Rect{area.X, y, 1, 1}, side)
		c.Put(Rect{area.X + area.W - 1, y, 1, 1}, side)
	}
	c.OnClick(area, box.Focus)
	return area.Inset(1, 1)
}

func padded(text string) string {
	if text == "" {
		return ""
	}
	return " " + text + " "
}

// Scrollbar shows, on the border to the right of a box's inside, which of so many rows are in view.
func (c *Canvas) Scrollbar(inside Rect, top, shown, total int) {
	if total <= shown || inside.H < 2 {
		return
	}
	size := Clamp(inside.H*shown/total, 1, inside.H-1)
	from := (inside.H - size) * min(top, total-shown) / (total - shown)
	for y := from; y < from+size; y++ {
		c.Put(Rect{inside.X + inside.W, inside.Y + y, 1, 1}, c.Muted.Render("▐"))
	}
}

// Empty fills an area that has nothing to show with the reason, and with what to do next.
func (c *Canvas) Empty(area Rect, reason, advice string) {
	width := min(area.W-2, 60)
	lines := Wrap(c.Strong.Render(Safe(reason))+"\n"+c.Muted.Render(Safe(advice)), width)
	for i, line := range lines {
		lines[i] = Spaces((width-Width(line))/2) + line
	}
	c.Put(area.Centre(width, len(lines)), lines...)
}

// Placeholder draws the box of a screen whose data is not there, with the error if there is one. It returns the inside.
func (c *Canvas) Placeholder(area Rect, title string, err error, advice string) Rect {
	inside := c.Box(area, Box{Title: title, Focused: true})
	if err != nil {
		c.Empty(inside, err.Error(), advice)
	}
	return inside
}
