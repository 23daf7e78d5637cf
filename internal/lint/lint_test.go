package lint_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func builtin(tb testing.TB) (*scenarios.Suite, lint.Options) {
	tb.Helper()
	suite, err := scenarios.Builtin()
	must(tb, err)
	options, err := lint.For(suite, nil)
	must(tb, err)
	return suite, options
}

// write lays out a repository, so that nothing above it is looked at.
func write(tb testing.TB, files ...tree.File) string {
	tb.Helper()
	dir := tb.TempDir()
	must(tb, tree.New(files...).With(tree.Text(".git/HEAD", "")).Write(dir))
	return dir
}

func doc(name, ddx string) tree.File {
	return tree.Text("docs/helix/"+name, "---\nddx:\n  "+strings.ReplaceAll(ddx, "; ", "\n  ")+"\n---\n\n# Title\n")
}

func run(tb testing.TB, dir string, options lint.Options) lint.Report {
	tb.Helper()
	report, err := lint.Run(tb.Context(), dir, options)
	must(tb, err)
	return report
}

func summary(report lint.Report) string {
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s %s", strings.TrimPrefix(f.Path, "docs/helix/"), f.Line, f.Severity, f.Rule, f.Target)))
	}
	return strings.Join(lines, "\n")
}

func TestRules(t *testing.T) {
	adr := "---\nddx: {id: ADR-1}\n---\n## 1. context:\nx\n## Decision Drivers\nx\n## Alternatives Considered\nx\n## Consequences\nTBD\n## Notes\n```\n## Decision\n```\n"
	bomb := "---\na: &a [x,x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c < 'k'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c,", c-1), 10))
	}
	cases := map[string]struct {
		files []tree.File
		want  string
	}{
		"clean": {[]tree.File{doc("a.md", "id: a"), doc("b.md", "id: b; depends_on: [a, a.md]"), tree.Text("README.md", "")}, ""},
		"one dangling edge a file and target": {
			[]tree.File{doc("a.md", "id: a; depends_on: [x]; links: [{kind: informs, to: x}, {id: y}]")},
			"a.md:4 error dangling-edge x\na.md:5 error dangling-edge y",
		},
		"duplicate": {[]tree.File{doc("a.md", "id: a"), doc("b.md", "id: a")}, "b.md:3 error duplicate-id a"},
		"broken YAML does not stop the other rules": {
			[]tree.File{tree.Text("docs/helix/a.md", "---\nddx:\n  id: [a\n---\n[Describe the user]\n")},
			"a.md:3 error invalid-frontmatter\na.md:5 warning placeholder",
		},
		"no id": {
			[]tree.File{doc("a.md", "id: a"), tree.Text("docs/helix/SD-001-a.md", "# A\n"), tree.Text("docs/helix/b.md", "---\nddx: true\n---\n")},
			"SD-001-a.md:1 warning no-id\nb.md:2 warning no-id",
		},
		"a project without ids hears it once": {
			[]tree.File{tree.Text("docs/helix/SD-001-a.md", "# A\n"), tree.Text("docs/helix/SD-002-b.md", "# B\n")}, "docs/helix:1 warning no-id",
		},
		"the older key is named once": {
			[]tree.File{
				tree.Text("docs/helix/a.md", "---\ndun: {id: a}\n---\n"), tree.Text("docs/helix/b.md", "---\ndun: {id: b}\n---\n"),
				tree.Text("docs/helix/SD-001-a.md", "# A\n"),
			},
			"a.md:2 warning old-key",
		},
		"research and feedback are not against the hierarchy": {
			[]tree.File{
				doc("00-discover/a.md", "id: a; depends_on: [b]"), doc("01-frame/b.md", "id: b; depends_on: [c]; links: {references: d}"),
				doc("06-iterate/c.md", "id: c"), doc("02-design/d.md", "id: d"),
			},
			"",
		},
		"a retired artifact's edges must still resolve": {
			[]tree.File{doc("02-design/adr/ADR-1.md", "id: a; status: superseded; depends_on: [x]")}, "02-design/adr/ADR-1.md:5 error dangling-edge x",
		},
		"cycles": {
			[]tree.File{
				doc("a.md", "id: a; depends_on: [b]; links: [{kind: informs, to: c}]"), doc("b.md", "id: b; depends_on: [c]"),
				doc("c.md", "id: c"), doc("d.md", "id: d; depends_on: [a, d]"),
			},
			"a.md:4 warning cycle b\nd.md:4 warning cycle d",
		},
		"an edge written from both ends is no cycle": {
			[]tree.File{doc("a.md", "id: a; links: {informs: [b]}"), doc("b.md", "id: b; depends_on: [a]")}, "",
		},
		"hierarchy": {
			[]tree.File{doc("01-frame/a.md", "id: a; depends_on: [b]; links: {verified_by: c}"), doc("02-design/b.md", "id: b"), doc("03-test/c.md", "id: c")},
			"01-frame/a.md:4 warning edge-against-hierarchy b",
		},
		"sections": {
			[]tree.File{tree.Text("docs/helix/02-design/adr/ADR-1.md", adr)},
			"02-design/adr/ADR-1.md:6 warning missing-section Decision\n02-design/adr/ADR-1.md:10 warning placeholder Consequences",
		},
		"limits": {
			[]tree.File{
				tree.Text("docs/helix/big.md", strings.Repeat("x", tree.MaxMarkdown+1)), doc("z.md", "id: z; depends_on: [x]"),
				tree.Text("docs/helix/quotes.md", "---\nddx: {id: q}\n---\n"+strings.Repeat(">", 10_000)+" x\n"),
				tree.Text("docs/helix/bomb.md", bomb+"---\n"),
			},
			"big.md:1 error unreadable\nbomb.md:2 error invalid-frontmatter\nquotes.md:4 error unreadable\nz.md:4 error dangling-edge x",
		},
		"links": {
			[]tree.File{
				tree.Text("outside.md", "---\n["), tree.Text("docs/helix/._a.md", "\x00"),
				{Path: "docs/helix/loop", Kind: tree.Link, Data: "."}, {Path: "docs/helix/out.md", Kind: tree.Link, Data: "../../outside.md"},
			},
			"loop:1 warning not-followed\nout.md:1 warning not-followed",
		},
	}
	_, options := builtin(t)
	for name, c := range cases {
		if got := summary(run(t, write(t, c.files...), options)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestEveryReferenceAnswerIsFreeOfErrors(t *testing.T) {
	suite, options := builtin(t)
	for _, scenario := range suite.Scenarios {
		dir := write(t, scenario.Start.Tree.Files()...)
		must(t, tree.Apply(dir, scenario.Answers.Reference.Changes))
		if report := run(t, dir, options); report.Count(lint.Error) > 0 {
			t.Errorf("scenario %s:\n%s", scenario.ID, summary(report))
		}
	}
}

func TestTheMarkerGivesTheRootsFromAnyFolder(t *testing.T) {
	_, options := builtin(t)
	dir := write(t,
		tree.Text(".helix.yml", "\ufeffmethodologies:\r\n- {id: helix, root: plan/}\r\n- {id: helix-infra, root: ./plan/infra}\r\n- {id: other, root: x}\r\n"),
		tree.Text("plan/a.md", "---\nddx: {id: prd, depends_on: [net, gone]}\n---\n"),
		tree.Text("plan/infra/a.md", "---\nddx: {id: prd}\n---\n"), tree.Text("plan/infra/b.md", "---\nddx: {id: net}\n---\n"),
		tree.Text("src/app/main.go", ""), doc("stale.md", "id: ["),
	)
	report := run(t, filepath.Join(dir, "src", "app"), options)
	if got := summary(report); got != "../../plan/a.md:2 error dangling-edge gone" || report.Files != 3 || report.Artifacts != 3 {
		t.Errorf("got %d files, %d artifacts and\n%s", report.Files, report.Artifacts, got)
	}
}

func TestAProjectThatCannotBeFoundIsAnError(t *testing.T) {
	_, options := builtin(t)
	marker := func(text string) []tree.File { return []tree.File{tree.Text(".helix.yml", text), doc("a.md", "id: a")} }
	for want, files := range map[string][]tree.File{
		"found no .helix.yml and no docs/helix":            nil,
		".helix.yml:1: did not find expected":              marker("flows: [{id: helix"),
		".helix.yml:1: flows lists no flow with the id":    marker("flows: [{id: other, root: docs}]"),
		".helix.yml:2: the flow needs a root":              marker("flows:\n- id: helix"),
		".helix.yml:3: the root gone does not exist":       marker("flows:\n- id: helix\n  root: gone"),
		".helix.yml:1: the root must be a folder within":   marker("flows: [{id: helix, root: ..}]"),
		"the root docs/helix/a.md is not a folder":         marker("flows: [{id: helix, root: docs/helix/a.md}]"),
		"the root must be a folder within the project: do": {{Path: "docs/helix", Kind: tree.Link, Data: t.TempDir()}},
		".helix.yml: not a regular file":                   {{Path: ".helix.yml", Kind: tree.Link, Data: os.DevNull}},
	} {
		if _, err := lint.Run(t.Context(), write(t, files...), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnInterruptedRunGivesNoReport(t *testing.T) {
	_, options := builtin(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := lint.Run(ctx, write(t, doc("a.md", "id: a")), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSectionsComeFromTheSkillWhenItIsGiven(t *testing.T) {
	_, options := builtin(t)
	files := tree.New(
		tree.Text("adr/meta.yml", "validation: {required_sections: [why_we_chose_this, unwritten]}"),
		tree.Text("adr/template.md", "## Why We Chose This\n## Notes\n"),
		tree.Text("runbook/meta.yml", "output: {location: 'docs/helix/05-deploy/run-{name}.md'}\nvalidation: {required_sections: [alerts]}"),
		tree.Text("runbook/template.md", "## Alerts\n"),
	)
	for _, folder := range []string{"workflows", "skills/helix/references"} {
		var err error
		options.Templates, err = lint.ReadTemplates(&skill.Skill{Spec: skill.Spec{Name: "helix"}, Tree: files.Into(folder + "/activities/02/artifacts")})
		must(t, err)
		got := summary(run(t, write(t, doc("02-design/adr/ADR-1.md", "id: a"), doc("05-deploy/run-web.md", "id: b")), options))
		if want := "02-design/adr/ADR-1.md:1 warning missing-section Why We Chose This\n05-deploy/run-web.md:1 warning missing-section Alerts"; got != want {
			t.Errorf("%s: got\n%s", folder, got)
		}
	}
	if adr, _ := options.Catalog.Type("adr"); !slices.Contains(adr.Sections, "Decision") {
		t.Error("the suite's own catalog was changed")
	}
}

// BenchmarkRun reads copies of the last scenario's start tree, each with ids of its own.
func BenchmarkRun(b *testing.B) {
	suite, options := builtin(b)
	review, err := suite.Find("review")
	must(b, err)
	for _, copies := range []int{100, 1000} {
		var files []tree.File
		size := 0
		for i := range copies {
			rename := strings.NewReplacer("id: ", fmt.Sprintf("id: %d.", i), "\n    - ", fmt.Sprintf("\n    - %d.", i))
			for _, file := range review.Start.Tree.Only(tree.Globs{"**/*.md"}).Files() {
				files = append(files, tree.Text(fmt.Sprintf("%s-%d.md", strings.TrimSuffix(file.Path, ".md"), i), rename.Replace(file.Data)))
				size += len(file.Data)
			}
		}
		dir := write(b, files...)
		b.Run(fmt.Sprint(len(files), "files"), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				run(b, dir, options)
			}
		})
	}
}

func TestAnotherEncodingIsNamedAndTheRestIsRead(t *testing.T) {
	_, options := builtin(t)
	latin, wide := doc("a.md", "id: a; depends_on: [gone]"), doc("b.md", "id: b")
	latin.Data += "\nCaf\xe9\n\n[Describe the user]\n"
	wide.Data = strings.Join(strings.Split(wide.Data, ""), "\x00")
	const want = "a.md:4 error dangling-edge gone\na.md:9 warning encoding\na.md:11 warning placeholder\nb.md:1 error unreadable"
	if got := summary(run(t, write(t, latin, wide), options)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
