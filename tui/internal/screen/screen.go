// Package screen is the seam between the root model and what it shows.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen fills the space between the header and the footer. Neither method does I/O.
type Screen interface {
	// Keys lists every action, in any state: one that does not apply now says why.
	Keys() []keys.Group
	// Draw is called after every message while the screen is in view. It lays
	// the screen out, and asks for the data that it needs through task.Query.
	Draw(c *pane.Canvas, area pane.Rect)
}

// Host is what a screen may ask of the root model, from the loop.
type Host interface {
	// Push shows a screen above the current one of the tab, until esc.
	Push(Screen)
	// Ask opens a dialog above everything.
	Ask(dialog.Dialog)
	// Say shows a short remark in the footer, until the next key.
	Say(remark string)
	// Do hands Bubble Tea a command, such as tea.SetClipboard.
	Do(tea.Cmd)
	// Lend gives the terminal to a program, such as an editor, until it ends.
	// It gets our environment, less the reviewer's key.
	Lend(dir string, args []string, then func(error))
	Tasks() *task.Runner
}
