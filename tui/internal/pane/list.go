package pane

// List is a cursor over items, of which it draws only those in view. The zero value is ready.
type List struct {
	Index int
	// OnSelect is called when the user moves the cursor, and OnOpen on a click
	// on the item that has it. Either may be nil.
	OnSelect, OnOpen func()

	count, top, shown int
}

// Move moves the cursor.
func (l *List) Move(steps int) {
	was := l.Index
	if l.Index = Clamp(l.Index+steps, 0, l.count-1); l.Index != was && l.OnSelect != nil {
		l.OnSelect()
	}
}

// Page is the number of items in view.
func (l *List) Page() int { return max(1, l.shown-1) }

// InView gives the items that were last drawn.
func (l *List) InView() (from, to int) { return l.top, l.top + l.shown }

// Draw shows the items inside a box. An item is one or more lines, each two
// cells narrower than the area, and is only asked for when it is in view.
func (l *List) Draw(c *Canvas, inside Rect, count int, focused bool, item func(i int) []string) {
	l.count, l.Index, l.shown = count, Clamp(l.Index, 0, count-1), 0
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

// firstToFit is the earliest item that can be at the top while the last is wholly in view.
func firstToFit(last, height int, item func(int) []string) int {
	first := last
	for height -= len(item(last)); first > 0; first-- {
		if height -= len(item(first - 1)); height < 0 {
			break
		}
	}
	return first
}

func (l *List) click(i int) {
	if i == l.Index && l.OnOpen != nil {
		l.OnOpen()
	} else if l.Index = i; l.OnSelect != nil {
		l.OnSelect()
	}
}

// Cursor draws what is selected, in a width that includes the cursor's own cell.
func (c *Canvas) Cursor(line string, width int, focused bool) string {
	if !focused {
		return c.Muted.Render("▹") + Clip(line, width-2)
	}
	return Highlight(c.Accent.Render("▸")+Fit(line, width-2)+" ", c.Selected)
}
