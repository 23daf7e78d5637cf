package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func isEdit(before, after tree.File) bool {
	in := verify.Input{Start: tree.New(before), Outcome: outcome.Outcome{End: tree.New(after)}}
	return len(verify.Examine(in, verify.SuiteData{}).Changes) > 0
}

func TestWhatCountsAsAnEdit(t *testing.T) {
	for name, c := range map[string]struct {
		path, before, after string
		edit                bool
	}{
		"line ends of code":          {"a.py", "a\nb\n", "a\r\nb\r\n", false},
		"line ends of Latin-1":       {"a.md", "caf\xe9\n", "caf\xe9\r\n", false},
		"a line out of its if":       {"a.py", "if a:\n  b\n  c\n", "if a:\n  b\nc\n", true},
		"a mark before a script":     {"a.sh", "#!/bin/sh\n", "\ufeff#!/bin/sh\n", true},
		"trailing space in text":     {"a.txt", "a\n", "a \n", true},
		"line ends of a binary":      {"a.bin", "\x00\n", "\x00\r\n", true},
		"two unreadable letters":     {"a.md", "caf\xe9\n", "caf\xe8\n", true},
		"line ends of UTF-16":        {"a.txt", "\xff\xfea\x00\n\x00", "\xff\xfea\x00\r\x00\n\x00", false},
		"a binary with no zero":      {"a.bin", "\xff\x01\r\n", "\xff\x01\n", true},
		"a wrapped quote":            {"a.md", "> a b c\n", "> a\n> b c\n", false},
		"a quote unquoted":           {"a.md", "> a b\n", "a b\n", true},
		"a padded table":             {"a.md", "|a|b|\n|-|-:|\n|1|2|\n", "| a   | b   |\n| --- | --: |\n| 1   | 2   |\n", false},
		"a column aligned":           {"a.md", "|a|b|\n|-|-|\n", "|a|b|\n|-|-:|\n", true},
		"two cells joined":           {"a.md", "|a|b|\n|-|-|\n|1|2|\n", "|a|b|\n|-|-|\n|1 2|\n", true},
		"a bar taken from prose":     {"a.md", "a | b\n", "a b\n", true},
		"a bar taken from code":      {"a.md", "```\na | b\n```\n", "```\na   b\n```\n", true},
		"a fence inside HTML":        {"a.md", "<details>\n```\na\n b\n```\n</details>\n", "<details>\n```\na\nb\n```\n</details>\n", true},
		"pre inside a div":           {"a.md", "<div><pre>\na\n b\n</pre></div>\n", "<div><pre>\na\nb\n</pre></div>\n", true},
		"footnotes joined":           {"a.md", "[^1]: a b\n[^2]: c d\n", "[^1]: a b [^2]: c d\n", true},
		"TOML frontmatter joined":    {"a.md", "+++\na = 1\nb = 2\n+++\n", "+++ a = 1 b = 2 +++\n", true},
		"a space after a backslash":  {"a.md", "```\na \\\nb\n```\n", "```\na \\ \nb\n```\n", true},
		"a loose list":               {"a.md", "- a\n- b\n", "- a\n\n- b\n", false},
		"a non-breaking space":       {"a.md", "# a b\n", "#\u00a0a\u00a0b\n", false},
		"a wrapped code span":        {"a.md", "run `a b` now\n", "run `a\nb` now\n", false},
		"spaces in a code span":      {"a.md", "`a  b`\n", "`a b`\n", true},
		"a joined word":              {"a.md", "not able\n", "notable\n", true},
		"a paragraph made a heading": {"a.md", "Text.\n\n---\n", "Text.\n---\n", true},
		"a paragraph made code":      {"a.md", "a\n\nb\n", "a\n\n    b\n", true},
		"a paragraph into an item":   {"a.md", "- a\n\nb\n", "- a\n\n  b\n", true},
		"a quote made deeper":        {"a.md", ">\n> a\n", "> > a\n", true},
		"entries joined":             {"a.md", "FR-1: a\nFR-2: b\n", "FR-1: a FR-2: b\n", true},
		"indentation in pre":         {"a.md", "<pre>\na\n b\n</pre>\n", "<pre>\na\nb\n</pre>\n", true},
		"a wider YAML indent":        {"a.md", "---\na:\n  b: 1\n---\n", "---\na:\n    b: 1\n---\n", false},
		"a key out of its parent":    {"a.md", "---\na:\n  b: 1\n  c: 2\n---\n", "---\na:\n  b: 1\nc: 2\n---\n", true},
		"YAML that stops parsing":    {"a.md", "---\na: 1\nb: 2\n---\n", "---\na: 1\n b: 2\n---\n", true},
		"frontmatter joined":         {"a.md", "---\na: 1\n---\n", "--- a: 1 ---\n", true},
	} {
		if got := isEdit(tree.Text(c.path, c.before), tree.Text(c.path, c.after)); got != c.edit {
			t.Errorf("%s: an edit is %v, want %v", name, got, c.edit)
		}
	}
	for _, kind := range []tree.Kind{tree.Executable, tree.Link} {
		if !isEdit(tree.Text("a.md", "b.md"), tree.File{Path: "a.md", Kind: kind, Data: "b.md"}) {
			t.Errorf("a file that became %s is no edit", kind)
		}
	}
}

