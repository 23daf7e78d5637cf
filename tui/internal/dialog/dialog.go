// Package dialog holds what opens above a screen and takes all keys until it closes.
package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// Dialog is one question or notice.
type Dialog interface {
	Keys() []keys.Group
	// Update takes the keys that Keys has no action for, and other messages.
	Update(tea.Msg) tea.Cmd
	// Draw is given the whole canvas.
	Draw(c *pane.Canvas)
	Closed() bool
}

// Stack is the dialogs that are open.
type Stack []Dialog

// Top drops the dialogs that have closed, and returns the newest of the others, or nil.
func (s *Stack) Top() Dialog {
	if *s = slices.DeleteFunc(*s, Dialog.Closed); len(*s) == 0 {
		return nil
	}
	return (*s)[len(*s)-1]
}

// Opened is the message that a dialog gets first.
type Opened struct{}

// Base is what all dialogs share.
type Base struct{ closed bool }

// Close closes the dialog.
func (b *Base) Close() { b.closed = true }

// Closed reports whether Close was called.
func (b *Base) Closed() bool { return b.closed }

// Update ignores the message.
func (b *Base) Update(tea.Msg) tea.Cmd { return nil }

// closing is a handler that closes the dialog first, so that do may open another.
func (b *Base) closing(do func()) func() {
	return func() {
		if b.Close(); do != nil {
			do()
		}
	}
}

const boxWidth = 76

// room is the area inside a dialog's box at its largest.
func room(c *pane.Canvas) pane.Rect { return c.Area.Inset(0, 1).Centre(boxWidth, c.Area.H).Inset(1, 1) }

// frame clears a box in the middle, with room for so many lines, and returns its inside.
func frame(c *pane.Canvas, title string, lines int) pane.Rect {
	area := c.Area.Inset(0, 1).Centre(boxWidth, lines+2)
	c.Dim()
	c.Put(c.Area.Inset(0, 1).Centre(boxWidth+4, lines+2))
	return c.Box(area, pane.Box{Title: title, Focused: true})
}

// paragraphs wraps plain text, which may be foreign, for a dialog.
func paragraphs(c *pane.Canvas, text string) []string {
	const most = 8000
	return pane.Wrap(printable.Text(strings.TrimRight(text[:min(len(text), most)], "\n")), room(c).W-2)
}
