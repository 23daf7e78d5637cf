package document

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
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
	// Folded and Expanded are for a transcript's tool results.
	Folded   Mode = "folded"
	Expanded Mode = "expanded"
)

// Content is what a pane shows. Its texts are untrusted, and not yet decoded.
type Content struct {
	// Name is the pane's title. Content with the Key of what is shown, which defaults to Name, replaces it without moving the view.
	Name, Key string
	// Version must change whenever anything below does.
	Version int

	Text     string
	Markdown bool
	// Before is the text that the diff starts from, if Compared is set, or all that there is, if Deleted is.
	Before            string
	Compared, Deleted bool
	// Events, unless nil, are shown in place of Text. Earlier counts those that came before them.
	Events  []outcome.Event
	Earlier int
	// Note is shown above the text, and Empty when there is nothing to show.
	Note, Empty string
}

// Reply is a runtime's last message.
func Reply(text string) Content {
	return Content{Name: "Reply", Text: text, Markdown: true, Empty: "The runtime gave no reply."}
}

// File is a file with its diff from another version. The zero tree.File stands for a missing one.
func File(before, after tree.File) Content {
	name := cmp.Or(after.Path, before.Path)
	if name == "" {
		return Content{Empty: "There is no such file."}
	}
	content := Content{Name: path.Base(name), Key: name, Markdown: tree.IsMarkdown(name), Empty: "The file is empty."}
	if before.Readable() {
		content.Before = before.Data
	}
	if after.Readable() {
		content.Text = after.Data
		content.Compared = content.Before != content.Text
	}
	was, is := describeKind(before), describeKind(after)
	switch {
	case is == "":
		content.Deleted = true
		content.Note = "Deleted. It was " + was + "."
	case was != "" && was != is:
		content.Note = "Changed from " + was + " to " + is + "."
	case !after.Readable():
		content.Note = "This is " + is + "."
	}
	return content
}

// describeKind is empty for a missing file.
func describeKind(file tree.File) string {
	if file.Kind == tree.Link {
		return "a link (→ " + file.Data + ")"
	}
	return map[tree.Kind]string{
		tree.Regular: "a regular file", tree.Executable: "an executable file", tree.Special: "a pipe, socket or device",
		tree.Unread: "a path that was not read, since it is unreadable or past a size limit",
	}[file.Kind]
}

// modes lists those that apply, the most readable first.
func (c Content) modes() (modes []Mode) {
	if c.Events != nil {
		return []Mode{Folded, Expanded}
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
	before, text := decode(c.Before), decode(c.Text)
	rows := typeset.Notes(t.Styles, width, c.Note, c.encodingNote(), c.differenceNote(before, text))
	switch {
	case c.Events != nil:
		rows = render.Events(t, c.Events, c.Earlier+1, width, mode == Expanded)
	case mode == Rendered:
		rows = append(rows, typeset.Markdown(ctx, t.Styles, text, width)...)
	case mode == Source:
		rows = append(rows, typeset.Source(t.Styles, text, width)...)
	case before == text:
		rows = append(rows, typeset.Diff(t.Styles, escape(c.Before), escape(c.Text), width)...)
	default:
		rows = append(rows, typeset.Diff(t.Styles, before, text, width)...)
	}
	return render.NewPage(rows)
}

func (c Content) encodingNote() string {
	isText := c.Markdown || !textfile.IsBinary(c.Text)
	if line := textfile.Undecodable(c.Text); isText && line > 0 {
		return fmt.Sprintf("%s:%d: %s", c.Name, line, textfile.OtherEncoding)
	}
	return ""
}

// differenceNote names a difference that is hard to see in the decoded texts.
func (c Content) differenceNote(before, text string) string {
	switch {
	case c.Before == "" || c.Text == "" || c.Before == c.Text:
		return ""
	case before == text:
		return "Only the line ends or the encoding differ. The diff shows the bytes, escaped."
	case printable.Squeeze(before) == printable.Squeeze(text):
		return "Only white space differs."
	case strings.Contains(c.Before, "\r") != strings.Contains(c.Text, "\r") && !textfile.IsBinary(c.Text):
		return "The line ends differ too. The diff leaves that out."
	}
	return ""
}

const maxShownBytes = 8 * disk.MiB

// decode returns the text to show. A checksum stands for what is left out, so that a change there shows in the diff.
func decode(data string) string {
	summary := func() string {
		return fmt.Sprintf("%s, SHA-256 %.4x", figure.Bytes(int64(len(data))), sha256.Sum256([]byte(data)))
	}
	switch {
	case textfile.IsBinary(data):
		return "(not text: " + summary() + ")\n"
	case len(data) > maxShownBytes:
		return textfile.Decode(data[:maxShownBytes]) + "\n\n(cut here: the whole is " + summary() + ")\n"
	}
	return textfile.Decode(data)
}

// escape quotes each line, so that every byte is visible.
func escape(data string) string {
	var escaped strings.Builder
	for line := range strings.Lines(data) {
		fmt.Fprintf(&escaped, "%+q\n", line)
	}
	return escaped.String()
}
