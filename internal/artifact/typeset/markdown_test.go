package typeset

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func plain(t *testing.T, text string, width int) string {
	t.Helper()
	var lines []string
	for _, row := range Markdown(t.Context(), NewStyles(true, false), text, width) {
		lines = append(lines, strings.TrimRight(ansi.Strip(row.Text), " \u00a0"))
	}
	return strings.Join(lines, "\n")
}

func TestMarkdown(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"frontmatter":  {"---\nddx:\n  id: ADR-001\n---\n## Why\n", "│ ddx:\n│   id: ADR-001\n\n▍Why"},
		"unclosed":     {"---\nid: 1\n", strings.Repeat("─", 30) + "\n\nid: 1"},
		"bad YAML":     {"\n--- \na: [\n---\nText\n", "│ a: [\n\nText"},
		"placeholders": {"A <name> in List<T>.\n\n<!-- fill in -->\n\n<owner>\n", "A <name> in List<T>.\n\n<!-- fill in -->\n\n<owner>"},
		"items hang":   {"- one two three four five six seven\n  1. inner\n- [ ] open\n", "• one two three four five six\n  seven\n  1. inner\n• [ ] open"},
		"links":        {"[the PRD](../prd.md), [a][r]\n\n[r]: https://a.example\n", "the PRD, a https://a.example\n\n[r]: https://a.example"},
		"entities":     {"a &#27;[8m &amp; `&#x7;`\n", "a ␛[8m & ␇"},
		"long code":    {"```\nalpha beta gamma delta epsilon zeta\n```\n", "  alpha beta gamma delta\n  ↪ epsilon zeta"},
		"grid":         {"| Id | Need |\n|-|-|\n| R-1 | **Save** |\n", "Id  │ Need\n────┼─────────\nR-1 │ Save"},
		"wrapped grid": {
			"| Id | Need |\n|-|-|\n| R-1 | Save a recipe for a later day |\n| R-2 | Rate |\n",
			"Id  │ Need\n────┼─────────────────────────\nR-1 │ Save a recipe for a\n    │ later day\n┄┄┄┄┼┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄\nR-2 │ Rate",
		},
		"a name is whole": {"The choice of store is in ADR-001.\n", "The choice of store is in\nADR-001."},
		"a long word":     {"| Need | Test |\n|-|-|\n| Saving one | TestSaveKeepsTheRecipe |\n", "Need  Saving one\nTest  TestSaveKeepsTheRecipe"},
		"wide table": {
			"| Risk | Impact | Answer |\n|-|-|-|\n| Nobody posts a recipe | Severe, and lasting | Seed the catalog |\n",
			"Risk    Nobody posts a recipe\nImpact  Severe, and lasting\nAnswer  Seed the catalog",
		},
	} {
		if got := plain(t, c.source, 30); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestMarkdownPastALimitIsShownAsSource(t *testing.T) {
	if got := plain(t, strings.Repeat("> ", 100)+"deep\n", 300); !strings.HasPrefix(got, "△ Shown as source: ") || !strings.HasSuffix(got, "> deep") {
		t.Error(got)
	}
}