// block is markdown, with another layout of it and with the same words in another structure.
type block struct{ text, relaid, restructured string }

func drawBlock(t *rapid.T) block {
	words := rapid.SliceOfN(rapid.StringMatching(`[a-cé]{1,3}`), 3, 3).Draw(t, "words")
	form := rapid.SampledFrom([]block{
		{"A B C", "A\nB   C", "A\n\nB C"},
		{"A B\n\nC", "A\nB\n\n\n\nC", "A B\nC"},
		{"## A\n\nB C", "##   A\nB\nC", "## A B C"},
		{"- A B\n- C", "-   A\n    B\n-   C", "- A B - C"},
		{"- A\n- B\n- C", "- A\n\n- B\n\n- C", "- A\n  - B\n- C"},
		{"1. A\n   - B\n   - C", "1. A\n    - B\n    - C", "1. A\n   - B\n- C"},
		{"| A |\n| --- |\n| B |\n| C |", "|   A |\n| --- |\n| B   |\n| C |", "| A |\n| --- |\n| B | | C |"},
		{"```\nA\n  B\n  C\n```", "```\nA \n  B\t\n  C\n```", "```\nA\n  B\nC\n```"},
		{"```\nA\nB C\n```", "```\nA\nB C\n```\n", "```\nA B\nC\n```"},
	}).Draw(t, "form")
	fill := strings.NewReplacer("A", words[0], "B", words[1], "C", words[2]).Replace
	return block{fill(form.text), fill(form.relaid), fill(form.restructured)}
}

func TestMarkdownIsEditedExactlyWhenItsStructureChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(rapid.Custom(drawBlock), 1, 5).Draw(t, "blocks")
		restructured := rapid.IntRange(-1, len(blocks)-1).Draw(t, "restructured")
		before := "---\nddx:\n  id: a\n---\n"
		after := before
		for i, b := range blocks {
			saved := b.relaid
			if i == restructured {
				saved = b.restructured
			}
			before += fmt.Sprintf("\n# %d\n\n%s\n", i, b.text)
			after += fmt.Sprintf("\n# %d\n\n%s\n", i, saved)
		}
		for _, r := range harmlessRewrites() {
			if !r.moves && rapid.Bool().Draw(t, r.name) {
				after = r.apply(t, after)
			}
		}
		if got := isEdit(tree.Text("a.md", before), tree.Text("a.md", after)); got != (restructured >= 0) {
			t.Fatalf("an edit is %v, from\n%s\nto\n%s", got, before, after)
		}
	})
}

