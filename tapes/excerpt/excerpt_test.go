package excerpt

import (
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

const decision = "---\nid: ADR-1\n---\n\n# Decision record\n\n## Context\n\nWe need a **store**.\n\n```\n## Decision\n```\n\n## Decision Outcome\n\n| Use      | Why |\n|---|---|\n| `SQLite` | one file |\n\n## Later\n"

func shown(data string, o Options) string {
	return ansi.Strip(strings.Join(Document("a.md", data, o), "\n"))
}

func TestWhatIsShown(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		want    string
	}{
		"the top": {Options{Lines: 4}, "   1  ---\n   2  id: ADR-1\n   3  ---"},
		"a section by part of its name, and not one in code": {
			Options{Sections: []string{"decision"}},
			"  15  ## Decision Outcome\n  16  \n  17  │ Use      │ Why │\n  18  ┼───┼───┼\n  19  │ SQLite   │ one file │",
		},
		"the top when the section is missing": {Options{Sections: []string{"Nowhere"}, Lines: 1}, "   1  ---"},
		"blank lines go first":                {Options{Lines: 7, Height: 5}, "   1  ---\n   2  id: ADR-1\n   3  ---\n   5  # Decision record\n   7  ## Context"},
		"what is cut is counted":              {Options{Lines: 7, Height: 3}, "   1  ---\n   2  id: ADR-1\n      … 3 more lines"},
		"a long line wraps":                   {Options{Sections: []string{"Context"}, Lines: 3, Width: 16}, "   7  ## Context\n   8  \n   9  We need a\n      store."},
	} {
		for _, data := range []string{decision, "\ufeff" + strings.ReplaceAll(decision, "\n", "\r\n")} {
			if got := shown(data, c.options); got != c.want {
				t.Errorf("%s:\n%s\nwant\n%s", name, got, c.want)
			}
		}
	}
}

func TestHeadingsAndMarksStandOut(t *testing.T) {
	got := strings.Join(Document("a.md", decision, Options{Mark: regexp.MustCompile("SQLite")}), "\n")
	for _, want := range []string{heading.on("## Context"), marked.on("SQLite"), strong.on("store"), code.on("id:")} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func FuzzOnlyStylesReachTheTerminalAndAllFits(f *testing.F) {
	f.Add("# A\x1b]52;c;eA==\a\n\x1b[2J**b\r**\t`\u009b31m`\n| " + strings.Repeat("x", 200))
	f.Add("---\na: b")
	style := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	f.Fuzz(func(t *testing.T, data string) {
		rows := Document("a.md", data, Options{Width: 40, Height: 6, Mark: regexp.MustCompile(`b|`)})
		if bare := style.ReplaceAllString(strings.Join(rows, ""), ""); len(rows) > 6 || strings.ContainsAny(bare, "\x1b\a\r\n\t\u009b") {
			t.Errorf("%d rows: %q", len(rows), bare)
		}
	})
}
