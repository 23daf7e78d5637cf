package document

import (
	"context"
	"fmt"
	"path"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/render"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Mode is a way to show a document.
type Mode string

// The modes.
const (
	Rendered Mode = "rendered"
	Diff     Mode = "diff"
	Source   Mode = "source"
)

// shownBytes is the most of a text that is laid out.
const shownBytes = 8 * disk.MiB

// Content is what a pane shows. Its texts are foreign, in any encoding.
type Content struct {
	// Name is the pane's title. Content with the name of what is shown takes
	// its place without moving the view.
	Name string
	// Key tells documents apart where their names may not, as a path does.
	Key string
	// Version must change whenever anything below does.
	Version int

	Text     string
	Markdown bool
	// Before, if Compared is set, is the text that the diff starts from.
	Before   string
	Compared bool
	// Deleted marks a text that is only Before.
	Deleted bool
	// Events, unless nil, are shown in place of Text. Earlier counts those that came before them.
	Events  []outcome.Event
	Earlier int
	// Empty is said when there is nothing to show.
	Empty string
}

// File is a path of a tree, with a diff from another tree if it differs there.
func File(name string, before, after tree.Tree) Content {
	was, existed := before.Get(name)
	file, exists := after.Get(name)
	content := Content{Name: path.Base(name), Key: name, Empty: "The file is empty."}
	switch {
	case !exists && !existed:
		content.Empty = "There is no such file."
	case exists && !file.Readable():
		content.Empty = fmt.Sprintf("This is no regular file, and is never read: %s %s", file.Kind, file.Data)
	default:
		content.Text, content.Before, content.Markdown = file.Data, was.Data, tree.IsMarkdown(name)
		content.Compared, content.Deleted = was.Data != file.Data, !exists
	}
	return content
}

// modes lists those that apply, the most readable first.
func (c Content) modes() (modes []Mode) {
	if c.Events != nil {
		return []Mode{Rendered}
	}
	if c.Deleted {
		return []Mode{Diff}
	}
	if c.Markdown {
		modes = append(modes, Rendered)
	}
	if c.Compared {
		modes = append(modes, Diff)
	}
	return append(modes, Source)
}

func (c Content) layOut(ctx context.Context, t *theme.Theme, mode Mode, width int) render.Page {
	var rows []render.Row
	switch text := readable(c.Text); {
	case c.Events != nil:
		rows = render.Events(t, c.Events, c.Earlier+1, width)
	case mode == Rendered:
		rows = render.Markdown(ctx, t, text, width)
	case mode == Diff:
		rows = render.Diff(t, readable(c.Before), text, width)
	default:
		rows = render.Source(t, text, width)
	}
	return render.NewPage(rows)
}

func readable(data string) string {
	size := figure.Bytes(int64(len(data)))
	switch {
	case textfile.IsBinary(data):
		return "(" + size + " that are not text)\n"
	case len(data) > shownBytes:
		return textfile.Decode(data[:shownBytes]) + "\n\n(cut here: the whole is " + size + ")\n"
	}
	return textfile.Decode(data)
}
