package doctor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/bench/doctor"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
	"github.com/helix-bench/helix-bench/scenarios"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtin(t *testing.T) *scenarios.Suite {
	t.Helper()
	suite, err := scenarios.Builtin()
	must(t, err)
	return suite
}

// troubles lists what did not pass, in some groups.
func troubles(report doctor.Report, groups ...doctor.Group) (lines []string) {
	for _, item := range report.Items {
		if slices.Contains(groups, item.Group) && item.Status != doctor.Pass {
			lines = append(lines, fmt.Sprintf("%s %s: %s", item.Status, item.Name, item.Text))
		}
	}
	return lines
}

func TestNoBrokenByIsAskedOfAToolCheck(t *testing.T) {
	dir := t.TempDir()
	must(t, tree.New(tree.Text("suite.yaml", "name: s"), tree.Text("a.yaml", `{id: a, name: a, title: A, prompt: Go., checks: [
  {id: f, title: F, kind: file, with: {path: x}}, {id: t, title: T, kind: tool, with: {action: shell}}]}`)).Write(dir))
	suite, err := scenarios.Load(dir)
	must(t, err)
	got := troubles(doctor.Examine(t.Context(), suite, nil, registry.Registry{}), doctor.Controls)
	if len(got) != 2 || !strings.HasSuffix(got[0], "a broken_by for f") || !strings.HasPrefix(got[1], "skip a A: no control tries t:") {
		t.Errorf("got %q", got)
	}
}

// matching makes a catalog that asks for just what the suite expects.
func matching(suite *scenarios.Suite) (files tree.Tree) {
	for _, kind := range suite.Terms.Catalog.Types {
		keys := strings.ToLower(strings.ReplaceAll(strings.Join(kind.Sections, ","), " ", "_"))
		files = files.With(
			tree.Text(kind.Template+"/meta.yml", "validation: {required_sections: ["+keys+"]}"),
			tree.Text(kind.Template+"/template.md", "## "+strings.Join(kind.Sections, "\n## ")+"\n## Optional\n"),
		)
	}
	return files
}

func TestDrift(t *testing.T) {
	suite := builtin(t)
	// Drift needs no scenario, and their controls take time.
	suite.Scenarios = nil
	whole := matching(suite)
	edit := func(name, old, with string) tree.Tree {
		file, _ := whole.Get(name)
		return whole.With(tree.Text(name, strings.Replace(file.Data, old, with, 1)))
	}
	for want, files := range map[string]tree.Tree{
		"":                               whole,
		"prd/template.md has dropped":    edit("prd/template.md", "## Risks\n", ""),
		"prd/meta.yml no longer require": edit("prd/meta.yml", "risks,", ""),
		`warn prd: the catalog requires "Optional"`: edit("prd/meta.yml", "risks,", "risks,optional,"),
		`warn prd: the catalog spells "RISKS"`:      edit("prd/template.md", "Risks", "RISKS"),
		"fail adr: the catalog has dropped":         whole.Without("adr/meta.yml"),
		"prd/meta.yml:1: ":                          edit("prd/meta.yml", "]", ""),
		"holds no catalog":                          {},
	} {
		with := &skill.Skill{Spec: suite.Skill, Tree: files.Into("workflows/activities/01/artifacts")}
		got := troubles(doctor.Examine(t.Context(), suite, with, registry.Registry{}), doctor.Catalog)
		if len(got) != min(len(want), 1) || want != "" && !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestTheSuiteMatchesTheRealCatalog(t *testing.T) {
	suite := builtin(t)
	checkout, err := skill.Load(t.Context(), testenv.Corpus(t, "helix"), suite.Skill)
	must(t, err)
	got := troubles(doctor.Examine(t.Context(), suite, checkout, registry.Registry{}), doctor.Controls, doctor.Skill, doctor.Catalog)
	if len(got) != 1 || !strings.HasPrefix(got[0], "skip coverage: no scenario aims at") {
		t.Error(strings.Join(got, "\n"))
	}
	lists, err := doctor.Sections(suite, checkout)
	must(t, err)
	if changes := tree.Diff(suite.Terms.Fixture.Under("expectations").Only(tree.Globs{"sections-*"}), lists); len(changes) > 0 {
		t.Errorf("regenerating changes %v", changes)
	}
}

func TestOnlyGitIsRequired(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	report := doctor.Examine(t.Context(), &scenarios.Suite{}, nil, registry.Registry{})
	got := troubles(report, doctor.Tools)
	failed := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return strings.HasPrefix(line, "missing") })
	if report.Status != doctor.Fail || len(failed) != 1 || !strings.HasPrefix(failed[0], "fail git") || len(got) < 9 {
		t.Errorf("%s: %q", report.Status, got)
	}
}
