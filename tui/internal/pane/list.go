package pane

import "github.com/helix-bench/helix-bench/internal/artifact/typeset"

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
	l.draw(c, inside, count, focused, item, func(i int) int { return len(item(i)) })
}

func (l *List) draw(c *Canvas, inside Rect, count int, focused bool, item func(i int) []string, heightOf func(i int) int) {
	l.count, l.shown = count, 0
	l.Index = Clamp(l.Index, 0, count-1)
	if count == 0 || inside.H == 0 {
		l.top = 0
		return
	}
	l.top = Clamp(l.top, firstToFit(l.Index, inside.H, heightOf), min(l.Index, firstToFit(count-1, inside.H, heightOf)))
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
	l.draw(c, inside, count, focused, func(i int) []string { return []string{row(i)} }, func(int) int { return 1 })
}

// firstToFit is the earliest item that can be at the top while the last is wholly in view.
func firstToFit(last, height int, heightOf func(int) int) int {
	for i := last; i >= 0; i-- {
		height -= heightOf(i)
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
	return typeset.Highlight(c.Accent.Render("▸")+Fit(line, width-2)+" ", c.Selected)
}
