package session

import (
	"cmp"
	"os"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
)

// Edit lends the terminal to the user's editor, for a path that is absolute or begins with a dot.
// It calls then even if the editor fails, since the file may have been saved.
func (d *Desk) Edit(dir, path string, then func()) {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	// The shell reads it, as for git, since the variable may hold arguments.
	d.Lend(dir, []string{"sh", "-c", "exec " + editor + ` "$1"`, "sh", path}, func(err error) {
		if then(); err != nil {
			d.Ask(&dialog.Notice{Title: "The editor failed", Text: editor + ": " + err.Error() + "\n\nSet EDITOR to your editor, and start the workbench again."})
		}
	})
}
