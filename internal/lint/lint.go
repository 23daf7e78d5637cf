// Package lint checks a real project's artifacts with the model that grades scenarios.
package lint

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Report is what was found in a project.
type Report struct {
	// Roots are the folders that were read, relative to the one that was given.
	Roots []string `json:"roots"`
	// Files counts the markdown files, and Artifacts those with an id.
	Files     int       `json:"files"`
	Artifacts int       `json:"artifacts"`
	Findings  []Finding `json:"findings"`
	// Baseline is nil when none was used.
	Baseline *BaselineReport `json:"baseline,omitempty"`
}

// Count gives the number of findings of one severity.
func (r Report) Count(severity Severity) (count int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// Verdict fails on an error, or under strict on any finding. A project without artifacts is no pass.
func (r Report) Verdict(strict bool) verdict.Verdict {
	switch {
	case r.Count(Error) > 0, strict && len(r.Findings) > 0:
		return verdict.Failed
	case r.Artifacts == 0:
		return verdict.Incomplete
	}
	return verdict.Passed
}

// Options say what a project is held to.
type Options struct {
	// Flow is the skill's name. The marker is named after it, and lists flows that begin with it.
	Flow    string
	Catalog artifact.Catalog
	// Templates, unless nil, replace the catalog's expected sections.
	Templates Templates
	// Ignore matches what editors and systems leave in a folder.
	Ignore   tree.Globs
	Disabled Disabled
	Baseline BaselineOptions
}

// For holds a project to a suite's types of artifact and, unless the skill is nil, to its sections.
func For(suite *scenarios.Suite, with *skill.Skill) (options Options, err error) {
	options = Options{Flow: suite.Skill.Name, Catalog: suite.Terms.Catalog, Ignore: suite.Ignore}
	if with != nil {
		options.Templates, err = ReadTemplates(with)
	}
	return options, err
}

// Run checks the project that holds dir. Its error is for a project that cannot be found or listed, or a baseline that cannot be used.
func Run(ctx context.Context, dir string, options Options) (Report, error) {
	project, err := locate(dir, options)
	if err != nil {
		return Report{}, err
	}
	flows, err := project.read(ctx, options)
	if err != nil {
		return Report{}, err
	}
	var report Report
	var findings []Finding
	for _, flow := range flows {
		flow.checkIDs()
		flow.checkGraph(flows, project.relative)
		report.Roots = append(report.Roots, project.relative(flow.Catalog.Root))
		report.Files += len(flow.files)
		findings = append(findings, flow.findings...)
		for _, file := range flow.files {
			findings = append(findings, file.findings...)
			if file.ID != "" {
				report.Artifacts++
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	findings = options.Disabled.drop(findings, project)
	findings, report.Baseline, err = options.Baseline.apply(findings, project)
	if err != nil {
		return Report{}, err
	}
	report.Findings = fold(findings, flows)
	project.rewritePaths(report.Findings)
	return report, nil
}

// rewritePaths makes the findings' paths relative to the folder that was given.
func (p project) rewritePaths(findings []Finding) {
	repository, _ := gitrepo.Top(p.dir)
	for i := range findings {
		finding := &findings[i]
		finding.repositoryPath = p.relativeTo(cmp.Or(repository, p.dir), finding.Path)
		finding.Path = p.relative(finding.Path)
		for j, name := range finding.Paths {
			finding.Paths[j] = p.relative(name)
		}
	}
}

// relative turns a path within the project into one from the folder that was given.
func (p project) relative(name string) string { return p.relativeTo(p.given, name) }

func (p project) relativeTo(dir, name string) string {
	relative, err := filepath.Rel(dir, p.where(name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}
