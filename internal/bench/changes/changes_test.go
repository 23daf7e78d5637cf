package changes_test

import (
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestALabelNamesWhatADiffWouldHide(t *testing.T) {
	file := func(kind tree.Kind, data string) tree.File { return tree.File{Path: "a", Kind: kind, Data: data} }
	text := func(data string) tree.File { return file(tree.Regular, data) }
	for _, c := range []struct {
		before, after tree.File
		want          string
	}{
		{text("a"), text("b"), "a"},
		{text("\xe0"), text("\xe1"), "a"},
		{text(""), tree.File{}, "a"},
		{text("if a:\n  b\n"), text("if a:\nb\n"), "a (white space only)"},
		{text("a\n"), text("\ufeffa\r\n"), "a (line ends or encoding only)"},
		{text("a"), file(tree.Executable, "a"), "a (made executable; same content)"},
		{file(tree.Executable, "a"), text("b"), "a (made not executable)"},
		{text("a"), file(tree.Unread, ""), "a (not read: unreadable, or past a size limit)"},
		{tree.File{}, file(tree.Link, "b"), "a (a link to b)"},
	} {
		if got := changes.Label(tree.Change{Path: "a", Before: c.before, After: c.after}); got != c.want {
			t.Errorf("%v to %v: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
