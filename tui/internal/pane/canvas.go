// Package pane draws boxes, lists and text on a canvas, and routes the mouse to them.
package pane

import (
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Canvas is one frame. What is drawn later covers what was drawn before, and
// nothing can leave its area or carry a control sequence other than a style.
type Canvas struct {
	*theme.Theme
	Area Rect
	// Now is when the frame was begun.
	Now time.Time

	rows           [][]span
	clicks, wheels []target
}

// span is a piece of a row whose text is exactly as wide as it says.
type span struct {
	x, width int
	text     string
}

// target is a mouse handler for an area.
type target struct {
	area Rect
	do   func(steps int)
}

// NewCanvas begins an empty frame.
func NewCanvas(t *theme.Theme, width, height int, now time.Time) *Canvas {
	area := Rect{W: max(0, width), H: max(0, height)}
	return &Canvas{Theme: t, Area: area, Now: now, rows: make([][]span, area.H)}
}

// Put fills an area with lines, cutting or padding each to fit.
func (c *Canvas) Put(area Rect, lines ...string) {
	width := min(area.W, c.Area.W-area.X)
	if width <= 0 || area.X < 0 || area.Y < 0 {
		return
	}
	for i := range min(area.H, c.Area.H-area.Y) {
		var line string
		if i < len(lines) {
			line = lines[i]
		}
		c.rows[area.Y+i] = cover(c.rows[area.Y+i], span{area.X, width, Fit(Clean(line), width)})
	}
}

func cover(row []span, top span) []span {
	end := top.x + top.width
	for i, n := 0, len(row); i < n; i++ {
		under := row[i]
		if under.x >= end || under.x+under.width <= top.x {
			continue
		}
		row[i].width = max(0, top.x-under.x)
		row[i].text = Fit(ansi.Truncate(under.text, row[i].width, ""), row[i].width)
		if rest := under.x + under.width - end; rest > 0 {
			row = append(row, span{end, rest, Fit(ansi.TruncateLeft(under.text, end-under.x, ""), rest)})
		}
	}
	return append(slices.DeleteFunc(row, func(s span) bool { return s.width == 0 }), top)
}

func (c *Canvas) String() string {
	var frame strings.Builder
	for y, row := range c.rows {
		if y > 0 {
			frame.WriteByte('\n')
		}
		slices.SortFunc(row, func(a, b span) int { return a.x - b.x })
		x := 0
		for _, s := range row {
			frame.WriteString(Spaces(s.x-x) + s.text + ansi.ResetStyle)
			x = s.x + s.width
		}
	}
	return frame.String()
}

// Spinner is the mark of work that is under way.
func (c *Canvas) Spinner() string {
	frames := spinner.MiniDot.Frames
	return c.Accent.Render(frames[c.Now.UnixMilli()/100%int64(len(frames))])
}

// Label draws text at the left of an area, and returns the rest. A click on it calls click, unless that is nil.
func (c *Canvas) Label(area Rect, text string, click func()) Rect {
	left, rest := area.Left(Width(text))
	c.Put(left, text)
	c.OnClick(left, click)
	return rest
}

// OnClick handles clicks in an area, unless do is nil. Where areas overlap, all handlers are called, in order.
func (c *Canvas) OnClick(area Rect, do func()) {
	if do != nil {
		c.clicks = append(c.clicks, target{area, func(int) { do() }})
	}
}

// OnWheel handles the mouse wheel over an area; down is positive.
func (c *Canvas) OnWheel(area Rect, do func(steps int)) {
	c.wheels = append(c.wheels, target{area, do})
}

// BlockMouse drops the mouse handlers of all that is drawn so far.
func (c *Canvas) BlockMouse() { c.clicks, c.wheels = nil, nil }

// Dim fades all that is drawn so far, except the last row, which holds the keys.
func (c *Canvas) Dim() {
	for _, row := range c.rows[:max(0, len(c.rows)-1)] {
		for i := range row {
			row[i].text = c.Faint.Render(Plain(row[i].text))
		}
	}
}

// Click calls the click handlers at a position.
func (c *Canvas) Click(x, y int) { dispatch(c.clicks, x, y, 0) }

// Wheel calls the wheel handlers at a position.
func (c *Canvas) Wheel(x, y, steps int) { dispatch(c.wheels, x, y, steps) }

func dispatch(targets []target, x, y, steps int) {
	for _, t := range targets {
		if t.area.contains(x, y) {
			t.do(steps)
		}
	}
}
