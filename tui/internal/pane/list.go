package pane

import (
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// List is a cursor over items, of which it draws only those in view. The zero value is ready.
type List struct {
	Index int
	// OnSelect is called when the user moves the cursor, and OnOpen on a click
	// on the item that has it. Either may be nil.
	OnSelect, OnOpen func()

	count, top, shown int
}

// At returns an item, or the zero value for an index out of range.
func At[T any](items []T, i int) (item T) {
	if i < 0 || i >= len(items) {
		return item
	}
	return items[i]
}

// NextIndex finds the first match after an index, wrapping around, or returns -1.
func NextIndex[T any](items []T, after int, match func(T) bool) int {
	for step := range items {
		if i := (after + 1 + step) % len(items); match(items[i]) {
			return i
		}
	}
	return -1
}

// Move moves the cursor.
func (l *List) Move(steps int) {
	from := l.Index
	l.Index = Clamp(from+steps, 0, l.count-1)
	if l.Index != from && l.OnSelect != nil {
		l.OnSelect()
	}
}

func (l *List) click(i int) {
	handler := l.OnSelect
	if i == l.Index && l.OnOpen != nil {
		handler = l.OnOpen
	}
	l.Index = i
	if handler != nil {
		handler()
	}
}

// Page is the number of items in view.
func (l *List) Page() int { return max(1, l.shown-1) }

// InView returns the range of items that were last drawn.
func (l *List) InView() (from, to int) { return l.top, l.top + l.shown }

// Draw shows the items inside a box. An item is one or more lines, each two
// cells narrower than the area, and is only asked for when it is in view.
func (l *List) Draw(c *Canvas, inside Rect, count int, focused bool, item func(i int) []string) {
	l.count, l.shown = count, 0
	l.Index = Clamp(l.Index, 0, count-1)
	if count == 0 || inside.H == 0 {
		l.top = 0
		return
	}
	l.top = Clamp(l.top, firstToFit(l.Index, inside.H, item), min(l.Index, firstToFit(count-1, inside.H, item)))
	rest := inside
	for i := l.top; i < count && rest.H > 0; i++ {
		lines := item(i)
		var area Rect
		area, rest = rest.Top(len(lines))
		for y, line := range lines {
			if y == 0 && i == l.Index {
				c.Put(area.Row(y), c.Cursor(line, area.W, focused))
			} else {
				c.Put(area.Row(y), " "+Clip(line, area.W-2))
			}
		}
		c.OnClick(area, func() { l.click(i) })
		l.shown++
	}
	c.Scrollbar(inside, l.top, l.shown, count)
	c.OnWheel(inside, l.Move)
}

// DrawRows is Draw for items of one line.
func (l *List) DrawRows(c *Canvas, inside Rect, count int, focused bool, row func(i int) string) {
	l.Draw(c, inside, count, focused, func(i int) []string { return []string{row(i)} })
}

// firstToFit is the earliest item that can be at the top while the last is wholly in view.
func firstToFit(last, height int, item func(int) []string) int {
	for i := last; i >= 0; i-- {
		height -= len(item(i))
		if height < 0 {
			return min(i+1, last)
		}
	}
	return 0
}

// Cursor draws what is selected, in a width that includes the cursor's own cell.
func (c *Canvas) Cursor(line string, width int, focused bool) string {
	if !focused {
		return c.Muted.Render("▹") + Clip(line, width-2)
	}
	return Highlight(c.Accent.Render("▸")+Fit(line, width-2)+" ", c.Selected)
}

// Sheet builds the lines of a pane of details. Its texts may be styled.
type Sheet struct {
	Lines []string
	Theme *theme.Theme
	width int
}

// Sheet begins a sheet that Text.Draw can show in an area.
func (c *Canvas) Sheet(area Rect) *Sheet { return &Sheet{Theme: c.Theme, width: area.W - 2} }

// Say adds a paragraph, unless it is empty.
func (s *Sheet) Say(text string) { s.Item("", text) }

// Item adds a paragraph to the right of a mark, unless it is empty.
func (s *Sheet) Item(mark, text string) {
	if text != "" {
		s.Lines = append(s.Lines, Hang(mark, text, s.width)...)
	}
}

// Warn adds warnings, which may be untrusted text.
func (s *Sheet) Warn(warnings ...string) {
	for _, warning := range warnings {
		s.Item(s.Theme.Warn.Render("△ "), s.Theme.Warn.Render(Safe(warning)))
	}
}

// Note adds a muted paragraph.
func (s *Sheet) Note(text string) { s.Say(s.Theme.Muted.Render(text)) }

// Advice adds what to do next, unless it is empty.
func (s *Sheet) Advice(text string) { s.Item(s.Theme.Accent.Render("→ "), text) }

// Error adds an error.
func (s *Sheet) Error(err error) {
	s.Item(s.Theme.Bad.Render("! "), s.Theme.Bad.Render(Safe(err.Error())))
}

// Mark adds untrusted text after the mark of a status.
func (s *Sheet) Mark(status recordings.Status, text string) {
	s.Item(s.Theme.Mark(status)+" ", Safe(text))
}

// Field adds a value with its label, unless it is empty.
func (s *Sheet) Field(label, value string) { s.Point(label, "", value) }

// Point is a Field with a mark before its value.
func (s *Sheet) Point(label, mark, value string) {
	s.Item(s.Theme.Muted.Render(Fit(label, 13))+mark, value)
}

// Quote adds a text with a bar beside it.
func (s *Sheet) Quote(text string) {
	for _, line := range Wrap(text, s.width-2) {
		s.Lines = append(s.Lines, s.Theme.Faint.Render("│ ")+line)
	}
}

// Gap adds an empty line between two parts.
func (s *Sheet) Gap() {
	if n := len(s.Lines); n > 0 && s.Lines[n-1] != "" {
		s.Lines = append(s.Lines, "")
	}
}

// Heading begins a part.
func (s *Sheet) Heading(text string) {
	s.Gap()
	s.Say(s.Theme.Title.Render(text))
}

// Text scrolls lines that are cheap to build. The zero value is at the top.
type Text struct {
	Top           int
	height, total int
	title         string
}

// Move scrolls.
func (t *Text) Move(steps int) { t.Top = Clamp(t.Top+steps, 0, t.total-t.height) }

// Page is the height of the view.
func (t *Text) Page() int { return max(1, t.height-1) }

// Draw shows the lines inside a box, with a margin on each side.
func (t *Text) Draw(c *Canvas, inside Rect, lines []string) {
	t.height, t.total = inside.H, len(lines)
	t.Move(0)
	c.Put(inside.Inset(1, 0), lines[t.Top:]...)
	c.Scrollbar(inside, t.Top, inside.H, len(lines))
	c.OnWheel(inside, func(steps int) { t.Move(3 * steps) })
}

// DrawAbove shows the lines in a box that takes at most a third of an area, and returns the rest.
func (t *Text) DrawAbove(c *Canvas, area Rect, box Box, lines []string) Rect {
	top, rest := area.Top(min(len(lines)+2, area.H/3))
	t.Draw(c, c.Box(top, box), lines)
	return rest
}

// DrawSheet shows, in a box, the sheet that fill builds. A new title scrolls to the top.
func (t *Text) DrawSheet(c *Canvas, area Rect, box Box, fill func(*Canvas, *Sheet)) {
	if box.Title != t.title {
		*t = Text{title: box.Title}
	}
	inside := c.Box(area, box)
	sheet := c.Sheet(inside)
	fill(c, sheet)
	t.Draw(c, inside, sheet.Lines)
}
