package wording

import (
	"path"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// File is a file's name in a list, after the letter of its change. Without an op it is unchanged.
func File(t *theme.Theme, file string, op tree.Op) string {
	name := pane.Safe(path.Base(file))
	switch op {
	case tree.Added:
		return t.Good.Render("A ") + name
	case tree.Modified:
		return t.Warn.Render("M ") + name
	case tree.Deleted:
		return t.Bad.Render("D ") + name
	}
	return t.Muted.Render("  " + name)
}

// Said is an entry of a list of files that is no file, such as the reply.
func Said(t *theme.Theme, title string) string { return t.Accent.Render("≡ ") + title }
