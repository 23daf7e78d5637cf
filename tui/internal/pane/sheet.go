package pane

import (
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Sheet builds the lines of a pane of details. Its texts may be styled.
type Sheet struct {
	Lines []string
	Theme *theme.Theme
	hints hint.Flags
	width int
}

// Sheet begins a sheet that Text.Draw can show in an area.
func (c *Canvas) Sheet(area Rect) *Sheet {
	return &Sheet{Theme: c.Theme, hints: c.Hints, width: area.W - 2}
}

// Say adds a paragraph, unless it is empty.
func (s *Sheet) Say(text string) { s.Item("", text) }

// Item adds a paragraph to the right of a mark, unless it is empty.
func (s *Sheet) Item(mark, text string) {
	if text != "" {
		s.Lines = append(s.Lines, typeset.Hang(mark, text, s.width)...)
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
	s.Item(s.Theme.Bad.Render("! "), s.Theme.Bad.Render(Safe(s.hints.Explain(err))))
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
	for _, line := range typeset.Wrap(text, s.width-2) {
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
