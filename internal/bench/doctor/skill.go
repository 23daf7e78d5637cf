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
	"github.com/helix-bench/helix-bench/internal/bench/coverage"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

func (r *Report) checkSkill(suite *scenarios.Suite, checkout *skill.Skill) {
	types := templated(suite)
	if checkout == nil {
		advice := "give --skill DIR to check its layout"
		if len(types) > 0 {
			advice += ", and its catalog for drift"
		}
		r.add(Skill, suite.Skill.Name, Skip, "%s", advice)
		return
	}
	r.add(Skill, checkout.Name, Pass, "%s, in %s", checkout.Version, checkout.Dir)
	if suite.Preflight != nil {
		results, _ := suite.Grade(suite.Preflight, verify.Input{Install: outcome.Install{Skill: checkout.Tree}}, false)
		for _, result := range results {
			r.addPreflight(result)
		}
	}
	r.checkCoverage(coverage.Of(suite, checkout))
	if len(types) == 0 {
		return
	}
	templates, err := lint.ReadTemplates(checkout)
	if err != nil {
		r.add(Catalog, checkout.Name, Fail, "%v", err)
		return
	}
	for _, kind := range types {
		if template, found := templates[kind.Template]; found {
			r.compareSections(kind, template)
		} else {
			r.add(Catalog, kind.Template, Fail, "the catalog has dropped this type; rename or remove it in the suite's artifacts.yaml")
		}
	}
}

// checkCoverage only mentions the modes without a scenario, since no suite has to test them all.
func (r *Report) checkCoverage(found coverage.Coverage) {
	const name = "coverage"
	modes := figure.Count(len(found.Modes), "mode")
	if lacking := found.Modes.Lacking(); len(lacking) > 0 {
		r.add(Skill, name, Skip, "no scenario aims at %d of %s: %s", len(lacking), modes, strings.Join(lacking, ", "))
	} else if len(found.Modes) > 0 {
		r.add(Skill, name, Pass, "each of its %s has a scenario", modes)
	}
	for _, aim := range found.Stale {
		r.add(Skill, name, Warn, "%s", aim)
	}
}

func (r *Report) addPreflight(result verify.Result) {
	status := Pass
	switch {
	case result.Status == verify.Skip: // it needs a runtime
		return
	case result.Blocks():
		status = Fail
	case result.Status == verify.Fail:
		status = Warn
	}
	for _, seen := range result.Evidence {
		r.add(Skill, result.ID, status, "%s", seen.Text)
	}
}

// templated returns the types whose expected sections come from the skill's catalog.
func templated(suite *scenarios.Suite) []*artifact.Type {
	return slices.DeleteFunc(slices.Clone(suite.Terms.Catalog.Types), func(kind *artifact.Type) bool {
		return kind.Template == "" || kind.SectionsFile == ""
	})
}

// compareSections fails a section that an agent that follows the catalog may leave out.
func (r *Report) compareSections(kind *artifact.Type, template lint.Template) {
	typeName, file := kind.Template, kind.SectionsFile
	before := len(r.Items)
	for _, name := range kind.Sections {
		switch {
		case !hasHeading(template.Headings, name):
			r.add(Catalog, typeName, Fail, "%s expects %q, which %s/template.md has dropped", file, name, template.Dir)
		case !hasHeading(template.Sections, name):
			r.add(Catalog, typeName, Fail, "%s expects %q, which %s/meta.yml no longer requires", file, name, template.Dir)
		}
	}
	for _, name := range template.Sections {
		switch {
		case !hasHeading(kind.Sections, name):
			r.add(Catalog, typeName, Warn, "the catalog requires %q, which %s does not expect", name, file)
		case !slices.Contains(kind.Sections, name):
			r.add(Catalog, typeName, Warn, "the catalog spells %q differently from %s", name, file)
		}
	}
	if len(r.Items) == before {
		r.add(Catalog, typeName, Pass, "the same %d sections as %s", len(kind.Sections), file)
	}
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
