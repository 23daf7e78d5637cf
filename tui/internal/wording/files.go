package wording

import (
	"path"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// File is a file's name in a list, between the letter of its change and any change of its kind. Without an Op it is unchanged.
func File(t *theme.Theme, change tree.Change) string {
	name := pane.Safe(path.Base(change.Path))
	before, after := change.Before.Kind, change.After.Kind
	switch {
	case after == tree.Unread:
		return t.Warn.Render("? ") + name + t.Warn.Render(" unread")
	case before != tree.Executable && after == tree.Executable:
		name += t.Muted.Render(" +x")
	case before == tree.Executable && after == tree.Regular:
		name += t.Muted.Render(" -x")
	}
	switch change.Op {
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
