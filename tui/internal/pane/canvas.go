// Package pane draws boxes, lists and text on a canvas, and routes the mouse to them.
package pane

import (
	"image"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Canvas is one frame. What is drawn later covers what was drawn before, and
// nothing can leave its area or carry a control sequence other than a style.
type Canvas struct {
	*theme.Theme
	Area Rect
	// Now is when the frame was begun.
	Now time.Time
	// Hints are the flags that a suggested command repeats.
	Hints hint.Flags

	rows    [][]span
	targets []target
}

// span is a piece of a row whose text is exactly as wide as it says.
type span struct {
	x, width int
	text     string
}

// target handles either clicks or the wheel in an area.
type target struct {
	area  Rect
	wheel bool
	do    func(steps int)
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
		c.rows[area.Y+i] = cover(c.rows[area.Y+i], span{area.X, width, Fit(Clean(At(lines, i)), width)})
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
	lines := make([]string, len(c.rows))
	for y, row := range c.rows {
		slices.SortFunc(row, func(a, b span) int { return a.x - b.x })
		x := 0
		for _, s := range row {
			lines[y] += Spaces(s.x-x) + s.text + ansi.ResetStyle
			x = s.x + s.width
		}
	}
	return strings.Join(lines, "\n")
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

// StatusLine puts two texts at the ends of an area's first row, and returns the rest. The right one is cut first.
func (c *Canvas) StatusLine(area Rect, left, right string) Rect {
	row, rest := area.Top(1)
	room := area.W - 2 - Width(left)
	right = Clip(right, room-2)
	c.Put(row.Inset(1, 0), left+Spaces(room-Width(right))+right)
	return rest
}

// OnClick handles clicks in an area, unless do is nil. Where areas overlap, all handlers are called, in order.
func (c *Canvas) OnClick(area Rect, do func()) {
	if do != nil {
		c.targets = append(c.targets, target{area, false, func(int) { do() }})
	}
}

// OnWheel handles the mouse wheel over an area; down is positive.
func (c *Canvas) OnWheel(area Rect, do func(steps int)) {
	c.targets = append(c.targets, target{area, true, do})
}

// BlockMouse drops the mouse handlers of all that is drawn so far.
func (c *Canvas) BlockMouse() { c.targets = nil }

// Mouse calls the handlers at a position: those of the wheel or, for 0 steps, those of a click.
func (c *Canvas) Mouse(x, y, steps int) {
	for _, t := range c.targets {
		if image.Pt(x-t.area.X, y-t.area.Y).In(image.Rect(0, 0, t.area.W, t.area.H)) && t.wheel == (steps != 0) {
			t.do(steps)
		}
	}
}

// Dim fades all that is drawn so far, except the last row, which holds the keys.
func (c *Canvas) Dim() {
	for _, row := range c.rows[:max(0, len(c.rows)-1)] {
		for i := range row {
			row[i].text = c.Faint.Render(Plain(row[i].text))
		}
	}
}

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
	lines := typeset.Wrap(c.Strong.Render(Safe(reason))+"\n"+c.Muted.Render(Safe(advice)), width)
	for i, line := range lines {
		lines[i] = Spaces((width-Width(line))/2) + line
	}
	c.Put(area.Centre(width, len(lines)), lines...)
}

// Placeholder draws the box of a screen whose data is not there, with the error if there is one. It returns the inside.
func (c *Canvas) Placeholder(area Rect, title string, err error, advice string) Rect {
	inside := c.Box(area, Box{Title: title, Focused: true})
	if err != nil {
		c.Empty(inside, c.Hints.Explain(err), advice)
	}
	return inside
}
