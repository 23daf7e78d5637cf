// Package lint checks a real project's artifacts with the model that grades scenarios.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
)

// Rule names a kind of finding.
type Rule string

// The rules.
const (
	InvalidFrontmatter Rule = "invalid-frontmatter"
	DuplicateID        Rule = "duplicate-id"
	DanglingEdge       Rule = "dangling-edge"
	// Unreadable is a file that is past a limit, is not text, or cannot be opened.
	Unreadable Rule = "unreadable"

	Cycle            Rule = "cycle"
	Encoding         Rule = "encoding"
	NoID             Rule = "no-id"
	AgainstHierarchy Rule = "edge-against-hierarchy"
	MissingSection   Rule = "missing-section"
	Placeholder      Rule = "placeholder"
	// NotFollowed is a link, pipe or device.
	NotFollowed Rule = "not-followed"
)

// Severity says whether a finding fails the project.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing that is wrong.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is relative to the folder that was given.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Target is the id or heading that the finding is about, if there is one.
	Target string `json:"target"`
	Text   string `json:"text"`
	// Members are the ids of a cycle, in order of name.
	Members []string `json:"members,omitempty"`
}

func newFinding(rule Rule, path string, line int, target, format string, args ...any) Finding {
	const longest = 500
	severity := Warning
	if slices.Contains([]Rule{InvalidFrontmatter, DuplicateID, DanglingEdge, Unreadable}, rule) {
		severity = Error
	}
	text := printable.Clip(fmt.Sprintf(format, args...), longest)
	return Finding{Rule: rule, Severity: severity, Path: path, Line: max(line, 1), Target: target, Text: text}
}

// String is "path:line: rule: text".
func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", f.Path, f.Line, f.Rule, f.Text)
}

// Report is what was found in a project.
type Report struct {
	// Roots are the folders that were read, relative to the one that was given.
	Roots []string `json:"roots"`
	// Files counts the markdown files, and Artifacts those with an id.
	Files     int       `json:"files"`
	Artifacts int       `json:"artifacts"`
	Findings  []Finding `json:"findings"`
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
	Ignore tree.Globs
}

// For holds a project to a suite's types of artifact and, unless the skill is nil, to its sections.
func For(suite *scenarios.Suite, with *skill.Skill) (options Options, err error) {
	options = Options{Flow: suite.Skill.Name, Catalog: suite.Terms.Catalog, Ignore: suite.Ignore}
	if with != nil {
		options.Templates, err = ReadTemplates(with)
	}
	return options, err
}

// Run checks the project that holds dir. Its error is for a project that cannot be found or listed.
func Run(ctx context.Context, dir string, options Options) (Report, error) {
	project, err := locate(dir, options)
	if err != nil {
		return Report{}, err
	}
	flows, err := project.read(ctx, options)
	if err != nil {
		return Report{}, err
	}
	report := Report{Findings: []Finding{}}
	for _, flow := range flows {
		flow.checkGraph(flows, project.relative)
		report.Roots = append(report.Roots, project.relative(flow.Catalog.Root))
		report.Files += len(flow.files)
		report.Findings = append(report.Findings, flow.findings...)
		for _, file := range flow.files {
			report.Findings = append(report.Findings, file.findings...)
			if file.ID != "" {
				report.Artifacts++
			}
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	for i := range report.Findings {
		report.Findings[i].Path = project.relative(report.Findings[i].Path)
	}
	return report, nil
}

// relative turns a path within the project into one from the folder that was given.
func (p project) relative(name string) string {
	relative, err := filepath.Rel(p.given, p.where(name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}
