// Package screen defines what the root model and the screens ask of each other.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/config"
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

// Subject is a screen that shows some runtime's work, whichever runtime is chosen.
type Subject interface {
	// Runtime is what the header names, as wording.Runtime gives it, or "" for none.
	Runtime() string
}

// Host is what a screen may ask of the root model. Call it only from the loop.
type Host interface {
	// Push shows a screen above the current one, until esc.
	Push(Screen)
	// Ask opens a dialog above everything.
	Ask(dialog.Dialog)
	// Say shows a message in the footer, until the next key.
	Say(message string)
	// Do hands Bubble Tea a command, such as tea.SetClipboard.
	Do(tea.Cmd)
	// Exec gives the terminal to a program until it ends. The program does not get the reviewer's key.
	Exec(dir string, args []string, then func(error))
	// Edit opens a path, which is absolute or begins with a dot, in the user's editor.
	// It calls then even if the editor fails, since the file may have been saved.
	Edit(dir, path string, then func())
	Tasks() *task.Runner
	// Reload says that files may have changed. It increments Generation, which belongs in the key of a query that reads them.
	Reload()
	Generation() int
}

// Project is all that a tab needs if it works on the user's project and not on a bench.
type Project struct {
	Host
	*Setup
}

// Setup follows the configuration. It changes only while no task is under way.
type Setup struct {
	Config   config.Config
	DataDir  string
	Runtimes registry.Registry
}
