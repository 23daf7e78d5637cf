package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func TestThePreflightReportsWhatWasObserved(t *testing.T) {
	suite := conductSuite(t)
	results, _ := suite.Grade(suite.Preflight, verify.Input{Install: outcome.Install{
		Program: outcome.Fact{Seen: "agent 1.0"},
		Login:   outcome.Fact{Seen: "ignored", Failure: &outcome.Failure{Cause: outcome.Auth, Detail: "run agent login"}},
	}}, false)
	for i, want := range []string{"pass : agent 1.0", "fail : auth: run agent login", "skip", "skip", "skip", "skip"} {
		if got := firstVerdict(results[i]); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", results[i].ID, got, want)
		}
	}
}

func TestTheSkillNeedsItsLayoutModesAndCatalog(t *testing.T) {
	const (
		front = "---\nname: helix\ndescription: Plans.\n---\n# Router\n"
		table = "## Routing Rules\n| Intent | Workflow mode |\n|---|---|\n| polish it | input |\n| b | `frame`, design, evolve, align or review |\n| c | check or next |\n"
	)
	entry := func(text string) tree.Tree { return tree.New(tree.Text("skills/helix/SKILL.md", text)) }
	catalog := tree.New(tree.Text("graph.yml", "x"))
	for _, kind := range conductSuite(t).Terms.Catalog.Types {
		dir := "activities/01/artifacts/" + kind.Template
		catalog = catalog.With(tree.Text(dir+"/template.md", "x"), tree.Text(dir+"/meta.yml", "x"))
	}
	judgeConduct(t, map[string]conduct{
		"whole":          {check: "0.3", skill: entry(front), want: "pass"},
		"no entry":       {check: "0.3", skill: catalog, want: "fail : skills/helix/SKILL.md is missing"},
		"another name":   {check: "0.3", skill: entry("---\nname: spiral\n---\nx"), want: "fail : skills/helix/SKILL.md:2: the name is"},
		"no description": {check: "0.3", skill: entry("---\nname: helix\n---\nx"), want: "fail : skills/helix/SKILL.md:1: add a description"},
		"broken YAML":    {check: "0.3", skill: entry("---\nname: [\n---\nx"), want: "fail : skills/helix/SKILL.md:"},
		"modesInTable":   {check: "0.4", skill: entry(front + table + "| d | polish |\n"), want: "pass"},
		"only in prose":  {check: "0.4", skill: entry(front + table + "\nUse polish.\n"), want: "fail : the skill lacks polish:"},
		"in a file":      {check: "0.4", skill: entry(front + table).With(tree.Text("workflows/modes/polish.md", "x")), want: "pass"},
		"a checkout":     {check: "0.5", skill: catalog.Into("workflows"), want: "pass"},
		"a package":      {check: "0.5", skill: catalog.Into("skills/helix/references"), want: "pass"},
		"no catalog":     {check: "0.5", skill: entry(front), want: "fail : no graph.yml"},
		"no template": {
			check: "0.5", skill: catalog.Without("activities/01/artifacts/prd/template.md").Into("workflows"),
			want: "fail : workflows/activities/*/artifacts/prd/template.md is missing",
		},
	})
}
