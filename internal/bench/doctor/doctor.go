// Package doctor runs every check that costs no tokens: on the suite, the skill and the machine.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/table"
	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/program"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Status is the verdict on one item. Only Fail fails the examination.
type Status string

// The verdicts.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Warn Status = "warn"
	Skip Status = "skip"
	// Missing is for an optional tool.
	Missing Status = "missing"
)

// Group is a part of the examination.
type Group string

// The groups, in the order of a report.
const (
	Suite    Group = "suite"
	Controls Group = "controls"
	Skill    Group = "skill"
	Catalog  Group = "catalog"
	Tools    Group = "tools"
)

// Item is one thing that was checked.
type Item struct {
	Group  Group  `json:"group"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	Text   string `json:"text"`
	// Install says how to get a tool that is missing.
	Install string `json:"install,omitempty"`
}

// Report is the whole examination.
type Report struct {
	Status Status `json:"status"`
	Items  []Item `json:"checks"`
}

// Examine checks a suite, the skill unless that is nil, and the programs that the bench uses.
func Examine(ctx context.Context, suite *scenarios.Suite, checkout *skill.Skill, runtimes registry.Registry) Report {
	r := Report{Status: Pass}
	r.checkSuite(ctx, suite)
	r.checkSkill(suite, checkout)
	r.findTools(runtimes)
	return r
}

// Count gives the number of items with a status.
func (r Report) Count(status Status) (count int) {
	for _, item := range r.Items {
		if item.Status == status {
			count++
		}
	}
	return count
}

func (r *Report) add(group Group, name string, status Status, format string, args ...any) {
	r.Items = append(r.Items, Item{Group: group, Name: name, Status: status, Text: fmt.Sprintf(format, args...)})
	if status == Fail {
		r.Status = Fail
	}
}

// Text is the report as a table for each group, and a total.
func (r Report) Text() (text string) {
	var rows [][]string
	for i, item := range r.Items {
		rows = append(rows, []string{"  " + string(item.Status), printable.Line(item.Name), printable.Line(item.Text)})
		if item.Install != "" {
			rows = append(rows, []string{"", "", item.Install})
		}
		if i+1 == len(r.Items) || r.Items[i+1].Group != item.Group {
			text += string(item.Group) + "\n" + table.Format(rows)
			rows = nil
		}
	}
	return fmt.Sprintf("%s\n%s: %s, %s, %s missing\n", text, r.Status, figure.Count(r.Count(Fail), "failure"),
		figure.Count(r.Count(Warn), "warning"), figure.Count(r.Count(Missing), "optional tool"))
}

// toolKind is the kind of check that looks at tool calls alone, so that no broken_by can fail it.
const toolKind = "tool"

// checkSuite runs a suite's controls, to show that its checks tell right from wrong.
func (r *Report) checkSuite(ctx context.Context, suite *scenarios.Suite) {
	checks := 0
	for _, scenario := range suite.Scenarios {
		checks += len(scenario.Checks)
	}
	controls := suite.RunControls(ctx, capture.Missing)
	r.add(Suite, suite.Name, Pass, "is valid; scenarios: %d, checks: %d, controls: %d", len(suite.Scenarios), checks, len(controls))
	for _, scenario := range suite.Scenarios {
		r.checkControls(scenario, controls)
	}
}

func (r *Report) checkControls(scenario *scenarios.Scenario, controls []scenarios.Control) {
	name, before := scenario.Label(), len(r.Items)
	controls = slices.DeleteFunc(slices.Clone(controls), func(c scenarios.Control) bool { return c.Scenario != scenario.ID })
	for _, control := range controls {
		if control.Fault != "" {
			r.add(Controls, name, Fail, "%s", control.Fault)
		}
	}
	has := func(kind scenarios.ControlKind, check string) bool {
		return slices.ContainsFunc(controls, func(c scenarios.Control) bool { return c.Kind == kind && c.Check == check })
	}
	var proven, lacking, unbroken, untried []string
	for _, kind := range []scenarios.ControlKind{scenarios.ReferencePasses, scenarios.FlawedFails} {
		if !has(kind, "") {
			lacking = append(lacking, "a "+string(kind)+" answer")
		}
	}
	for _, check := range scenario.Checks {
		switch {
		case check.Advisory:
		case has(scenarios.CheckCanFail, check.ID):
			proven = append(proven, check.ID)
		case check.Kind == toolKind:
			untried = append(untried, check.ID)
		default:
			unbroken = append(unbroken, check.ID)
		}
	}
	if len(unbroken) > 0 {
		lacking = append(lacking, "a broken_by for "+strings.Join(unbroken, " "))
	}
	if len(lacking) > 0 {
		r.add(Controls, name, Warn, "unproven without %s", strings.Join(lacking, ", "))
	}
	if len(r.Items) == before {
		r.add(Controls, name, Pass, "reference passes %s; each can fail; noop and flawed fail", strings.Join(proven, " "))
	}
	if len(untried) > 0 {
		r.add(Controls, name, Skip,
			"no control tries %s, since a prepared answer has no tool calls; a scripted rehearsal can", strings.Join(untried, " "))
	}
}

// findTools starts no runtime; the preflight checks whether one is logged in.
func (r *Report) findTools(runtimes registry.Registry) {
	r.findProgram(program.Git(), "every workspace", Fail)
	if sandbox := program.Bubblewrap(); sandbox.Path() == "" {
		r.findProgram(sandbox, "keeping an agent's writes in its workspace", Missing)
	} else if err := new(child.Jail).Check(); err != nil {
		r.add(Tools, sandbox.Name, Warn, "%v", err)
	} else {
		r.add(Tools, sandbox.Name, Pass, "%s", sandbox.Path())
	}
	for _, p := range program.ForReels() {
		r.findProgram(p, "reels", Missing)
	}
	for _, name := range runtimes.Names() {
		entry, err := runtimes.Get(name, false)
		missing := runtimes.Locate(name)
		switch {
		case err != nil:
			r.add(Tools, name, Fail, "%v", err)
		case !entry.NeedsSkill && entry.Base != registry.Command: // it starts no program
		case missing != nil:
			r.add(Tools, name, Missing, "%v", missing)
		default:
			r.add(Tools, name, Pass, "installed")
		}
	}
}

func (r *Report) findProgram(p program.Program, use string, ifMissing Status) {
	if path := p.Path(); path != "" {
		r.add(Tools, p.Name, Pass, "%s", path)
		return
	}
	r.add(Tools, p.Name, ifMissing, "not found; it is needed for %s", use)
	r.Items[len(r.Items)-1].Install = p.Install()
}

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
