package verify_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// rewrite changes how a file is written, and not what it says.
type rewrite struct {
	name string
	// moves is true when lines move, which only a new file can bear: others are referred to by line.
	moves bool
	apply func(t *rapid.T, text string) string
}

func replacing(old, with string) func(*rapid.T, string) string {
	return func(_ *rapid.T, text string) string { return strings.ReplaceAll(text, old, with) }
}

// harmlessRewrites are in the order in which they can be applied.
func harmlessRewrites() []rewrite {
	return []rewrite{
		{"sections reordered", true, shuffleSections},
		{"other prose", true, replacing("\n## ", "\n## Aside\n\nA crêpe (菜谱) is high on the list, and low in fat.\n\n## ")},
		{"comments", true, replacing("\n## ", "\n<!--\n## Risks\n- [HIGH] SHARE-99 Files: TBD [Name]\n-->\n\n## ")},
		{"rules", true, replacing("\n## ", "\n---\n\n## ")},
		{"a blank line on top", true, func(_ *rapid.T, text string) string { return "\n" + text }},
		{"other bullets", true, replacing("\n- ", "\n* ")},
		{"tight tables", false, func(_ *rapid.T, text string) string {
			return mapLines(text, func(line string) string {
				if strings.HasPrefix(line, "|") {
					return strings.Join(strings.Fields(line), " ")
				}
				return line
			})
		}},
		{"tabs in the frontmatter", false, func(_ *rapid.T, text string) string {
			front, body, _ := strings.Cut(text, "\n---\n")
			return strings.ReplaceAll(front, "  ", "\t") + "\n---\n" + body
		}},
		{"trailing spaces", false, replacing("\n", "  \n")},
		{"decomposed accents", false, func(_ *rapid.T, text string) string { return norm.NFD.String(text) }},
		{"no last newline", false, func(_ *rapid.T, text string) string { return strings.TrimRight(text, "\n") }},
		{"CRLF", false, replacing("\n", "\r\n")},
		{"another encoding", false, func(t *rapid.T, text string) string {
			if rapid.Bool().Draw(t, "UTF-8") {
				return "\ufeff" + text
			}
			order := unicode.Endianness(rapid.Bool().Draw(t, "little-endian"))
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}},
	}
}

func mapLines(text string, change func(string) string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}

func shuffleSections(t *rapid.T, text string) string {
	parts := strings.Split(text, "\n## ")
	return strings.Join(append(parts[:1:1], rapid.Permutation(parts[1:]).Draw(t, "order")...), "\n## ")
}

func TestHarmlessRewritesChangeNoVerdict(t *testing.T) {
	// A seed that is given on the command line wins.
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("14")
	}
	suite := builtinSuite(t)
	for id := range strings.FieldsSeq("1 2 3 4 5 6") {
		reference := referenceAnswer(t, suite, id)
		flawed := reference
		flawed.end = flawed.start
		for _, change := range flawed.scenario.Answers.Flawed.Changes {
			flawed.end = flawed.end.With(change.After)
		}
		answers, want := []answer{reference, flawed}, [][]string{nil, verdicts(flawed.grade())}
		t.Run(id, rapid.MakeCheck(func(t *rapid.T) {
			i := rapid.IntRange(0, 1).Draw(t, "flawed")
			if results := rewritten(t, answers[i]).grade(); !slices.Equal(verdicts(results), want[i]) {
				t.Fatalf("got %v, want %v%s", verdicts(results), want[i], explain(results))
			}
		}))
	}
}

func rewritten(t *rapid.T, a answer) answer {
	rewrites := slices.DeleteFunc(harmlessRewrites(), func(r rewrite) bool { return !rapid.Bool().Draw(t, r.name) })
	for _, file := range a.end.Only(tree.Globs{"**/*.md"}).Files() {
		_, existed := a.start.Get(file.Path)
		for _, r := range rewrites {
			if !r.moves || !existed {
				file.Data = r.apply(t, file.Data)
			}
		}
		a.end = a.end.With(file)
	}
	return a
}
