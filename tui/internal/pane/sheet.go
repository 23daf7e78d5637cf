package pane

import "github.com/helix-bench/helix-bench/tui/internal/theme"

// labelWidth is the room for the label of a field.
const labelWidth = 13

// Sheet builds the lines of a pane of details. Its texts may be styled.
type Sheet struct {
	Lines []string

	theme *theme.Theme
	width int
}

// Sheet begins one that Text.Draw can show in an area.
func (c *Canvas) Sheet(area Rect) *Sheet { return &Sheet{theme: c.Theme, width: area.W - 2} }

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
		s.Item(s.theme.Warn.Render("△ "), s.theme.Warn.Render(Safe(warning)))
	}
}

// Field adds a value with its label, unless it is empty.
func (s *Sheet) Field(label, value string) { s.Point(label, "", value) }

// Point is a Field whose value hangs from a mark.
func (s *Sheet) Point(label, mark, value string) {
	s.Item(s.theme.Muted.Render(Fit(label, labelWidth))+mark, value)
}

// Quote adds a text with a bar beside it.
func (s *Sheet) Quote(text string) {
	for _, line := range Wrap(text, s.width-2) {
		s.Lines = append(s.Lines, s.theme.Faint.Render("│ ")+line)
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
	s.Say(s.theme.Title.Render(text))
}

// Text scrolls lines that are cheap to build. The zero value is at the top.
type Text struct {
	Top           int
	height, total int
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
