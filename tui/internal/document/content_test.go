package document

import (
	"context"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

func shown(before, after tree.File, mode Mode) string {
	p := Pane{Prefer: mode, content: File(before, after)}
	var lines []string
	for _, row := range p.content.layOut(context.Background(), theme.New(true, false), p.mode(), 120).Rows {
		lines = append(lines, pane.Plain(row.Text))
	}
	return strings.Join(lines, "\n")
}

func TestEveryKindOfChangeIsVisible(t *testing.T) {
	text := func(data string) tree.File { return tree.Text("a.md", data) }
	of := func(kind tree.Kind, data string) tree.File { return tree.File{Path: "a.sh", Kind: kind, Data: data} }
	for name, c := range map[string]struct {
		before, after tree.File
		want          []string
	}{
		"indentation":         {text("if a:\n    b\n"), text("if a:\nb\n"), []string{"Only white space", "1   if a:", "- ····b↵", "+ b↵"}},
		"tab":                 {text("    b\n"), text("\tb\n"), []string{"- ····b↵", "+ →b↵"}},
		"last newline":        {text("a\n"), text("a"), []string{"Only white space", "- a↵", "+ a"}},
		"space beside a word": {text("a\nb c\n"), text("a \nb d\n"), []string{"+ a·↵", "+ b d"}},
		"line ends":           {text("a\n"), text("a\r\n"), []string{"Only the line ends", `- "a\n"`, `+ "a\r\n"`}},
		"line ends and words": {text("a\nb\n"), text("a\r\nc\r\n"), []string{"line ends differ too", "1   a", "+ c"}},
		"byte-order mark":     {text("a\n"), text("\ufeffa\n"), []string{`+ "\ufeffa\n"`}},
		"UTF-16":              {text("a"), text("\xff\xfea\x00"), []string{`+ "\xff\xfea\x00"`}},
		"accent":              {text("\u00e9"), text("e\u0301"), []string{`- "\u00e9"`, `+ "e\u0301"`}},
		"other encoding":      {text("a\n\xcf\n"), text("a\n\xf0\n"), []string{"a.md:2: " + textfile.OtherEncoding, `+ "\xf0\n"`}},
		"unmarked UTF-16":     {tree.File{}, text("a\x00b\x00"), []string{"a.md:1: " + textfile.OtherEncoding}},
		"binary":              {of(tree.Regular, "\x00a"), of(tree.Regular, "\x00b"), []string{"- (not text: 2 B", "+ (not text: 2 B"}},
		"made executable":     {of(tree.Regular, "ls\n"), of(tree.Executable, "ls\n"), []string{"regular file to an executable", "1 ls"}},
		"made regular":        {of(tree.Executable, "a\n"), of(tree.Regular, "b\n"), []string{"executable file to a regular", "+ b"}},
		"link":                {of(tree.Link, "b"), of(tree.Link, "c"), []string{"from a link (→ b) to a link (→ c)"}},
		"added unread":        {tree.File{}, of(tree.Unread, ""), []string{"This is a path that was not read"}},
		"became unread":       {of(tree.Regular, "a\n"), of(tree.Unread, ""), []string{"regular file to a path that was not read"}},
		"deleted while empty": {text(""), tree.File{}, []string{"Deleted."}},
	} {
		got := shown(c.before, c.after, Diff)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %q is not in:\n%s", name, want, got)
			}
		}
	}
}

func TestAChangePastTheCutIsVisible(t *testing.T) {
	head := strings.Repeat("a", maxShownBytes)
	if decode(head+"b") == decode(head+"c") {
		t.Error("two different files are shown as the same text")
	}
}

func TestAnOrdinaryChangeHasNoNote(t *testing.T) {
	for _, mode := range []Mode{Rendered, Diff, Source} {
		if got := shown(tree.Text("a.md", "a b\n\nc\n"), tree.Text("a.md", "c\n\na é\n"), mode); strings.ContainsAny(got, "△·↵") {
			t.Errorf("%s:\n%s", mode, got)
		}
	}
}