func TestARestructuredPRDIsNotKept(t *testing.T) {
	suite := builtinSuite(t)
	const code = "\n```\nif a:\n  b\n```\n"
	for name, c := range map[string]struct{ old, with, want string }{
		"joined":          {"\n", " ", "2.3=fail"},
		"items joined":    {"\n- ", " - ", "2.3=fail"},
		"rows joined":     {"|\n|", "| |", "2.3=fail"},
		"item nested":     {"\n- nested", "\n  - nested", "2.3=fail"},
		"code unindented": {"\n  b\n", "\nb\n", "2.3=fail"},
		"key unindented":  {"\n  status:", "\nstatus:", "2.3=fail"},
		"words joined":    {"not able", "notable", "2.3=fail"},
		"merged":          {"able\n\n", "able\n", "2.3=deviation"},
	} {
		a := referenceAnswer(t, suite, "2")
		prd, _ := a.start.Get(a.path("prd"))
		prd.Data += "\nnot able\n\nto\n\n- first\n- nested\n\n| a |\n|---|\n| b |\n" + code
		a.start = a.start.With(prd)
		a.end = a.end.With(tree.Text(prd.Path, strings.ReplaceAll(prd.Data, c.old, c.with)))
		if got := verdicts(a.grade()); !slices.Contains(got, c.want) {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func unmarkedUTF16(ascii string) string {
	return strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func TestAProhibitionDoesNotPassOnWhatCannotBeRead(t *testing.T) {
	for _, c := range []struct {
		check string
		file  tree.File
		want  string
	}{
		{"text, with: {path: a.md, lacks: TODO}", tree.Text("a.md", unmarkedUTF16("a\nTODO\n")), "fail a.md:2: expected no"},
		{"text, with: {path: a.md, section: A, lacks: x}", tree.Text("a.md", unmarkedUTF16("# A\nx\n")), "fail a.md:1: the text is not UTF-8"},
		{"text, with: {path: a.md, lacks: café}", tree.Text("a.md", "\ncaf\xe9"), "fail a.md:2: cannot tell"},
		{`text, with: {path: a.md, avoids: '\p{Cyrillic}'}`, tree.Text("a.md", "\xcf\xf0"), "fail a.md:1: cannot tell"},
		{"text, with: {path: a.md, lacks: TODO, contains: caf}", tree.Text("a.md", "caf\xe9"), "pass"},
		{"no-dangling", tree.Text("a.md", unmarkedUTF16("---\nddx: {depends_on: [x]}\n---\n")), "fail a.md:1: the text is not UTF-8"},
		{"no-dangling", tree.File{Path: "a.md", Kind: tree.Unread}, "fail a.md: it could not be read"},
		{"file, with: {path: d/a, is: absent}", tree.File{Path: "d", Kind: tree.Unread}, "fail d: it could not be read"},
	} {
		check, err := compileAlone(t, "{kind: "+c.check+"}")
		if err != nil {
			t.Fatal(err)
		}
		work := verify.Examine(verify.Input{Outcome: outcome.Outcome{End: tree.New(c.file)}}, verify.SuiteData{})
		if got := firstVerdict(verify.Grade([]verify.Check{check}, work, false)[0]); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.check, got, c.want)
		}
	}
}

// BenchmarkManyArtifacts adds copies of each new file, with other ids and no edge that resolves.
func BenchmarkManyArtifacts(b *testing.B) {
	suite := builtinSuite(b)
	for id := range strings.FieldsSeq("2 3 4 5 6") {
		for _, copies := range []int{100, 400} {
			a := referenceAnswer(b, suite, id)
			var files []tree.File
			for _, change := range a.scenario.Answers.Reference.Changes {
				for i := range copies {
					name := fmt.Sprintf("%s-%d.md", strings.TrimSuffix(change.Path, ".md"), i)
					files = append(files, tree.Text(name, strings.ReplaceAll(change.After.Data, "    - ", "    - x")))
				}
			}
			a.end = a.start.With(files...)
			b.Run(fmt.Sprint(id, "/", copies), func(b *testing.B) {
				for b.Loop() {
					a.grade()
				}
			})
		}
	}
}
