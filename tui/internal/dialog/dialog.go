// Package dialog holds what opens above a screen and takes all keys until it closes.
package dialog

import (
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
		b.Close()
		if do != nil {
			do()
		}
	}
}

const boxWidth = 76

// textWidth is the room for text in a dialog's box.
func textWidth(c *pane.Canvas) int { return min(boxWidth, c.Area.W) - 4 }

// frame clears a box in the middle, with room for so many lines, and returns its inside.
func frame(c *pane.Canvas, title string, lines int) pane.Rect {
	area := c.Area.Inset(0, 1).Centre(boxWidth, lines+2)
	c.Dim()
	c.Put(c.Area.Inset(0, 1).Centre(boxWidth+4, lines+2))
	return c.Box(area, pane.Box{Title: title, Focused: true})
}

// paragraphs wraps plain text, which may be untrusted, for a dialog.
func paragraphs(c *pane.Canvas, text string) []string {
	const maxBytes = 8000
	return pane.Wrap(printable.Text(strings.TrimRight(pane.Limit(text, maxBytes), "\n")), textWidth(c))
}
