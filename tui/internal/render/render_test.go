package render

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

func page(text string, width int) Page {
	return NewPage(typeset.Markdown(context.Background(), typeset.NewStyles(true, false), text, width))
}

func plain(rows []typeset.Row) string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.TrimRight(pane.Plain(row.Text), " \u00a0"))
	}
	return strings.Join(lines, "\n")
}

// misplaced checks that the rows given for each line of prose hold its last long word. It reads one file in so many.
func misplaced(t *testing.T, dir string, every int) (wrong []string, lines int) {
	t.Helper()
	// What Glamour hides is left out: the targets of links, entities and a fence's language.
	hidden, word := regexp.MustCompile(`\]\([^)]*\)|\]\[[^]]*\]|&\w+;|(\x60{3}|~~~).*`), regexp.MustCompile(`[A-Za-z]{5,12}`)
	notLetter := regexp.MustCompile(`[^\pL\d]`)
	files := 0
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		if files++; files%every != 0 {
			return nil
		}
		data, err := os.ReadFile(path)
		text := textfile.Decode(string(data))
		p := page(text, 70)
		for i, line := range strings.Split(text, "\n") {
			words := word.FindAllString(hidden.ReplaceAllString(line, " "), -1)
			if len(words) == 0 {
				continue
			}
			lines++
			if from, to, _ := p.Locate(i + 1); !strings.Contains(notLetter.ReplaceAllString(plain(p.Rows[from:to]), ""), words[len(words)-1]) {
				wrong = append(wrong, fmt.Sprintf("%s:%d: %s\n%s", path, i+1, line, plain(p.Rows[from:to])))
			}
		}
		return err
	})
	if err != nil || lines == 0 {
		t.Fatalf("read %d lines: %v", lines, err)
	}
	return wrong, lines
}

func TestEachLineOfTheFixtureIsFoundInItsRows(t *testing.T) {
	wrong, _ := misplaced(t, "../../../fixtures/recipe-app/baseline", 1)
	for _, line := range wrong {
		t.Error(line)
	}
}

func TestNearlyEveryLineOfOtherProjectsIsFoundInItsRows(t *testing.T) {
	wrong, lines := misplaced(t, testenv.Corpus(t, "projects"), 12)
	if t.Logf("%d of %d lines are misplaced", len(wrong), lines); len(wrong) > lines/100 {
		t.Error(strings.Join(wrong[:20], "\n\n"))
	}
}

func TestDiffNumbersTheLinesOfTheTextAfter(t *testing.T) {
	var before strings.Builder
	for i := range 40 {
		fmt.Fprintf(&before, "line %d\n", i+1)
	}
	after := strings.NewReplacer("line 2\n", "line 2\nnew\nnewer\n", "line 9\n", "", "line 30\n", "changed\n").Replace(before.String())
	lines, shown := strings.Split(after, "\n"), 0
	for _, row := range typeset.Diff(typeset.NewStyles(true, false), before.String(), after, 40) {
		if row.First == 0 {
			continue
		}
		if shown++; !strings.HasSuffix(pane.Plain(row.Text), " "+lines[row.First-1]) {
			t.Errorf("line %d is %q, but the diff shows %q", row.First, lines[row.First-1], pane.Plain(row.Text))
		}
	}
	if shown < 15 || shown > 25 {
		t.Errorf("the diff shows %d lines", shown)
	}
}

func TestSearchCrossesRows(t *testing.T) {
	p := NewPage(typeset.RowsOf(1, "The \x1b[1mold\x1b[m", "", "  decision, ADR-", "001, is OLD"))
	for phrase, want := range map[string][]int{"old": {0, 3}, "old  Decision": {0}, "adr-001": {2}, "1m": nil, "": nil} {
		if got := p.Search(phrase); !slices.Equal(got, want) {
			t.Errorf("%q is found on %v, want %v", phrase, got, want)
		}
	}
}

func FuzzAnyTextIsSafe(f *testing.F) {
	for _, seed := range []string{
		"---\na: \x1b[8m\n---\n# \x1b]0;x\a\n", "&#27;[8m `&#27;[8m` ![&#27;[8m](&#27;) <a &#27;[8m> &amp;#27;[8m [&amp;#27;\\[8m](x://y)",
		"|a|b|\n|-|-|\n|\x1b[8m|\n|1|2|3|\n", "-\n- > ```\n  > \u009b\n", "<https://a/&#27;[8m>\n***\n#\nx\n===\n",
	} {
		f.Add(seed, uint8(30))
	}
	t0 := typeset.NewStyles(true, false)
	f.Fuzz(func(t *testing.T, data string, width uint8) {
		text, w := textfile.Decode(data), max(8, int(width))
		for _, row := range NewPage(slices.Concat(typeset.Markdown(t.Context(), t0, text, w), typeset.Source(t0, text, w), typeset.Diff(t0, "a\n", text, w))).Rows {
			if strings.Contains(row.Text, "\x1b[8m") || strings.ContainsFunc(pane.Plain(row.Text), func(r rune) bool { return r < ' ' || 0x7f <= r && r < 0xa0 }) {
				t.Fatalf("a row holds a control sequence: %q", row.Text)
			}
		}
	})
}
