package markdown_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// outline words each unit as "line kind text", indented by what holds it.
func outline(t *testing.T, source string) []string {
	t.Helper()
	body, err := markdown.Parse(source, 1)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, unit := range body.Units {
		kind := []string{"p", "h", "item", "table", "row", "code"}[unit.Kind]
		lines = append(lines, fmt.Sprintf("%s%d %s %s", strings.Repeat(">", len(slices.Collect(unit.Ancestors()))), unit.Line, kind, unit.Text()))
	}
	return lines
}

func TestUnitsHaveTheirLinesTextAndPlaces(t *testing.T) {
	for source, want := range map[string][]string{
		"# A\n\n## B\ntext\n## C":                      {"1 h A", ">3 h B", ">>4 p text", ">5 h C"},
		"- [x] a\n  b\n  - c\n\n  d\n-\n- e":           {"1 item a\nb", ">3 item c", ">5 p d", "6 item ", "7 item e"},
		"x\n| a | b |\n|---|:-:|\n| `c|d` | e\\|f | g": {"1 p x", "2 table a | b", ">4 row c|d | e|f | g"},
		"```go\n## no\n```\n\n    indented":            {"2 code ## no", "5 code indented"},
		"<!--\n## no\n--> yes\n\na <!-- b\nc --> d":    {"3 p yes", "5 p a \n d"},
		"> ## quoted\n\nTitle\n---\nA sentence.\n---":  {"1 p quoted", "3 h Title", ">5 p A sentence."},
		"*a* ~~b~~ &amp; \\* [c](d) <date> x<br>y":     {"1 p a  & * c <date> x y"},
		"[a][b] `c\nd` ADR\u20111\n\n[b]: e":           {"1 p a c\nd ADR-1"},
		"| a |\n|---|\n| b |\n---":                     {"1 table a", ">3 row b"},
		"<details>\n<summary>Why</summary>\n\n## H":    {"1 p ", "2 p  Why ", "4 h H"},
	} {
		if got := outline(t, source); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestSpansAndLeads(t *testing.T) {
	body, _ := markdown.Parse("Files:\n1. **a** `b`\n   [c](d.md)", 10)
	item := body.Units[1]
	words := item.Words()
	if got := fmt.Sprint(words.Literals(), strings.Fields(strings.TrimPrefix(words.WithTargets(), words.Text)), item.Number, item.LineAt(words.Spans[2].Start), item.Lead.Text()); got != "[b] [d.md] 1 12Files:" {
		t.Errorf("got %s", got)
	}
}

func TestAnchorsAreGitHubs(t *testing.T) {
	body, _ := markdown.Parse("# Été & `菜谱`!\n## A\n## A\n<a id=\"Own\"></a>\n\n```\n# code\n```", 1)
	if got, want := body.Anchors(), (map[string]int{"été--菜谱": 1, "a": 2, "a-1": 3, "own": 4}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTextPastALimitIsRefusedAtItsLine(t *testing.T) {
	for limit, source := range map[string]string{
		"32 levels":     "a\n\n" + strings.Repeat(">", 10_000),
		"of nested":     "a\n\n" + strings.Repeat("- ", 10_000) + "x",
		"their markup":  "a\n\n" + strings.Repeat("[a](", 100_000),
		"500000 marks":  "a\n\n" + strings.Repeat("|", 600_000),
		"200000 blocks": strings.Repeat("- a\n", 150_000),
		"400000 lines":  strings.Repeat("\n", 500_000),
	} {
		_, err := markdown.Parse(source, 1)
		refusal, ok := errors.AsType[*markdown.LimitError](err)
		if !ok || !strings.Contains(err.Error(), limit) || strings.HasPrefix(source, "a") && refusal.Line != 3 {
			t.Errorf("%s: got %#v", limit, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n- [ ] b `c\nd`\n\n| e |\n|-|\n| ~~f~~ [g](h) <i> |\n\n<!-- j -->\n> k\n\tl\n```\nm")
	f.Fuzz(func(t *testing.T, source string) {
		body, _ := markdown.Parse(source, 1)
		lines, last := strings.Count(source, "\n")+1, 1
		for _, unit := range body.Units {
			words := unit.Words()
			if unit.Line < last || unit.LineAt(len(words.Text)) > lines {
				t.Fatalf("a unit runs from line %d to %d, after line %d, in %d lines", unit.Line, unit.LineAt(len(words.Text)), last, lines)
			}
			last = unit.Line
			for _, span := range words.Spans {
				if span.Start > span.End || span.End > len(words.Text) {
					t.Fatalf("the span %v is outside %q", span, words.Text)
				}
			}
		}
		body.Anchors()
	})
}
