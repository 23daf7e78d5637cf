package doctor

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

func examineSkill(suite *scenarios.Suite, checkout *skill.Skill) []Item {
	if checkout == nil {
		advice := "give --skill DIR to check its layout"
		if len(templated(suite)) > 0 {
			advice += ", and its catalog for drift"
		}
		return []Item{Skill.item(suite.Skill.Name, Skip, "%s", advice)}
	}
	items := []Item{Skill.item(checkout.Name, Pass, "%s, in %s", checkout.Version, checkout.Dir)}
	if suite.Preflight != nil {
		results, _ := suite.Grade(suite.Preflight, verify.Input{Install: outcome.Install{Skill: checkout.Tree}}, false)
		for _, result := range results {
			items = append(items, preflightItems(result)...)
		}
	}
	return append(items, examineDrift(templated(suite), checkout)...)
}

// preflightItems leaves out the checks that need a runtime.
func preflightItems(result verify.Result) (items []Item) {
	status := Pass
	switch {
	case result.Status == verify.Skip:
		return nil
	case result.Blocks():
		status = Fail
	case result.Status == verify.Fail:
		status = Warn
	}
	for _, seen := range result.Evidence {
		items = append(items, Skill.item(result.ID, status, "%s", seen.Text))
	}
	return items
}

// templated returns the types whose expected sections come from the skill's catalog.
func templated(suite *scenarios.Suite) []*artifact.Type {
	return slices.DeleteFunc(slices.Clone(suite.Terms.Catalog.Types), func(kind *artifact.Type) bool {
		return kind.Template == "" || kind.SectionsFile == ""
	})
}

func examineDrift(types []*artifact.Type, checkout *skill.Skill) (items []Item) {
	if len(types) == 0 {
		return nil
	}
	templates, err := lint.ReadTemplates(checkout)
	if err != nil {
		return []Item{Catalog.item(checkout.Name, Fail, "%v", err)}
	}
	for _, kind := range types {
		if template, found := templates[kind.Template]; found {
			items = append(items, compareSections(kind, template)...)
		} else {
			const dropped = "the catalog has dropped this type; rename or remove it in the suite's artifacts.yaml"
			items = append(items, Catalog.item(kind.Template, Fail, dropped))
		}
	}
	return items
}

// compareSections fails a section that an agent that follows the catalog may leave out.
func compareSections(kind *artifact.Type, template lint.Template) (items []Item) {
	add := func(status Status, format string, args ...any) {
		items = append(items, Catalog.item(kind.Template, status, format, args...))
	}
	for _, name := range kind.Sections {
		switch {
		case !hasHeading(template.Headings, name):
			add(Fail, "%s expects %q, which %s/template.md has dropped", kind.SectionsFile, name, template.Dir)
		case !hasHeading(template.Sections, name):
			add(Fail, "%s expects %q, which %s/meta.yml no longer requires", kind.SectionsFile, name, template.Dir)
		}
	}
	for _, name := range template.Sections {
		switch {
		case !hasHeading(kind.Sections, name):
			add(Warn, "the catalog requires %q, which %s does not expect", name, kind.SectionsFile)
		case !slices.Contains(kind.Sections, name):
			add(Warn, "the catalog spells %q differently from %s", name, kind.SectionsFile)
		}
	}
	if len(items) == 0 {
		add(Pass, "the same %d sections as %s", len(kind.Sections), kind.SectionsFile)
	}
	return items
}

func hasHeading(headings []string, name string) bool {
	return slices.ContainsFunc(headings, func(heading string) bool { return artifact.HeadingKey(heading) == artifact.HeadingKey(name) })
}

// Sections regenerates a suite's lists of expected sections from the skill's catalog, each under its file's name.
func Sections(suite *scenarios.Suite, from *skill.Skill) (tree.Tree, error) {
	templates, err := lint.ReadTemplates(from)
	if err != nil {
		return tree.Tree{}, err
	}
	var files []tree.File
	for _, kind := range templated(suite) {
		sections := templates[kind.Template].Sections
		if len(sections) == 0 {
			return tree.Tree{}, fmt.Errorf("%s: the catalog requires no section of %s, so %s would check nothing",
				from.Dir, kind.Template, kind.SectionsFile)
		}
		files = append(files, tree.Text(path.Base(kind.SectionsFile), "## "+strings.Join(sections, "\n## ")+"\n"))
	}
	if len(files) == 0 {
		return tree.Tree{}, errors.New("no type of the suite takes its sections from a template")
	}
	return tree.New(files...), nil
}
