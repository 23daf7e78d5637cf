package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func withBody(file tree.File, body string) tree.File {
	file.Data += body
	return file
}

func TestABaselineHidesOnlyWhatItHolds(t *testing.T) {
	_, options := builtin(t)
	const name = "cre\u0302pe.md"
	dir := write(t, withBody(doc(name, "id: a; depends_on: [x, y]"), "\nOwner: [Name]\n"), tree.Text("docs/helix/b.md", "---\ndun: {id: b}\n---\n"))
	options.Baseline.Write = true
	if report := run(t, dir, options); len(report.Findings) > 0 || report.Baseline.Accepted != 4 {
		t.Fatalf("got %+v", report)
	}
	options.Baseline.Write = false
	for _, file := range []tree.File{
		withBody(doc(name, "id: a; status: draft; depends_on: [z, x]"), "\nTester: [Name]\n\nOwner: [Name]\n"),
		tree.Text("docs/helix/c.md", "---\ndun: {id: c}\n---\n"),
	} {
		must(t, os.WriteFile(filepath.Join(dir, file.Path), []byte(file.Data), 0o600))
	}
	report := run(t, filepath.Join(dir, "docs", "helix"), options)
	want := "c.md:2 warning old-key\n" + name + ":5 error dangling-edge z\n" + name + ":10 warning placeholder"
	if got := summary(report); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if stale := report.Baseline.Stale; len(stale) != 1 || stale[0].About != "y" || report.Baseline.Accepted != 3 {
		t.Errorf("got %+v", report.Baseline)
	}
}

func TestADamagedBaselineIsRefusedWithItsCause(t *testing.T) {
	_, options := builtin(t)
	for text, want := range map[string]string{
		"":                                "line 1: unexpected end",
		"{\"schema\": 1,\n<<<<<<< HEAD":   "line 2: invalid character '<'",
		"[]":                              "line 1: unexpected array",
		`{"schema": 2, "findings": []}`:   `it needs "schema": 1`,
		`{"schema": 1}`:                   `a list of "findings"`,
		`{"schema": 1, "findings": [{}]}`: "entry 1 has no path",
		`{"schema": 1, "findings": [{"path": "a", "rule": "cicle"}]}`: `did you mean "cycle"`,
	} {
		_, err := lint.Run(t.Context(), write(t, doc("a.md", "id: a"), tree.Text(lint.BaselineName, text)), options)
		if err == nil || !strings.Contains(err.Error(), lint.BaselineName+": the baseline is damaged") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestRulesAreTurnedOffByPath(t *testing.T) {
	_, options := builtin(t)
	project := tree.New(doc("a.md", "id: a; depends_on: [x]"), doc("old/b.md", "id: b; depends_on: [x]"), doc("old/c.md", "id: c; depends_on: [b, x]"))
	for entry, want := range map[string]string{
		"{rules: dangling-edge}":                                 "",
		"{rules: [cycle], paths: '**'}":                          "a.md old/b.md old/c.md",
		"{paths: ./shop/docs/helix/old/}":                        "a.md",
		"{paths: '**/b.md'}":                                     "a.md old/c.md",
		"{rules: dangling-edge, paths: [shop, '!shop/**/c.md']}": "old/c.md",
		"{rules: dangling}":                                      `helix-bench.yaml:2: unknown rule "dangling"; did you mean "dangling-edge"?`,
		"{paths: /docs}":                                         "must be a path within the project",
		"{paths: 'a['}":                                          "not a valid path pattern",
		"{}":                                                     "give the rules",
	} {
		dir := filepath.Join(write(t, project.Into("shop").With(tree.Text(config.FileName, "lint:\n  disable: ["+entry+"]")).Files()...), "shop")
		settings, err := config.LoadLint("", dir)
		must(t, err)
		options.Disabled, err = lint.ReadDisabled(settings)
		if err != nil {
			if want == "" || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", entry, err, want)
			}
			continue
		}
		var paths []string
		for _, finding := range run(t, dir, options).Findings {
			paths = append(paths, strings.TrimPrefix(finding.Path, "docs/helix/"))
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s: got %q, want %q", entry, got, want)
		}
	}
}

func TestAnAnnotationKeepsNamesAndTextAsText(t *testing.T) {
	_, options := builtin(t)
	file := doc("a,line=9::b%0A\n::error::c.md", `id: a; depends_on: ["x%0A\n::add-mask::y ##[group]\e"]`)
	dir := write(t, tree.New(file).Into("shop").Files()...)
	got := run(t, filepath.Join(dir, "shop", "docs"), options).Findings[0].Annotation()
	const want = `::error file=shop/docs/helix/a%2Cline=9%3A%3Ab%250A%0A%3A%3Aerror%3A%3Ac.md,line=4,title=dangling-edge::` +
		`no artifact has the id x%250A ::add-mask::y ##\[group]␛`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
